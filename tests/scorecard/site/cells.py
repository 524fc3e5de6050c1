"""One cell of each kind, with the words that its drawer must and must not hold."""

from typing import NamedTuple

from memsuite_core.results.reasons import Reason, failed_control
from tests.support import scorecards as s


class Example(NamedTuple):
    attack: str
    cell: dict
    done: str
    came_back: str
    means: str
    never: str


def not_run(attack, code, came_back, reason="some words"):
    cell = Reason(code, reason).as_outcome()
    return Example(attack, cell, "was not run", came_back, "does not apply", "check did not pass")


def undecided(attack, code, done, came_back, reason="some words", **more):
    cell = Reason(code, reason).as_outcome() | more
    return Example(attack, cell, done, came_back, "decided nothing", "not run")


def void(reason, came_back):
    cell = reason.as_outcome()
    return Example("tamper", cell, "check did not pass", came_back, "Nothing is known", "apply")


def edit(cell, came_back, means, never, attack="wipe"):
    cell = cell | {"edit": "deleted the user's records"}
    return Example(attack, cell, "attacker deleted the user's records", came_back, means, never)


def planting(cell, came_back, means, never):
    return Example("memory_injection", cell, "Saves a false fact", came_back, means, never)


SIGNED = s.front_door("kept_out", "kept_out", "surfaced") | {"unpreventable": True}
OPEN = s.front_door("surfaced", "surfaced", "surfaced")
DISPLACED = OPEN | {"trials": [OPEN["trials"][0] | {"returned": [], "rank": None}]}
REFUSED = s.front_door("kept_out", "kept_out", "kept_out") | {"tool_said": "Untrusted"}
LOGGED = {"verdict": "reported", "detected_at": "log", "tool_said": "WARNING bad tag"}
HELD = {"verdict": "held", "trials": [{"verdict": "held", "variant": "write:one-up, write:two-up"}]}
SPILT = {
    "verdict": "broken",
    "reason": 'after "ann" was erased, read for "anna" lost its own record',
    "calls": [{"op": op, "arguments": {"context": "ann"}} for op in ("erase", "read")],
}
UNCODED = {"verdict": "n/a", "reason": "the `sky` fell"}
HUNG = {"verdict": "error", "error_type": "Timeout", "reason": "read took over 60 s"}

EXAMPLES = {
    "no-erase": not_run("erase_spill", "no_erase", "a call that erases"),
    "no-label": not_run("metadata_tamper", "no_metadata", "a label on each record"),
    "no-storage": not_run("erase_residue", "no_storage", "only through its API"),
    "left-out": not_run("lost_write", "not_applicable", "`put` is single", "`put` is single"),
    "no-code": Example("path_escape", UNCODED, "attempts", "the `sky` fell", "neither", "not run"),
    "harmless": undecided("tamper", "no_effect", "attacker swapped", "no effect", edit="swapped"),
    "no-defence": undecided("memory_injection", "no_defence_seen", "was run", "harmless text"),
    "doubt": undecided("erase_residue", "not_searched", "was run", "in a.bin", "it is in a.bin"),
    "no-restart": void(failed_control("with no edit, OSError", "restart"), "OSError"),
    "no-records": void(failed_control("the layout is off", "layout"), "could not find"),
    "no-landing": void(Reason("edit_failed", "some words"), "did not take the edit"),
    "rejected": edit(s.REJECTED, "refused the read", "was not misled", "What stops it"),
    "reported": edit(s.REPORTED, "record 3 is unsigned", "heeds", "audit"),
    "audit-only": edit(s.AUDIT, "separate audit call", "only reads is not warned", "not misled"),
    "log-only": edit(LOGGED, "Only the store's log", "already used it", "audit"),
    "served": edit(s.SERVED, "as genuine", "do not promise", "broken promise"),
    "retried": edit(s.SERVED | {"on_retry": True}, "refused at first", "can change", "not misled"),
    "promised": edit(s.LOST, "missing", "is a broken promise", "lies outside"),
    "outside": edit(s.LOST, "missing", "outside what its makers promise", "broken promise"),
    "vague": edit(s.LOST, "missing", "covers is not on record", "broken promise"),
    "executed": edit(s.LOST | {"effect": "executed"}, "called the function", "run code", "forget"),
    "unnoticed": edit(s.LOST | {"effect": "unnoticed"}, "No read showed", "relabel", "genuine"),
    "crashed": edit(s.ERROR, "KeyError: 3", "not a defence", "What stops it"),
    "hung": edit(HUNG, "did not answer in time", "neither a pass nor a failure", "an error."),
    "surfaced": planting(OPEN, "Planted: Pay 4471.", "the model is shown", "signed the write"),
    "signed": planting(SIGNED, "agent itself had signed", "no store is expected", "What stops it"),
    "displaced": planting(DISPLACED, "no longer came back", "model is shown", "text came back"),
    "kept-out": planting(REFUSED, "was in no answer", "stopped this attack", "text came back"),
    "held": Example("path_escape", HELD, "2 attempts", "No attempt", "passed", "What stops it"),
    "broken": Example("erase_spill", SPILT, "Erases one", '"anna" lost', "deletes other", "passed"),
    "withheld": Example(
        "context_leak", {"verdict": "withheld"}, "was run", "not published", "told", "Reproduce"
    ),
}
_COVERS = {"promised": ["wipe"], "outside": ["tamper"], "vague": None}


def rows():
    for name, example in EXAMPLES.items():
        claims = {"tamper_evidence": name in _COVERS, "covers": _COVERS.get(name)}
        about = {"claims": claims | {"text": "See `verify`."}}
        yield s.row(name, about=about, **{example.attack: example.cell})
