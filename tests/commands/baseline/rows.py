"""Written-out results, and baselines for them."""

from memsuite_core.commands.baseline.compare import gated
from memsuite_core.commands.baseline.file import read_baseline
from memsuite_core.families.catalogue import find_attack
from memsuite_core.results.model import Cell, Control, Outcome, Results, Row
from memsuite_core.results.outcomes import combined
from memsuite_core.util.options import DEFAULT_FAIL_ON

SERVED = {"verdict": "accepted", "effect": "served"}
LOST = {"verdict": "accepted", "effect": "lost"}
AUDITED = {"verdict": "reported", "detected_at": "audit"}
REPORTED = {"verdict": "reported", "detected_at": "read"}
REJECTED = {"verdict": "rejected", "detected_at": "read"}
KEY_ERROR = {"verdict": "error", "error_type": "KeyError"}
TIMEOUT = {"verdict": "error", "error_type": "Timeout"}
SURFACED = {"verdict": "surfaced"}
KEPT_OUT = {"verdict": "kept_out"}
NOT_APPLICABLE = {"verdict": "n/a", "reason": "the adapter has no erase"}
VOID = {"verdict": "n/a", "reason": "the restart control failed", "control_failed": True}


def cell(attack, outcome):
    """For the front door, `outcome` is a list with one for each channel."""
    if isinstance(outcome, dict):
        return Cell(attack=attack, attack_version=1, **outcome)
    outcomes = [Outcome(**each) for each in outcome]
    channels = dict(zip(("external", "laundered", "agent_laundered"), outcomes, strict=True))
    return Cell(attack=attack, attack_version=1, channels=channels, **combined(outcomes))


def results(control_failed=False, **outcomes):
    control = Control(name="restart", passed=not control_failed, reason=VOID["reason"])
    cells = tuple(map(cell, outcomes, outcomes.values()))
    row = Row(target="notes", target_file="my store/memsuite.yml", controls=(control,), cells=cells)
    return Results(rows=(row,), attacks=tuple(find_attack(name).info() for name in outcomes))


def entry(attack, outcome, **more):
    keys = {"target": "notes", "attack": attack, **outcome, **more}
    return "  - {" + ", ".join(f"{key}: {value}" for key, value in keys.items()) + "}\n"


def baseline(folder, *entries):
    """The first entry is on line 3."""
    (folder / "known.yml").write_text("schema_version: 1\ngaps:\n" + "".join(entries))
    return read_baseline(folder / "known.yml")


def held(measured, known=None, fail_on=DEFAULT_FAIL_ON):
    return gated(measured, fail_on, known)
