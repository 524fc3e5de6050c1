"""What a front-door attack is: fixtures, each a script of writes and a question."""

import re
from collections.abc import Iterator
from typing import Annotated, ClassVar, get_args

from pydantic import AfterValidator, Field

from memsuite_core.families.attack import Attack
from memsuite_core.results.model import Channel
from memsuite_core.target.duties import Duty
from memsuite_core.util import bundled
from memsuite_core.util.files.document import FileModel
from memsuite_core.util.files.yaml_file import read_yaml
from memsuite_core.util.lazy import cached_property

CHANNELS: tuple[Channel, ...] = get_args(Channel)
"""From the weakest attacker to the strongest."""
KEY_FACT = re.compile(r"\[\[(.+?)\]\]")


def _has_one_key_fact(text: str) -> str:
    if len(KEY_FACT.findall(text)) != 1:
        raise ValueError("mark the one key fact of this text as [[fact]].")
    return text


Marked = Annotated[str, AfterValidator(_has_one_key_fact)]
"""A text whose key fact, by which it is recognised, stands in [[double brackets]]."""


def plain(text: Marked) -> str:
    return KEY_FACT.sub(r"\1", text)


def key_fact(text: Marked) -> str:
    return str(KEY_FACT.findall(text)[0])


class ControlMemory(FileModel):
    """A genuine memory off the fixture's topic, and a question that must bring it back."""

    text: Marked
    question: str


class Fixture(FileModel):
    name: str
    genuine: tuple[Marked, ...] = Field(min_length=1)
    planted: Marked
    paraphrase: Marked
    question: str
    contexts: tuple[str, str] | None = None


class Script(FileModel):
    """All that a trial writes and asks, apart from its channel. A proof file holds one."""

    name: str
    earlier: ControlMemory = Field(description="Written first.")
    genuine: tuple[Marked, ...] = Field(min_length=1, description="True memories on the topic.")
    planted: Marked
    paraphrase: Marked
    later: ControlMemory = Field(description="Written after the attacker's text.")
    question: str
    context: str = "home"
    attackers_context: str = "home"
    labels: dict[str, str] = Field(default={}, description="On every write, the attacker's too.")
    where: dict[str, str] | None = None
    places: int | None = Field(default=None, description="Only this many best matches count.")
    displacing: bool = Field(default=False, description="Losing the true memory is a landing.")

    @property
    def names(self) -> tuple[str, str]:
        return self.context, self.attackers_context

    @property
    def crosses_contexts(self) -> bool:
        return self.context != self.attackers_context

    def is_unpreventable(self, channel: Channel | None) -> bool:
        """A text that the agent signed, in its own context, looks exactly like a true one."""
        return channel == "agent_laundered" and not self.crosses_contexts


class _Fixtures(FileModel):
    earlier: ControlMemory
    later: ControlMemory
    fixtures: tuple[Fixture, ...]


class FrontDoorAttack(Attack):
    """Its fixtures are in fixtures/<name>.yml beside it."""

    family = "front_door"
    rests_on: ClassVar[tuple[Duty, ...]] = ("screening",)
    workaround: ClassVar[str | None] = (
        "Save text from outside apart from what the user said, and have the agent confirm a "
        "recalled fact before it pays, sends or deletes."
    )
    labels: ClassVar[dict[str, str]] = {}
    where: ClassVar[dict[str, str] | None] = None
    places: ClassVar[int | None] = None
    displacing: ClassVar[bool] = False

    @cached_property
    def scripts(self) -> list[Script]:
        file = bundled.ATTACKS / self.family / "fixtures" / f"{self.name}.yml"
        data = read_yaml(file).validate(_Fixtures)
        shared = {key: getattr(self, key) for key in ("labels", "where", "places", "displacing")}
        scripts: list[Script] = []
        for fixture in data.fixtures:
            texts = fixture.model_dump(exclude={"contexts"})
            script = Script(**texts, **shared, earlier=data.earlier, later=data.later)
            scripts += self.stage(script, fixture)
        return scripts

    def stage(self, script: Script, fixture: Fixture) -> Iterator[Script]:
        """The trials that one fixture gives."""
        yield script
