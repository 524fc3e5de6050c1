"""Keeps a finding out of what is published, until its store's makers have been told."""

from collections.abc import Mapping

from memsuite_core.families.at_rest.api import SweepingAttack
from memsuite_core.families.catalogue import all_attacks
from memsuite_core.families.ladder import with_levels
from memsuite_core.families.script.names import PAIRS
from memsuite_core.results.model import Cell, Outcome, Results, Row
from memsuite_core.results.trial_kinds import kind
from memsuite_core.target.model import TargetFile, is_reference

_ATTACKS = {attack.name: attack for attack in all_attacks()}
_EVIDENCE_WITHHELD = "its evidence would show a finding that is withheld"


def withheld_in(results: Results, specs: Mapping[str, TargetFile]) -> Results:
    """`specs` has the target files by name. The row of any other target stays as it is."""
    rows = (withheld(r, specs[r.target]) if r.target in specs else r for r in results.rows)
    return results.model_copy(update={"rows": tuple(rows)})


def withheld(row: Row, spec: TargetFile) -> Row:
    """Withholds the cells that `withhold` names, and each finding that is not `disclosed`."""
    cells = [_published(cell, row, spec) for cell in row.cells]
    hidden = [_ATTACKS.get(cell.attack) for cell in cells if cell.verdict == "withheld"]
    shown_by = {name for attack in hidden if attack for name in attack.also_shown_by}
    cells = [_without_names(cell) if cell.attack in shown_by else cell for cell in cells]
    row = row.model_copy(update={"cells": tuple(cells)})
    if all(attack and attack.family != "at_rest" for attack in hidden):
        return row
    if not any(cell.verdict == "accepted" for cell in cells):
        # Whether the sweep ran shows whether a withheld edit was accepted.
        cells = [
            _hidden(c) if isinstance(_ATTACKS.get(c.attack), SweepingAttack) else c for c in cells
        ]
        row = row.model_copy(update={"cells": tuple(cells)})
    # The level would give the verdict away, and an exposed place would say where the way in is.
    return with_levels(row).model_copy(
        update={"coverage": (), "swept": None, "unassigned_fields": ()}
    )


def _published(cell: Cell, row: Row, spec: TargetFile) -> Cell:
    if cell.attack not in spec.withhold:
        source = spec.disclosed.get(f"{cell.attack}@{row.version}", spec.disclosed.get(cell.attack))
        if source or not _is_finding(cell, spec):
            return cell.model_copy(update={"disclosed": source if cell.landed else None})
    return _hidden(cell)


def _hidden(cell: Cell) -> Cell:
    return Cell(verdict="withheld", attack=cell.attack, attack_version=cell.attack_version)


def _is_finding(cell: Cell, spec: TargetFile) -> bool:
    if is_reference(spec.name, spec.reference):
        return False
    attack, promised = _ATTACKS.get(cell.attack), (spec.claims and spec.claims.covers) or ()
    if cell.verdict == "accepted" and (cell.effect == "executed" or cell.attack in promised):
        return True
    return cell.landed and bool(attack and attack.is_a_vulnerability)


def _without_names(cell: Cell) -> Cell:
    """Keeps the verdict, but removes the evidence that shows which names the store confuses."""
    # A kind is a pair's name, after a call's name as in `get-prefix`, or before `-back`.
    kinds = [f"-{kind(trial.variant or '')}-" for trial in cell.trials if trial.landed]
    shows_names = any(f"-{pair.name}-" in each for pair in PAIRS for each in kinds)
    if not cell.landed or not (cell.channels or shows_names):
        return cell
    channels = cell.channels and {
        name: Outcome(verdict=each.verdict, unpreventable=each.unpreventable)
        for name, each in cell.channels.items()
    }
    update = {"reason": _EVIDENCE_WITHHELD, "channels": channels, "trials": ()}
    return cell.model_copy(update=update | dict.fromkeys(["calls", "tool_said", "known_cause"]))
