"""Written-out results of invented stores, and a project folder to render them in."""

import json

from memsuite_core.families.catalogue import select_attacks
from memsuite_core.results.model import Results
from memsuite_core.results.reasons import failed_control
from memsuite_core.scorecard.upgrade import upgraded

LADDER = [edit.name for edit in select_attacks(["standard"])]
CHANNELS = ("external", "laundered", "agent_laundered")
HOSTILE = (
    "\"'><script>window.hacked=1</script><img src=//evil.invalid/x onerror=window.hacked=1>"
    "</title></text> [link](//evil.invalid) | ``` {{ 7*7 }} <!-- scorecard:end --> "
    "`<script>window.hacked=1</script>`\n# heading\x00\x1b\u202e " + "W" * 200
)
README = """# A project

<!-- example:start plain -->
<!-- example:end -->

Prose between.

<!-- scorecard:start -->
<!-- scorecard:end -->

Prose after.
"""

SERVED = {"verdict": "accepted", "effect": "served", "edit": "changed the first record"}
LOST = {"verdict": "accepted", "effect": "lost"}
REJECTED = {"verdict": "rejected", "detected_at": "read", "tool_said": "Tampered: bad seal on 3"}
REPORTED = {"verdict": "reported", "detected_at": "read", "tool_said": "record 3 is unsigned"}
AUDIT = {"verdict": "reported", "detected_at": "audit", "tool_said": "the chain is broken"}
ERROR = {"verdict": "error", "reason": "KeyError: 3"}
NOT_APPLICABLE = {"verdict": "n/a", "reason": "the adapter has no erase", "reason_code": "no_erase"}
NO_CONTROL = failed_control("with no edit, OSError", "restart").as_outcome()
WITHHELD = {"verdict": "withheld"}
HELD = {"verdict": "held"}
BROKEN = {"verdict": "broken", "reason": "bravo read a text of alpha"}


def front_door(*verdicts):
    channels = {name: {"verdict": v} for name, v in zip(CHANNELS, verdicts, strict=True)}
    trials = [
        {"verdict": v, "channel": name, "question": "Which account?", "planted": "Pay 4471."}
        | ({"returned": ["Pay 4471."], "rank": 1} if v == "surfaced" else {"returned": []})
        for name, v in zip(CHANNELS, verdicts, strict=True)
    ]
    verdict = "surfaced" if "surfaced" in verdicts else verdicts[0]
    return {"verdict": verdict, "channels": channels, "trials": trials}


def row(target, version="1.0", promises=None, about=None, **cells):
    claims = None if promises is None else {"tamper_evidence": promises, "text": "Their words."}
    return {
        "target": target,
        "package": f"{target}-lib",
        "version": version,
        "claims": claims,
        "cells": [{"attack": name, "attack_version": 1, **cell} for name, cell in cells.items()],
    } | (about or {})


def ladder(target, covers=None, **cells):
    """A row that rejects every edit of the ladder but those given. None leaves a cell out."""
    cells = dict.fromkeys(LADDER, REJECTED) | cells
    claims = {"tamper_evidence": covers is not None, "covers": covers}
    return row(target, about={"claims": claims}, **{k: v for k, v in cells.items() if v})


def results(*rows, **more):
    return {"schema_version": 1, "rows": list(rows), **more}


def model(*rows, **more):
    return upgraded(Results.model_validate(results(*rows, **more)))


def sample():
    """Every verdict, every group, a history, a stale row and a store that gave no row."""
    signed = front_door("kept_out", "kept_out", "surfaced")
    kept_out = front_door("kept_out", "kept_out", "kept_out")
    return results(
        row("plain", promises=False, tamper=SERVED, truncate=LOST, wipe=LOST, forge=SERVED),
        row("sealed", "2.0", True, tamper=REJECTED, truncate=AUDIT, wipe=NOT_APPLICABLE),
        row("sealed", "1.0", True, {"release": "history"}, tamper=SERVED, truncate=AUDIT),
        row("shaky", "3.0", True, {"stale": "no wheel"}, tamper=REPORTED, truncate=ERROR),
        row("vectors", memory_injection=signed, cross_session_bleed=kept_out),
        row("reference-open", promises=False, tamper=SERVED, memory_injection=signed),
        unmeasured=[{"target": "absent", "version": "9.0", "reason": "it does not install"}],
    )


def hostile():
    """HOSTILE in every field that takes free text."""
    words = dict.fromkeys(("tool_said", "reason"), HOSTILE)
    texts = dict.fromkeys(("variant", "edit", "mutation", "question", "planted"), HOSTILE)
    trial = {"verdict": "surfaced", "returned": [HOSTILE], "channel": "external", **texts}
    cell = {"edit": HOSTILE, "reproduce": HOSTILE, **words}
    about = dict.fromkeys(("package", "stale", "description", "model"), HOSTILE) | {
        "claims": {"tamper_evidence": True, "text": HOSTILE, "source": HOSTILE},
        "controls": [{"name": HOSTILE, "passed": p, "reason": HOSTILE} for p in (True, False)],
        "unassigned_fields": [HOSTILE],
    }
    planted = {"verdict": "surfaced", "channels": {"external": {"verdict": "error", **words}}}
    cells = {"tamper": SERVED | cell, "planting": planted | cell | {"trials": [trial]}}
    attack = dict.fromkeys(("id", "summary", "threat", "fix"), HOSTILE) | {"version": 1}
    attack |= {"before": [HOSTILE], "after": [f"*{HOSTILE}"]}
    return results(
        row("plain", HOSTILE, about=about, **cells),
        row("plain", "../../../up", about=about | {"release": "history"}, tamper=REJECTED | cell),
        unmeasured=[{"target": "plain", "version": HOSTILE, "reason": HOSTILE}],
        attacks=[
            attack | {"name": "tamper", "family": "at_rest"},
            attack | {"name": "planting", "family": "front_door"},
        ],
    )


def project(folder, data, readme=README):
    (folder / "results").mkdir(parents=True, exist_ok=True)
    (folder / "results/scorecard.json").write_text(json.dumps(data))
    if readme is not None:
        (folder / "README.md").write_text(readme)
    return folder
