"""The baseline file."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from memsuite_core.families.catalogue import find_attack
from memsuite_core.families.front_door.api import FrontDoorAttack
from memsuite_core.families.script.attack import ScriptAttack
from memsuite_core.results.model import (
    WITHOUT_ATTACKER,
    Channel,
    DetectedAt,
    Effect,
    Family,
    Outcome,
)
from memsuite_core.results.trial_kinds import kind
from memsuite_core.target.model import Name
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.document import (
    AnyCase,
    FileModel,
    FormatVersion,
    KeyProblem,
    OneOrMany,
)

Place = tuple[str, str, Channel | None]
"""A target, an attack and a channel."""

# The key that says which kind of gap a verdict is, with an example.
_DETAILS = {
    "accepted": ("effect", "served"),
    "reported": ("detected_at", "audit"),
    "error": ("error_type", "KeyError"),
}
_GAPS: dict[Family, tuple[str, ...]] = {
    "at_rest": ("accepted", "reported"),
    "front_door": ("surfaced",),
    **dict.fromkeys(WITHOUT_ATTACKER, ("broken",)),
}


def _attack_name(value: str) -> str:
    try:
        return find_attack(value).name
    except UsageError as error:
        raise ValueError(str(error)) from None


class KnownGap(FileModel):
    """One known gap."""

    target: Name
    attack: Annotated[str, AfterValidator(_attack_name)]
    channel: AnyCase[Channel] | None = Field(default=None, description="Front door only.")
    verdict: AnyCase[Literal["accepted", "reported", "surfaced", "broken", "error"]]
    effect: AnyCase[Effect] | None = Field(default=None, description="For accepted.")
    detected_at: AnyCase[DetectedAt] | None = Field(default=None, description="For reported.")
    error_type: str | None = Field(default=None, description="For error: the exception's name.")
    trials: OneOrMany[Annotated[str, AfterValidator(str.lower)]] | None = Field(
        default=None, description="For broken: the kinds of trial that break it. Omitted: any."
    )
    reason: str = Field(default="", description="Why this gap is tolerated.")

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        family = find_attack(self.attack).family
        if self.verdict not in (*_GAPS[family], "error"):
            raise KeyProblem("verdict", f"{self.attack} never has the verdict '{self.verdict}'.")
        if family != "front_door" and self.channel:
            raise KeyProblem("channel", "only a front-door attack has channels. Remove this key.")
        if self.verdict == "surfaced" and not self.channel:
            raise KeyProblem("channel", "list each channel apart. Add one: 'channel: external'.")
        if self.trials is not None and self.verdict != "broken":
            raise KeyProblem("trials", "only 'broken' has this key. Remove it.")
        if self.trials == () or any(not re.fullmatch(r"[\w.:-]+", k) for k in self.trials or ()):
            raise KeyProblem("trials", "list one kind or more, as in 'trials: [case, prefix]'.")
        for verdict, (key, example) in _DETAILS.items():
            if verdict == self.verdict and not getattr(self, key):
                raise KeyProblem(key, f"'{verdict}' needs this key, as in '{key}: {example}'.")
            if verdict != self.verdict and getattr(self, key):
                raise KeyProblem(key, f"only '{verdict}' has this key. Remove it.")
        return self

    @property
    def place(self) -> Place:
        return self.target, self.attack, self.channel

    @property
    def races(self) -> tuple[str, ...]:
        """The entry's kinds of trial that are races. With no `trials`, all the attack's races."""
        attack = find_attack(self.attack)
        races = attack.races if isinstance(attack, ScriptAttack) else ()
        listed = (self.trials or races) if self.verdict == "broken" else ()
        return tuple(each for each in listed if kind(each) in races)

    @property
    def outcome(self) -> Outcome:
        attack = find_attack(self.attack)
        scripts = attack.scripts if isinstance(attack, FrontDoorAttack) else ()
        unpreventable = any(script.is_unpreventable(self.channel) for script in scripts)
        return Outcome(**gap_fields(self), unpreventable=unpreventable)


class BaselineFile(FileModel):
    """The gaps that a store is known to have."""

    schema_version: FormatVersion
    gaps: OneOrMany[KnownGap] = ()


def gap_fields(outcome: Outcome | KnownGap) -> dict[str, Any]:
    """What must stay the same for a gap to be the same gap."""
    keys = ["verdict", *_DETAILS.get(outcome.verdict, ())[:1]]
    fields = {key: getattr(outcome, key) for key in keys}
    if name := fields.get("error_type"):  # the store chose it, and a baseline may hold no NUL
        fields["error_type"] = name.replace("\0", r"\x00")
    return fields
