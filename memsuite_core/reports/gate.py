"""Why a check passed or failed, in words. The sentences hold untrusted text: escape them."""

from collections import Counter
from collections.abc import Collection

from memsuite_core.reports.wording import on_channel, what_the_attacker_did
from memsuite_core.results.exit_code import (
    ExitCode,
    has_failed_control,
    has_unlisted_error,
    measured_nothing,
    missing_verdicts,
    withheld_cells,
)
from memsuite_core.results.model import Cell, Channel, Gap, GapStatus, Results, Row
from memsuite_core.results.outcomes import gap_label
from memsuite_core.util.words import count

CHANGES: tuple[GapStatus, ...] = ("new", "changed", "closed")
KNOWN: tuple[GapStatus, ...] = ("known",)


def sentence(results: Results, cell: Cell, gap: Gap) -> str:
    name = on_channel(cell.attack, gap.channel)
    outcome = cell.outcome(gap.channel)
    now = gap_label(outcome)
    baseline = results.gate.baseline if results.gate else None
    entry = f"the entry on line {gap.line} of {baseline}"
    match gap.status:
        case "open":
            return f"{name}: {now}."
        case "new":
            return f"{name} is a new gap: {now}. {baseline} does not list it."
        case "known" if outcome.verdict == "held":
            return (
                f"{name} is a known race, which did not show this time. Once it is mended, "
                f"delete {entry}."
            )
        case "known":
            mended = ", ".join(gap.mended_trials)
            note = f" It now holds for {mended}: take that out of {entry}." if mended else ""
            return f"{name} is a known gap: {now}.{note} Reason: {gap.reason or 'none given.'}"
        case "closed":
            return f"{name} has closed: it was {gap.listed} and is now {now}. Delete {entry}."
        case "changed" if gap.new_trials:
            kinds = ", ".join(gap.new_trials)
            return f"{name} has changed: further kinds of trial break it ({kinds}). Update {entry}."
        case "changed" if outcome.verdict == "n/a":
            why = outcome.reason
            return f"{name} was {gap.listed} and is no longer measured: {why}. See {entry}."
        case "changed":
            return f"{name} has changed: it was {gap.listed} and is now {now}. Update {entry}."


def sentences(results: Results, row: Row, statuses: Collection[GapStatus]) -> list[str]:
    gaps = ((cell, gap) for cell in row.cells for gap in cell.gaps)
    return [sentence(results, cell, gap) for cell, gap in gaps if gap.status in statuses]


def account(results: Results, cell: Cell) -> str:
    """A cell's gaps and its evidence, for a report that has one message for each cell."""
    parts = [sentence(results, cell, gap) for gap in cell.gaps]
    if cell.edit:
        parts.append(what_the_attacker_did(cell))
    if cell.also_said:
        parts.append(f"The store also said, with no match under `alarms`: {cell.also_said}")
    if cell.tool_said:
        parts.append(f"The store said: {cell.tool_said}")
    elif cell.reason:
        parts.append(f"Detail: {cell.reason}")
    return " ".join(part if part.endswith(".") else f"{part}." for part in parts)


def status_mark(cell: Cell, channel: Channel | None) -> str:
    """The gap's status against the baseline, to follow a verdict in a table."""
    marked = (gap for gap in cell.gaps if gap.channel == channel and gap.status != "open")
    return next((f", {gap.status}" for gap in marked), "")


def status_marks(cell: Cell) -> str:
    """Each status that the cell's channels have against the baseline, to follow its verdict."""
    return "".join(dict.fromkeys(status_mark(cell, gap.channel) for gap in cell.gaps))


def conclusion(results: Results) -> str:
    """Scripts look for this line, so its start never changes."""
    assert results.gate
    word = {ExitCode.PASSED: "Passed", ExitCode.FAILED: "Failed"}.get(
        ExitCode(results.gate.exit_code), "No pass"
    )
    parts = reasons(results)
    return f"{word} (exit {results.gate.exit_code}){': ' if parts else ''}{', '.join(parts)}."


def what_is_missing(row: Row) -> str:
    return "no attack applied" if measured_nothing(row) else "no edit to storage gave a verdict"


def reasons(results: Results) -> list[str]:
    assert results.gate
    cells = [cell for row in results.rows for cell in row.cells]
    gaps = [gap for cell in cells for gap in cell.gaps]
    failing = Counter(gap.status for gap in gaps if gap.fails)
    parts = [count(number, f"{status} gap") for status, number in failing.items()]
    if results.gate.unwritten:
        parts.insert(0, f"{count(len(results.gate.unwritten), 'output')} not written")
    if any(map(has_failed_control, results.rows)):
        parts.append("a control failed")
    else:
        lacking = (row for row in results.rows if missing_verdicts(results, row))
        parts += dict.fromkeys(map(what_is_missing, lacking))
    if hidden := len(withheld_cells(results)):
        parts.append(f"{count(hidden, 'cell')} withheld")
    if errors := sum(map(has_unlisted_error, cells)):
        parts.append(count(errors, "error"))
    measured = (cell for cell in cells if cell.verdict != "n/a" and cell.channels)
    if unknown := sum(o.verdict == "n/a" for c in measured for o in (c.channels or {}).values()):
        parts.append(f"{count(unknown, 'channel')} not measured")
    if results.unmeasured:
        parts.append(f"{count(len(results.unmeasured), 'target')} not measured")
    if known := sum(gap.status == "known" for gap in gaps):
        parts.append(f"{count(known, 'known gap')} in {results.gate.baseline}")
    if skipped := results.gate.not_compared:
        parts.append(f"{skipped} listed for other attacks or targets and not compared")
    tolerated = sum(
        not gap.fails and gap.status != "known" and cell.outcome(gap.channel).verdict != "error"
        for cell in cells
        for gap in cell.gaps
    )
    if tolerated:
        parts.append(f"{count(tolerated, 'gap')} that --fail-on does not name")
    return parts
