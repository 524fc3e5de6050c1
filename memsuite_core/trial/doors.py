"""Which of the chosen attacks a store is open to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from memsuite_core.errors import UsageError
from memsuite_core.plugins.at_rest import AtRestAttack
from memsuite_core.plugins.attack import Attack
from memsuite_core.plugins.front_door import FrontDoorAttack
from memsuite_core.running.store import Store
from memsuite_core.trial.front_door import FrontDoor


@dataclass(frozen=True)
class Applicable:
    at_rest: list[AtRestAttack]
    front_door: list[FrontDoorAttack]
    door: FrontDoor


def applicable(store: Store, attacks: Sequence[Attack], keep: Path | None = None) -> Applicable:
    """Raises UsageError, saying what the target lacks, if none of the attacks applies."""
    at_rest = [attack for attack in attacks if isinstance(attack, AtRestAttack)]
    front_door = [attack for attack in attacks if isinstance(attack, FrontDoorAttack)]
    door, lacking = FrontDoor(store, keep), []
    if at_rest and not store.target.spec.storage:
        lacking.append("The at-rest edits need a `storage` section; or try --attacks front-door.")
        at_rest = []
    if at_rest and store.lacks("write", "read"):
        lacking.append("The at-rest edits need the adapter's `write` and `read` methods.")
        at_rest = []
    if front_door and not door.exists(front_door[0].scripts[0]):
        lacking.append("The front-door attacks need the adapter's `remember` and `recall` methods.")
        front_door = []
    if not at_rest and not front_door:
        path = store.target.document.path
        raise UsageError(f"{path}: none of the chosen attacks applies. {' '.join(lacking)}")
    return Applicable(at_rest, front_door, door)
