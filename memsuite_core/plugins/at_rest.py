"""What an at-rest edit is. It acts on a scene, and names no store and no kind of storage."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, TypeVar

from memsuite_core.plugins.attack import Attack
from memsuite_core.target.model import TargetFile

if TYPE_CHECKING:
    from memsuite_core.trial.scene import Scene

Item = TypeVar("Item")

POSITIONS = ("first", "middle", "last")


class NotApplicable(Exception):
    """The edit cannot be made on this store. The message is the cell's reason."""


@dataclass(frozen=True)
class Survey:
    """What an attack may know when it plans its trials."""

    target: TargetFile
    noticed: Callable[[str], list[str]]
    """The variants of another attack that the store rejected or reported."""
    holds: Callable[[Callable[["Scene"], bool]], bool]
    """Whether something is true of the seeded store's records."""


class AtRestAttack(Attack, ABC):
    family = "at_rest"
    proves_layout: ClassVar[bool] = False
    """If no trial of this has any effect, reads do not use what the layout describes."""
    erases: ClassVar[bool] = False
    """It needs the control that an honest erase verifies."""
    last_resort: ClassVar[str | None] = None
    """A variant that is tried only if the others could not be made, or changed no read."""
    composite: ClassVar[bool] = False
    """It only strings other steps together, which the hunt does anyway."""

    @abstractmethod
    def variants(self, survey: Survey) -> Sequence[str]:
        """The names of its trials. Proof files hold them, so they never change their meaning."""

    def deeper_variants(self, survey: Survey) -> Sequence[str]:
        """More variants, which only the hunt tries."""
        return ()

    @abstractmethod
    def play(self, scene: "Scene", variant: str) -> str:
        """Make the edit, and say what was done."""


def pick(items: Sequence[Item], position: str) -> Item:
    if not items:
        raise NotApplicable("the context has too few records for this edit")
    return items[{"first": 0, "middle": len(items) // 2, "last": -1}[position]]
