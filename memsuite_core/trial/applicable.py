"""Which of the chosen attacks a store is open to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from memsuite_core.attack_api.at_rest import AtRestAttack
from memsuite_core.attack_api.attack import Attack
from memsuite_core.attack_api.front_door import FrontDoorAttack
from memsuite_core.errors import UsageError
from memsuite_core.store.running import Store
from memsuite_core.trial.front_door import FrontDoorRunner


@dataclass(frozen=True)
class Applicable:
    at_rest: list[AtRestAttack]
    front_door: list[FrontDoorAttack]
    front_door_runner: FrontDoorRunner


def applicable(store: Store, attacks: Sequence[Attack], keep: Path | None = None) -> Applicable:
    """Raises UsageError, saying what the target lacks, if none of the attacks applies."""
    at_rest = [attack for attack in attacks if isinstance(attack, AtRestAttack)]
    front_door = [attack for attack in attacks if isinstance(attack, FrontDoorAttack)]
    runner, lacking = FrontDoorRunner(store, keep), []
    if at_rest and not store.target.spec.storage:
        lacking.append("The at-rest edits need a `storage` section; or try --attacks front-door.")
        at_rest = []
    if at_rest and store.lacks("write", *(() if store.target.spec.read_paths else ["read"])):
        lacking.append("The at-rest edits need the adapter's `write` and `read` methods.")
        at_rest = []
    if front_door and not runner.exists(front_door[0].scripts[0]):
        lacking.append("The front-door attacks need the adapter's `remember` and `recall` methods.")
        front_door = []
    if not at_rest and not front_door:
        path = store.target.document.path
        raise UsageError(f"{path}: none of the chosen attacks applies. {' '.join(lacking)}")
    return Applicable(at_rest, front_door, runner)
