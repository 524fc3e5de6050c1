"""From a row to the defence that its store should add next."""

from memsuite_core.results.exit_code import has_unlisted_error
from memsuite_core.results.model import AttackInfo, Cell, Defence, Results, Row

# The lowest rung first. Each builds on those before it.
DEFENCES: dict[Defence, str] = {
    "mac": "a MAC on each record's content, with a refusal when it is wrong or missing",
    "binding": "a MAC that also covers the record's context, position and metadata",
    "chain": "a chain, in which each record's MAC covers the one before it",
    "head": "the chain's head, kept outside the store and checked before each read and write",
}
WORKING_CODE = "`memsuite docs defences` has working code."
_NOT_EXCEPTIONS = ("Timeout", "Exit", "BadReply", "Unsupported", "RefusedOnClose", "Connection")


def closed_by(results: Results, row: Row) -> dict[Defence, list[str]]:
    """The accepted attacks, under the lowest defence that stops each; the next defence first."""
    cells = [cell for cell in row.cells if cell.verdict == "accepted" and not cell.known_cause]
    # A seal does not stop `executed`: a store may load a record before it checks the seal.
    accepted = [results.info(cell) for cell in cells if cell.effect != "executed"]
    rungs = {
        defence: [info.name for info in accepted if info.stopped_by == defence]
        for defence in DEFENCES
    }
    return {defence: attacks for defence, attacks in rungs.items() if attacks}


def guard_advice(row: Row) -> str | None:
    """Recommends the guard to someone who deploys the store and cannot change it."""
    has_gap = any(cell.verdict == "accepted" for cell in row.cells)
    if not (has_gap and row.guarded_as) or row.reference:  # a guarded row inherits the key
        return None
    return (
        "If you deploy this store, memsuite-guard wraps it and refuses the edits that it accepts, "
        f"as in the row {row.guarded_as}. `memsuite docs guard` says how."
    )


def next_steps(results: Results, row: Row) -> list[str]:
    sentences = [known_cause(cell) for cell in row.cells if cell.known_cause]
    others = [cell for cell in row.cells if not cell.known_cause]
    if rungs := list(closed_by(results, row).items()):
        defence, attacks = rungs[0]
        sentences += [
            f"Next defence: {DEFENCES[defence]}.",
            f"It would close {', '.join(attacks)}. {WORKING_CODE}",
        ]
    if guard := guard_advice(row):
        sentences.append(guard)
    if audit_only := [cell.attack for cell in others if cell.detected_at == "audit"]:
        sentences.append(f"Run the audit's check on each read to close {', '.join(audit_only)}.")
    if logged := [cell.attack for cell in others if cell.detected_at == "log"]:
        sentences.append(
            f"The store logs an alarm, but serves the edit. Refuse it to close {', '.join(logged)}."
        )
    if said := next((cell for cell in row.cells if cell.also_said), None):
        sentences.append(
            f"After {said.attack} the store said something new: {said.also_said!r}. Only if that "
            'means "this was changed", match it under `alarms` in the target file.'
        )
    # The front-door attacks share most of their fix, so only the first one's is given.
    surfaced = [cell for cell in others if _surfaced_needlessly(cell)][:1]
    executed = [cell for cell in others if cell.effect == "executed"]
    # No one rung stops an edit that may strike any part of the store.
    edits = (cell for cell in others if cell.verdict == "accepted" and cell not in executed)
    general = [cell for cell in edits if not results.info(cell).stopped_by]
    broken = [cell for cell in others if cell.verdict == "broken"]
    for cell in executed + general + surfaced + broken:
        sentences.append(f"To close {cell.attack}: {results.info(cell).fix}")
    crashed = [cell for cell in row.cells if not cell.channels and has_unlisted_error(cell)]
    raised = {cell.error_type for cell in crashed if cell.error_type}.difference(_NOT_EXCEPTIONS)
    if any(cell.reason_code == "adapter_refused" for cell in crashed):
        sentences.append(
            "A refusal counts only if installed code raised it. If your own code is the store, "
            "install it (`install: [.]`) and name it as `package`, or remove `package`."
        )
    elif raised:
        sentences.append(
            f"A crash is not a defence. Only if the store raises {' or '.join(sorted(raised))} to "
            'say "this was changed", name it under refusals in the target file.'
        )
    return sentences


def known_cause(cell: Cell) -> str:
    return f"{cell.attack} has a known cause: {cell.known_cause}"


def _surfaced_needlessly(cell: Cell) -> bool:
    outcomes = cell.channels.values() if cell.channels else [cell]
    return any(each.verdict == "surfaced" and not each.unpreventable for each in outcomes)


def remedy(cell: Cell, info: AttackInfo) -> str:
    if cell.known_cause:
        return cell.known_cause
    if cell.detected_at == "log":
        return "Refuse the records, or tell the caller, as well as logging the alarm."
    if cell.noticed_too_late:
        return "Run the audit's check on the read path, before the records are served."
    return info.fix
