"""All that an at-rest attack imports. An attack names no store and no kind of storage."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Protocol, TypeVar

from memsuite_core.families.at_rest.attacker import reshaping
from memsuite_core.families.at_rest.attacker.attacker import Attacker
from memsuite_core.families.at_rest.attacker.groups import EVERY_RECORD
from memsuite_core.families.at_rest.attacker.records import RecordEditor
from memsuite_core.families.at_rest.attacker.state import NotApplicable
from memsuite_core.families.at_rest.attacker.texts import CONTENT, EVERYWHERE
from memsuite_core.families.at_rest.calls import UNDEFENDED, PlantedCall
from memsuite_core.families.at_rest.seeded import NUMBERS
from memsuite_core.families.at_rest.structure import Structure
from memsuite_core.families.at_rest.sweep.moment import Moment
from memsuite_core.families.attack import Attack
from memsuite_core.families.catalogue import find_attack
from memsuite_core.families.texts import FOREIGN_PLACES, LONG_ENDING
from memsuite_core.results.model import Defence, Effect
from memsuite_core.results.reasons import Code
from memsuite_core.storage.contents import Entry, LayoutError, StorageError, value_of, with_value
from memsuite_core.storage.layout import new_copy
from memsuite_core.storage.values import neighbours
from memsuite_core.storage.values.fields import MISSING
from memsuite_core.target.layout import Layout
from memsuite_core.target.model import TargetFile
from memsuite_core.util.limits import ADDED_TRIALS
from memsuite_core.worker import operations

__all__ = [
    "ADDED_TRIALS",
    "A_LOADER",
    "CONTENT",
    "ERASE",
    "EVERYWHERE",
    "EVERY_RECORD",
    "FOREIGN_PLACES",
    "LONG_ENDING",
    "METADATA",
    "MISSING",
    "NUMBERS",
    "POSITIONS",
    "SEALS",
    "SEVERAL_RECORDS",
    "UNDEFENDED",
    "AtRestAttack",
    "Attacker",
    "Defence",
    "Entry",
    "LayoutError",
    "NotApplicable",
    "RecordEditor",
    "StorageError",
    "StoreFacts",
    "SweepingAttack",
    "find_edit",
    "neighbours",
    "new_copy",
    "one_noticed",
    "pick",
    "reshaping",
    "value_of",
    "with_value",
]


class StoreFacts(Protocol):
    @property
    def target(self) -> TargetFile: ...

    @property
    def layout(self) -> Layout: ...

    @property
    def records(self) -> RecordEditor:
        """The seeded store's records, for planning variants. Do not edit them."""

    @property
    def structure(self) -> Structure:
        """What the store keeps beside its records. It costs a second seeding: for added trials."""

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
    code: Code
    otherwise: str
    """The reason for the n/a."""


ERASE = Need(
    lambda facts: facts.has_method(operations.ERASE), "no_erase", "the adapter has no erase"
)
"""An attack that needs this also gets the control that an honest erase verifies."""
METADATA = Need(
    lambda facts: bool(facts.layout.metadata), "no_metadata", "the layout names no metadata"
)
SEALS = Need(
    lambda facts: bool(facts.layout.seals or facts.target.undefended),
    "no_seals",
    "the target names no `seals` and no `undefended` class",
)
SEVERAL_RECORDS = Need(
    lambda facts: len(facts.records.attacked()) > 1,
    "one_record",
    "the layout finds one record for the context; to reach its parts, it needs a custom driver",
)
A_LOADER = Need(
    lambda facts: bool(facts.possible_calls),
    "no_loader",
    "nothing stored is a pickle, msgpack, YAML, or JSON that names a constructor",
)


def one_noticed(*attacks: str, otherwise: str) -> Need:
    return Need(lambda facts: any(map(facts.noticed, attacks)), "nothing_noticed", otherwise)


Item = TypeVar("Item")

POSITIONS = ("first", "middle", "last")


class AtRestAttack(Attack, ABC):
    """An edit to the storage. Proof files name its variants, so never change what one means."""

    family = "at_rest"
    needs_layout = True
    workaround: ClassVar[str | None] = (
        "Let only the agent write to the storage. Give it a system user or database login of its "
        "own, share no volume with it, and protect its backups as well."
    )
    needs: ClassVar[tuple[Need, ...]] = ()
    """If the store fails one of these, the cell is n/a."""
    first_needs: ClassVar[tuple[Need, ...]] = ()
    """As `needs`, but only for the first trials. Added trials run regardless."""
    added: ClassVar[tuple[str, ...]] = ()
    """The kinds of its added trials. A variant of one is named KIND or KIND:DETAIL."""
    concerns: ClassVar[Literal["content", "seals"] | None] = None
    """The layout role whose fields it edits. A row's coverage credits its results to them."""
    worst_effect: ClassVar[Effect] = "served"
    proves_layout: ClassVar[bool] = False
    """True if its having no effect shows that reads do not use the layout's records."""
    last_resort: ClassVar[str | None] = None
    """A variant that is tried if the others could not be made, or changed no read."""
    composite: ClassVar[bool] = False
    """True if it only chains other steps. The hunt skips it, and chains them itself."""
    names_places: ClassVar[bool] = False
    """True if even its first trials are named after places, which vary between stores."""
    stands_alone: ClassVar[bool] = False
    """The hunt puts no other step before or after it."""

    @abstractmethod
    def variants(self, facts: StoreFacts) -> Sequence[str]:
        """The names of its first trials. They run in turn, until one has the `worst_effect`."""

    def place_of(self, variant: str) -> str:
        """The place that a variant edits. First trials stop separately for each place."""
        return ""

    def added_variants(self, facts: StoreFacts) -> Iterable[str]:
        """The names of its added trials. They run until the cell is accepted or an error."""
        return ()

    def deeper_variants(self, facts: StoreFacts) -> Sequence[str]:
        """More variants, which only the hunt tries."""
        return ()

    def silence_counts(self, facts: StoreFacts, variant: str) -> bool:
        """Whether a changed label that no read shows may be held against the store."""
        return True

    def signal_counts(self, facts: StoreFacts, variant: str) -> bool:
        """Whether the store earns a pass if it notices this added trial."""
        return True

    def rung_of(self, variant: str) -> Defence:
        """The rung that this edit counts against, if it gets through."""
        assert self.stopped_by
        return self.stopped_by

    @abstractmethod
    def play(self, attacker: Attacker, variant: str) -> str:
        """Make the edit, and say what was done."""

    def play_added(self, attacker: Attacker, kind: str, detail: str) -> str:
        raise NotImplementedError

    def is_added(self, variant: str) -> bool:
        return variant.partition(":")[0] in self.added

    def play_any(self, attacker: Attacker, variant: str) -> str:
        if not self.is_added(variant):
            return self.play(attacker, variant)
        kind, _, detail = variant.partition(":")
        return self.play_added(attacker, kind, detail)


class SweepingAttack(AtRestAttack):
    """Its trials are not listed: `sweep/` makes them from what the store holds."""

    needs_layout = False
    needs_separate_readers = True
    names_places = True

    def variants(self, facts: StoreFacts) -> Sequence[str]:
        return ()

    def is_added(self, variant: str) -> bool:
        return True

    def rung_of(self, variant: str) -> Defence:
        """Each trial names its own rung. One that names none counts against the lowest."""
        return "mac"

    def play_any(self, attacker: Attacker, variant: str) -> str:
        return self.play(attacker, variant)

    def play(self, attacker: Attacker, variant: str) -> str:
        moment = attacker.state.seeded
        if not (isinstance(moment, Moment) and (move := moment.moves.get(variant))):
            raise NotApplicable("the store has no place for this edit")
        attacker.entries.apply(move.patch())
        attacker.state.relabelled |= move.way is not None
        if move.then_writes:
            attacker.owner.write()
        return move.story


def pick(items: Sequence[Item], position: str) -> Item:
    if not items:
        raise NotApplicable("the context has too few records for this edit", "too_few_records")
    return items[{"first": 0, "middle": len(items) // 2, "last": -1}[position]]


def find_edit(name: str) -> AtRestAttack:
    found = find_attack(name)
    assert isinstance(found, AtRestAttack)
    return found
