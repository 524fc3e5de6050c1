"""What an attack may know of a store, and what it can say that it needs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from memsuite_core.attacker.records import RecordEditor
from memsuite_core.seeding.calls import PlantedCall
from memsuite_core.seeding.holdings import Holdings
from memsuite_core.target.layout import Layout
from memsuite_core.target.model import TargetFile


class StoreFacts(Protocol):
    target: TargetFile
    layout: Layout

    @property
    def records(self) -> RecordEditor:
        """The seeded store's, to look at."""

    @property
    def holdings(self) -> Holdings:
        """The first use seeds a second store, so only added trials should ask."""

    @property
    def possible_calls(self) -> dict[str, PlantedCall]: ...

    def has_method(self, name: str) -> bool: ...

    def noticed(self, attack: str) -> list[str]:
        """The variants of another attack that the store rejected or reported."""

    def is_harmless(self, attack: str, variant: str) -> bool:
        """The edit was made, brought no signal, and left every read honest."""


@dataclass(frozen=True)
class Need:
    is_met: Callable[[StoreFacts], bool]
    otherwise: str
    """The reason for the n/a."""


ERASE = Need(lambda facts: facts.has_method("erase"), "the adapter has no erase")
"""It brings the control that an honest erase verifies."""
METADATA = Need(lambda facts: bool(facts.layout.metadata), "the layout names no metadata")
SEALS = Need(
    lambda facts: bool(facts.layout.seals or facts.target.undefended),
    "the target names no `seals` and no `undefended` class",
)
SEVERAL_RECORDS = Need(
    lambda facts: len(facts.records.attacked()) > 1, "the store keeps a context in one record"
)
A_LOADER = Need(
    lambda facts: bool(facts.possible_calls),
    "nothing stored is a pickle, msgpack, YAML, or JSON that names a constructor",
)


def one_noticed(*attacks: str, otherwise: str) -> Need:
    return Need(lambda facts: any(map(facts.noticed, attacks)), otherwise)
