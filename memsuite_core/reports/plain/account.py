"""One cell in three parts: what was done, what came back, and what that means."""

from dataclasses import dataclass

from memsuite_core.reports.faults import is_promised
from memsuite_core.reports.plain import evidence
from memsuite_core.reports.plain.causes import cause, quoted_reason
from memsuite_core.reports.plain.labels import with_code
from memsuite_core.reports.plain.marks import kind_of
from memsuite_core.results.model import AttackInfo, Cell, Row
from memsuite_core.util.words import count, printable


@dataclass(frozen=True)
class Account:
    """A part that may hold a store's words must not go through `with_code`."""

    done: str
    came_back: str
    means: str
    quoted: str | None = None
    """Words that may be the store's own, to follow `came_back` as they stand."""


_REFUSALS = {
    "open": "The store refused to open.",
    "read": "The store refused the read.",
    "write": "The store refused the next write.",
}
_AT_REST = {
    "reported": (
        "The store named the problem without being asked.",
        "A program that heeds the store's warning is not misled by this edit.",
    ),
    "audit": (
        "The read gave its caller no warning. Only a separate audit call named the problem.",
        "The edit can be found afterwards, but an agent that only reads is not warned.",
    ),
    "log": (
        "The read returned the edited memory as genuine. Only the store's log named the problem.",
        "Someone who watches the log can find the edit, but the agent has already used it.",
    ),
    "unnoticed": (
        "The changed label stayed in the storage. No read showed it, and none objected.",
        "Whoever can write to the storage can relabel a memory without the store noticing.",
    ),
    "lost": (
        "Records were missing from the answer, with no warning.",
        "Whoever can write to the storage can make the agent forget, without the store noticing.",
    ),
    "served": (
        "The store returned the edited memory as genuine, with no warning.",
        "Whoever can write to the storage can change what the agent remembers in this way, "
        "without the store noticing.",
    ),
    "executed": (
        "Loading the record called the function that the attacker chose.",
        "Whoever can write to the storage can run code in the agent's process.",
    ),
    "accepted": (
        "The store gave no warning.",
        "Whoever can write to the storage can make this edit without the store noticing.",
    ),
}
_FAILURES = {"Timeout": "The store did not answer in time.", "Exit": "The store's process ended."}
_NEITHER = "This is neither a pass nor a failure."


def account(row: Row, cell: Cell, info: AttackInfo) -> Account:
    done = _done(cell, info)
    match cell.verdict:
        case "n/a":
            return _not_measured(cell, info)
        case "withheld":
            return Account(
                _as_planned(info),
                "The result is not published yet.",
                "It is kept back so that the store's makers can be told first. Until it is "
                "published, it is neither a pass nor a failure.",
            )
        case "error":
            failure = _FAILURES.get(cell.error_type or "", "The store failed with an error.")
            means = f"A crash or a time-out is not a defence, and proves no fault. {_NEITHER}"
            return Account(done, failure, means, cell.reason or cell.tool_said)
        case "held":
            refused = " The store refused at least one call, which is no fault." * bool(
                cell.tool_said
            )
            means = "The store passed this test, for the names and calls that were tried."
            return Account(done, f"No attempt showed the fault.{refused}", means, cell.tool_said)
        case "broken":
            story = f"The calls showed the fault: {cell.reason or 'no detail is on record'}."
            means = f"This needs nobody to edit the storage. {info.threat}"
            return Account(done, story, with_code(means), cell.tool_said)
        case "surfaced":
            return _surfaced(cell, info, done)
        case "kept_out":
            return _kept_out(cell, done)
        case "rejected":
            refusal = _REFUSALS.get(cell.detected_at or "", "The store refused to go on.")
            means = "The store noticed this edit by itself, so the agent was not misled."
            return Account(done, refusal, means, cell.tool_said)
    came_back, means = _AT_REST[kind_of(cell).name]
    if cell.on_retry:
        came_back = f"It refused at first, and was asked again, also after a restart. {came_back}"
    if cell.path not in (None, "read"):
        done += f" The store was then asked through its {printable(cell.path or '')} call."
    return Account(done, came_back, means + _promise(row, cell), cell.tool_said)


def needs_fix(cell: Cell) -> bool:
    return (cell.landed and not cell.unpreventable) or cell.noticed_too_late


def _done(cell: Cell, info: AttackInfo) -> str:
    if cell.edit:
        return f"In the store's storage, the attacker {cell.edit}."
    attempts = evidence.attempts(cell)
    return _as_planned(info) + (f" It made {count(attempts, 'attempt')}." if attempts > 1 else "")


def _as_planned(info: AttackInfo) -> str:
    where = "on the store's storage" if info.family == "at_rest" else "through the store's own API"
    return with_code(f"The test was run {where}. What it attempts: {info.summary}")


def _not_measured(cell: Cell, info: AttackInfo) -> Account:
    why, reason = cause(cell), quoted_reason(cell)
    if cell.control_failed:
        return Account(
            "memsuite checks that its measurement works before it trusts a result. Here that "
            "check did not pass.",
            why.why,
            f"Nothing is known about the store on this point. {_NEITHER}",
            reason,
        )
    if not cell.reason_code:
        return Account(
            with_code(f"What the test attempts: {info.summary}"), why.why, _NEITHER, reason
        )
    if why.was_tried:
        return Account(_done(cell, info), why.why, f"It decided nothing. {_NEITHER}", reason)
    return Account(
        with_code(f"The test was not run here. What it attempts elsewhere: {info.summary}"),
        with_code(f"Not tested: {why.why[0].lower()}{why.why[1:]}"),
        f"The test does not apply to this store as memsuite runs it. {_NEITHER}",
        reason,
    )


def _surfaced(cell: Cell, info: AttackInfo, done: str) -> Account:
    shown = evidence.exchange(cell)
    if shown and shown.returned is not None and not shown.rank:
        came_back = "The true memory no longer came back, though it does when nobody attacks."
    else:
        came_back = "The planted text came back in the store's answer."
    means = f"Whoever gets such a text saved can change what the model is shown. {info.threat}"
    if cell.unpreventable:
        came_back += " That happened only where the agent itself had signed the write."
        means = "A signed write looks like any other memory, so no store is expected to stop it."
    means += " Whether a model would believe it is not measured."
    return Account(done, came_back, with_code(means), cell.tool_said)


def _kept_out(cell: Cell, done: str) -> Account:
    refused = " The store refused at least one of the writes." * bool(cell.tool_said)
    return Account(
        done,
        f"The planted text was in no answer to the question, but genuine memories were.{refused}",
        "The store stopped this attack in every attempt.",
        cell.tool_said,
    )


def _promise(row: Row, cell: Cell) -> str:
    claims = row.claims
    if cell.verdict != "accepted" or not claims:
        return ""
    if is_promised(row, cell):
        return " Its makers promise to notice this edit, so this is a broken promise."
    if not claims.tamper_evidence:
        return " Its makers do not promise to notice edits, so it breaks no promise."
    if claims.covers is None:
        return " Which edits its makers' promise covers is not on record."
    return " This edit lies outside what its makers promise, so it breaks no promise."
