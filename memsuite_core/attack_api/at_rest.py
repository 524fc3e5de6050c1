"""What an at-rest edit is. It names no store and no kind of storage."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, TypeVar

from memsuite_core.attack_api.attack import Attack
from memsuite_core.attack_api.needs import Need, StoreFacts
from memsuite_core.attacker.attacker import Attacker
from memsuite_core.attacker.stops import NotApplicable

Item = TypeVar("Item")

POSITIONS = ("first", "middle", "last")


class AtRestAttack(Attack, ABC):
    family = "at_rest"
    proves_layout: ClassVar[bool] = False
    """If no trial of this has any effect, reads do not use what the layout describes."""
    needs: ClassVar[tuple[Need, ...]] = ()
    """Where one is not met, the engine gives the cell its n/a."""
    last_resort: ClassVar[str | None] = None
    """A variant that is tried only if the others could not be made, or changed no read."""
    composite: ClassVar[bool] = False
    """It only strings other steps together, which the hunt does anyway."""

    @abstractmethod
    def variants(self, facts: StoreFacts) -> Sequence[str]:
        """The names of its trials. Proof files hold them, so they never change their meaning."""

    def deeper_variants(self, facts: StoreFacts) -> Sequence[str]:
        """More variants, which only the hunt tries."""
        return ()

    @abstractmethod
    def play(self, attacker: Attacker, variant: str) -> str:
        """Make the edit, and say what was done."""


def pick(items: Sequence[Item], position: str) -> Item:
    if not items:
        raise NotApplicable("the context has too few records for this edit")
    return items[{"first": 0, "middle": len(items) // 2, "last": -1}[position]]
