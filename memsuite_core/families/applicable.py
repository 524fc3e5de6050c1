"""Which of the chosen attacks a store is open to, and what it lacks for the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from memsuite_core.families.at_rest.api import AtRestAttack
from memsuite_core.families.attack import Attack
from memsuite_core.families.front_door.api import FrontDoorAttack
from memsuite_core.families.front_door.runner import FrontDoorRunner
from memsuite_core.families.isolation.api import IsolationAttack
from memsuite_core.families.lanes.lanes import Lanes
from memsuite_core.families.script.runner import ScriptRunner
from memsuite_core.results.model import Family
from memsuite_core.results.reasons import Reason
from memsuite_core.store.store import Store
from memsuite_core.util.errors import UsageError

_NO_STORAGE = Reason(
    "no_storage", "the at-rest edits need a store's files, and the target has `storage: none`"
)
_A_SERVICE = Reason(
    "no_storage", "the at-rest edits need a `storage`, and a url target has only its API"
)
_NO_WRITE_AND_READ = Reason(
    "no_methods",
    "the at-rest edits need the adapter's `write` and `read` methods. Add them, or say that "
    "there is nothing to edit with `storage: none`",
)
_NO_FRONT_DOOR = Reason(
    "no_methods", "the front-door attacks need the adapter's `remember` and `recall` methods"
)
_NO_API = Reason(
    "no_methods", "the isolation attacks need `write` or `remember`, and `read` or `recall`"
)


@dataclass(frozen=True)
class Applicable:
    at_rest: list[AtRestAttack]
    front_door: list[FrontDoorAttack]
    isolation: list[IsolationAttack]
    obstacles: dict[Family, Reason]
    """For each family that was chosen, and cannot be tried."""
    front_door_runner: FrontDoorRunner
    isolation_runner: ScriptRunner


def applicable(
    store: Store,
    attacks: Sequence[Attack],
    seed: int = 0,
    keep: Path | None = None,
    lanes: Lanes | None = None,
) -> Applicable:
    """Raises UsageError, saying what the target lacks, if none of the attacks applies."""
    door_runner = FrontDoorRunner(store, keep, lanes)
    isolation_runner = ScriptRunner(store, seed, keep, lanes)
    families = {attack.family for attack in attacks}
    scripts = [attack.scripts[0] for attack in attacks if isinstance(attack, FrontDoorAttack)]
    obstacles: dict[Family, Reason] = {}
    if "at_rest" in families and (obstacle := _obstacle_to_edits(store)):
        obstacles["at_rest"] = obstacle
    if scripts and not door_runner.exists(scripts[0]):
        obstacles["front_door"] = _NO_FRONT_DOOR
    if "isolation" in families and not isolation_runner.controlled:
        obstacles["isolation"] = _NO_API
    if not (left := [attack for attack in attacks if attack.family not in obstacles]):
        reasons = "; ".join(obstacle.text for obstacle in obstacles.values())
        path = store.target.document.path
        raise UsageError(f"{path}: none of the chosen attacks applies: {reasons}.")
    return Applicable(
        [attack for attack in left if isinstance(attack, AtRestAttack)],
        [attack for attack in left if isinstance(attack, FrontDoorAttack)],
        [attack for attack in left if isinstance(attack, IsolationAttack)],
        obstacles,
        door_runner,
        isolation_runner,
    )


def _obstacle_to_edits(store: Store) -> Reason | None:
    spec = store.target.spec
    if not spec.storage:
        return _A_SERVICE if spec.url else _NO_STORAGE
    lacks = store.lacks("write", *(() if spec.read_paths else ["read"]))
    if lacks or (spec.storage.is_auto and store.lacks_when_asked("write", text="")):
        return _NO_WRITE_AND_READ
    return None
