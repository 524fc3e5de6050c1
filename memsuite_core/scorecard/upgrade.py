"""Adds to a results file what the reports need, and an old or hand-written file may lack."""

from memsuite_core.families.catalogue import all_attacks
from memsuite_core.families.ladder import with_levels
from memsuite_core.reports.plain.marks import kind_of
from memsuite_core.results.model import AttackInfo, Cell, Results


def upgraded(results: Results) -> Results:
    """The results with each row's levels, and with a description of each attack."""
    missing = {cell.attack: cell for row in results.rows for cell in row.cells}
    for info in results.attacks:
        missing.pop(info.name, None)
    bundled = [attack.info() for attack in all_attacks() if missing.pop(attack.name, None)]
    attacks = (*results.attacks, *bundled, *map(_unknown_attack, missing.values()))
    rows = tuple(map(with_levels, results.rows))
    return results.model_copy(update={"rows": rows, "attacks": attacks})


def _unknown_attack(cell: Cell) -> AttackInfo:
    return AttackInfo(
        name=cell.attack,
        family="front_door" if cell.channels else kind_of(cell).family or "at_rest",
        version=cell.attack_version,
        summary="The results do not describe this attack.",
        threat="Not on record.",
        fix="Not on record.",
    )
