"""What to do about a row's faults, as the store's maker or as someone who deploys it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from memsuite_core.reports.faults import is_grave, worst_first
from memsuite_core.results.exit_code import has_unlisted_error
from memsuite_core.results.model import AttackInfo, Cell, Defence, Results, Row
from memsuite_core.util.words import some_of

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


def has_guard(row: Row) -> bool:
    """True if memsuite-guard can close this row's gaps. A guarded row only inherits the key."""
    has_gap = any(cell.verdict == "accepted" for cell in row.cells)
    return has_gap and bool(row.guarded_as) and not row.reference


def is_deployed(row: Row) -> bool:
    """True if whoever ran the check probably uses the store, and cannot change it."""
    return bool(row.provenance and row.provenance.is_published)


def next_steps(results: Results, row: Row) -> list[str]:
    """The steps against the row's faults, worst first, and then those for its target file."""
    faults = worst_first(results, row)
    steps = [known_cause(cell) for cell in faults if cell.known_cause]
    if is_deployed(row):
        steps += _for_a_deployer(results, row, faults)
    else:
        steps += _for_a_maker(results, row, [cell for cell in faults if not cell.known_cause])
    return [*steps, *_for_the_target(row)]


def workarounds(faults: Iterable[tuple[Cell, AttackInfo]]) -> dict[str, list[str]]:
    """What a deployer can do, each with the attacks that it answers."""
    found = defaultdict[str, list[str]](list)
    for cell, info in faults:
        if text := workaround(cell, info):
            found[text].append(cell.attack)
    return found


def workaround(cell: Cell, info: AttackInfo) -> str | None:
    if cell.detected_at == "log":
        return "Watch the store's log for its alarm, and stop the agent when one comes."
    if cell.noticed_too_late:
        return "Call the store's audit before you trust what a read returns."
    return info.workaround


def _for_a_deployer(results: Results, row: Row, faults: Sequence[Cell]) -> Iterator[str]:
    for text, attacks in workarounds((cell, results.info(cell)) for cell in faults).items():
        yield f"Against {some_of(attacks)}: {text}"
    yield from _guard(row)
    if any(map(is_grave, faults)):
        yield (
            f"Only the makers of {row.package} can fix it. Send them this evidence, in private if "
            "it shows a leak or runs code. `memsuite docs disclosure` says how."
        )


def _for_a_maker(results: Results, row: Row, faults: Sequence[Cell]) -> Iterator[str]:
    def fixes(cells: Iterable[Cell]) -> Iterator[str]:
        return (f"To close {cell.attack}: {results.info(cell).fix}" for cell in cells)

    yield from fixes(filter(is_grave, faults))
    if rungs := list(closed_by(results, row).items()):
        defence, attacks = rungs[0]
        yield f"Next defence: {DEFENCES[defence]}."
        yield f"It would close {', '.join(attacks)}. {WORKING_CODE}"
    yield from _guard(row)
    # No one rung stops an edit that may strike any part of the store.
    edits = (c for c in faults if c.verdict == "accepted" and not is_grave(c))
    yield from fixes(cell for cell in edits if not results.info(cell).stopped_by)
    if audit_only := [cell.attack for cell in faults if cell.detected_at == "audit"]:
        yield f"Run the audit's check on each read to close {', '.join(audit_only)}."
    if logged := [cell.attack for cell in faults if cell.detected_at == "log"]:
        yield (
            f"The store logs an alarm, but serves the edit. Refuse it to close {', '.join(logged)}."
        )
    # The front-door attacks share most of their fix, so only the first one's is given.
    yield from fixes([cell for cell in faults if _surfaced_needlessly(cell)][:1])


def _guard(row: Row) -> Iterator[str]:
    if has_guard(row):
        yield (
            "memsuite-guard wraps this store and refuses edited records. `memsuite docs guard` has "
            f"the code, and `memsuite check {row.guarded_as}` measures one guarded configuration."
        )


def _for_the_target(row: Row) -> Iterator[str]:
    if said := next((cell for cell in row.cells if cell.also_said), None):
        yield (
            f"After {said.attack} the store said something new: {said.also_said!r}. Only if that "
            'means "this was changed", match it under `alarms` in the target file.'
        )
    crashed = [cell for cell in row.cells if not cell.channels and has_unlisted_error(cell)]
    raised = {cell.error_type for cell in crashed if cell.error_type}.difference(_NOT_EXCEPTIONS)
    if any(cell.reason_code == "adapter_refused" for cell in crashed):
        yield (
            "A refusal counts only if installed code raised it. If your own code is the store, "
            "install it (`install: [.]`) and name it as `package`, or remove `package`."
        )
    elif raised:
        yield (
            f"A crash is not a defence. Only if the store raises {' or '.join(sorted(raised))} to "
            'say "this was changed", name it under refusals in the target file.'
        )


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
