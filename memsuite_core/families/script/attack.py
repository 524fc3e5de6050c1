"""What a script attack is: scripts of calls to a store's API, and a judge of the answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from memsuite_core.families.attack import Attack
from memsuite_core.families.script.scripter import Capabilities, Scripter
from memsuite_core.families.script.steps import (
    Fault,
    Steps,
    Transcript,
    refused_erase,
    unread_context,
)
from memsuite_core.results.reasons import Reason


@dataclass(frozen=True, eq=False)
class Case:
    """One trial."""

    name: str
    steps: Steps
    is_essential: bool = False
    """If this case is n/a, the cell cannot be `held`."""
    shares_a_store: bool = False
    """It is played in one store with other such cases, and alone only if something is amiss."""
    follows: tuple[str, ...] = ()
    """Plainer cases. If one of them is broken, this one has nothing to add, and is left out."""
    void: Reason | None = None
    """Why it cannot be played on this store."""

    @property
    def is_race(self) -> bool:
        """Whether it sends two calls at once. A race is played several times."""
        return any(step.with_next for step in self.steps)


class ScriptAttack(Attack, ABC):
    needs_separate_readers = True
    erases: ClassVar[bool] = False
    """It needs `erase`, and gets the control that an honest erase works."""
    needs_storage: ClassVar[bool] = False
    uses_ids: ClassVar[bool] = False
    """It calls the record methods, and gets the control that they work on one's own record."""
    judges_the_shared_store: ClassVar[bool] = True
    """A fault counts even if it shows only where many cases share one store."""
    races: ClassVar[tuple[str, ...]] = ()
    """The kinds of its cases that break a faulty store only by chance."""
    runs_on_a_service: ClassVar[bool] = False
    """It erases nothing and needs no odd name, so it is safe beside real users' memories."""

    @abstractmethod
    def cases(self, script: Scripter) -> Iterable[Case]:
        """In the order of play. Each is named METHOD:KIND, and baselines hold those names."""

    @abstractmethod
    def faults(self, transcript: Transcript) -> Iterator[Fault]: ...

    def unproven(self, transcript: Transcript) -> Reason | None:
        """Why a transcript with no fault is still no pass."""
        return refused_erase(transcript) or unread_context(transcript)

    def is_whole(self, transcript: Transcript) -> bool:
        """False if the store exited or hung. It was not asked everything, so a gap is no proof."""
        return not any(done.failure for done in transcript)

    def spoils_the_cell(self, transcript: Transcript) -> Reason | None:
        """Why one transcript with no fault keeps the whole cell from holding."""
        return None

    def does_not_apply(self, capabilities: Capabilities) -> Reason | None:
        if capabilities.is_service and not self.runs_on_a_service:
            return Reason("service", "a url target may hold real users' memories")
        if self.erases and not capabilities.can_erase:
            return Reason("no_erase", "the adapter has no erase")
        if self.needs_storage and not capabilities.has_storage:
            return Reason("no_storage", "the target has no `storage`")
        return None
