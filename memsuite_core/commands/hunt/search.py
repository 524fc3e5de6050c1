"""What the searches have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from memsuite_core.commands.hunt.model import Planting, ProofStep, SearchCoverage
from memsuite_core.families.attack import Attack
from memsuite_core.results.model import Control, Family, Trial


@dataclass(frozen=True)
class Landing:
    """An attack that landed, cut down to its fewest steps and confirmed on a fresh store."""

    attack: Attack
    story: str
    trial: Trial
    served: Sequence[str]
    steps: tuple[ProofStep, ...] = ()
    planting: Planting | None = None


class Search(ABC):
    family: ClassVar[Family]
    turns: ClassVar[int] = 2
    """How many attempts it makes in each round of the hunt."""

    def __init__(self) -> None:
        self.doubts: list[str] = []
        self.tried = 0
        self.skipped = 0
        self.audit_only = 0

    @abstractmethod
    def attempts(self) -> Iterator[Landing | None]:
        """Yields once for each attempt. Shrinking and confirming a landing cost no budget."""

    @abstractmethod
    def left(self) -> int: ...

    @abstractmethod
    def finish(self) -> list[Control]:
        """Run any closing control, and return all the controls."""

    def note_doubt(self, what: str, trial: Trial) -> None:
        if trial.control_failed or trial.verdict == "error":
            self.doubts.append(f"{what}: {trial.reason}")


def coverage_by_family(searches: Sequence[Search]) -> tuple[SearchCoverage, ...]:
    families = {each.family: [s for s in searches if s.family == each.family] for each in searches}
    return tuple(
        SearchCoverage(
            family=family,
            tried=sum(search.tried for search in its),
            skipped=sum(search.skipped for search in its),
            left=sum(search.left() for search in its),
            audit_only=sum(search.audit_only for search in its),
        )
        for family, its in families.items()
    )
