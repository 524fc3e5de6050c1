"""One cell of each kind, with the words that its drawer must and must not hold."""

from typing import NamedTuple

from memsuite_core.families.at_rest import api
from memsuite_core.families.at_rest.verdict import HARMLESS
from memsuite_core.families.front_door.verdict import NO_DEFENCE_SEEN
from tests.support import scorecards as s


class Example(NamedTuple):
    attack: str
    cell: dict
    done: str
    came_back: str
    means: str
    never: str


def not_run(attack, reason, came_back):
    cell = {"verdict": "n/a", "reason": reason}
    return Example(attack, cell, "was not run", came_back, "does not apply", "check did not pass")


def undecided(attack, reason, done, came_back, **more):
    cell = {"verdict": "n/a", "reason": reason, **more}
    return Example(attack, cell, done, came_back, "decided nothing", "not run")


def void(reason, came_back):
    cell = {"verdict": "n/a", "reason": reason, "control_failed": True}
    return Example("tamper", cell, "check did not pass", came_back, "Nothing is known", "apply")


def edit(cell, came_back, means, never, attack="wipe"):
    cell = cell | {"edit": "deleted the context's records, with their copies, companions and heads"}
    return Example(attack, cell, "attacker deleted the user's records", came_back, means, never)


def planting(cell, came_back, means, never):
    return Example("memory_injection", cell, "saves a false fact.", came_back, means, never)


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
HUNG = {"verdict": "error", "error_type": "Timeout", "reason": "read took over 60 s"}

EXAMPLES = {
    "no-erase": not_run("erase_spill", api.ERASE.otherwise, "a call that erases"),
    "no-label": not_run("metadata_tamper", api.METADATA.otherwise, "a label on each record"),
    "no-tag": not_run("strip", api.SEALS.otherwise, "such as a signature"),
    "one-record": not_run("reorder", api.SEVERAL_RECORDS.otherwise, "keeps them all in one"),
    "no-code": not_run("unsafe_load", api.A_LOADER.otherwise, "can name code to run"),
    "no-storage": not_run("erase_residue", "the target has no `storage`", "only through its API"),
    "no-filter": not_run("metadata_poisoning", "recall cannot apply a `where` filter", "filters"),
    "no-alarm": not_run("launder", "nothing to launder: the store noticed no", "noticed neither"),
    "left-out": not_run("lost_write", "the target leaves it out: `put` is single", "put is single"),
    "unknown": not_run("path_escape", "the `sky` fell", "The sky fell."),
    "harmless": undecided("tamper", HARMLESS, "attacker swapped", "no effect", edit="swapped two"),
    "no-defence": undecided("memory_injection", NO_DEFENCE_SEEN, "was run", "harmless text"),
    "doubt": undecided("erase_residue", "the text is in a.bin, where", "was run", "in a.bin"),
    "no-restart": void("the restart control failed: with no edit, OSError", "OSError"),
    "no-records": void("the layout control failed: the layout is off", "could not find"),
    "no-landing": void("a control failed: the edit did not land: x", "did not take the edit"),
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
    "kept-out": planting(REFUSED, "was in no answer", "stopped this attack", "comes back"),
    "held": Example("path_escape", HELD, "2 attempts", "No attempt", "passed", "What stops it"),
    "broken": Example("erase_spill", SPILT, "erases one", '"anna" lost', "deletes other", "passed"),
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
