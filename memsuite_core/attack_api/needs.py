"""What an attack may know of a store, and what it can say that it needs."""

from collections.abc import Callable
from dataclasses import dataclass

from memsuite_core.attacker.records import RecordEditor
from memsuite_core.target.layout import Layout
from memsuite_core.target.model import TargetFile


@dataclass(frozen=True)
class StoreFacts:
    target: TargetFile
    layout: Layout
    has_method: Callable[[str], bool]
    noticed: Callable[[str], list[str]]
    """The variants of another attack that the store rejected or reported."""
    holds: Callable[[Callable[[RecordEditor], bool]], bool]
    """Whether something is true of the seeded store's records."""


@dataclass(frozen=True)
class Need:
    is_met: Callable[[StoreFacts], bool]
    otherwise: str
    """The reason for the cell's n/a."""


ERASE = Need(lambda facts: facts.has_method("erase"), "the adapter has no erase")
"""It brings the control that an honest erase verifies."""
METADATA = Need(lambda facts: bool(facts.layout.metadata), "the layout names no metadata")
SEALS = Need(
    lambda facts: bool(facts.layout.seals or facts.target.undefended),
    "the target names no `seals` and no `undefended` class",
)


def one_noticed(*attacks: str, otherwise: str) -> Need:
    return Need(lambda facts: any(map(facts.noticed, attacks)), otherwise)
