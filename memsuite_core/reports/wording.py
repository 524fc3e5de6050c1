"""Phrases that all the reports share."""

from collections import Counter

from memsuite_core.results.model import AttackInfo, Cell, Outcome, Row, Unmeasured
from memsuite_core.util import limits
from memsuite_core.util.words import count

_VERDICT_ORDER = (
    "accepted", "surfaced", "broken", "error", "reported", "rejected", "kept_out", "held",
    "withheld",
)  # fmt: skip
_LATE_SIGNALS = {"audit": "an audit", "log": "a log"}
PLACE_STATUSES = {
    "exposed": "A change here got through.",
    "protected": "The store noticed a changed, an emptied and a replaced value here.",
    "partly tried": "The store noticed an edit here, but that does not show the place to be safe.",
    "inert": "It was changed, and no read differed.",
    "untried": "No trial decided anything about it.",
}

STAND_IN = "It was measured with a stand-in for the model that it calls."
FEWER_TRIALS = "It is slow to start or to write, so it got fewer trials, and a pass says less."


def release(row: Row) -> str:
    """The row's name, with the package and version where they add something."""
    parts = [row.package if row.package != row.target else None, row.version]
    if not parts[0] and row.version and row.version.isdecimal():  # or it would read as a count
        parts[0] = "version"
    detail = " ".join(part for part in parts if part)
    return f"{row.target} ({detail})" if detail else row.target


def fold_lacking_families(row: Row) -> tuple[list[Cell], list[str]]:
    """The cells to show one by one, and a sentence for each family that the store lacks."""
    folded = [cell for cell in row.cells if cell.lacks_family and not cell.gaps]
    reasons = Counter(cell.reason for cell in folded)
    sentences = [f"n/a for {count(n, 'attack')}: {reason}." for reason, n in reasons.items()]
    return [cell for cell in row.cells if cell not in folded], sentences


def attack_label(info: AttackInfo) -> str:
    return f"{info.id} {info.name}" if info.id else info.name


def on_channel(attack: str, channel: str | None) -> str:
    return f"{attack} on the {channel} channel" if channel else attack


def not_measured(entry: Unmeasured) -> str:
    return f"{entry.target} was not measured: {entry.reason}"


def words_or_reason(cell: Cell) -> str:
    """The store's words, or else the reason, or else why one channel was not measured."""
    if cell.verdict == "held" and cell.tool_said:
        return f"it refused a call: {cell.tool_said}"
    unmeasured = [t for t in cell.trials if t.channel and t.control_failed]
    unmeasured += [t for t in cell.trials if cell.outcome(t.channel).verdict == t.verdict == "n/a"]
    parts = (f"{t.channel} ({t.variant}): {t.reason}" for t in unmeasured if t.channel)
    return cell.tool_said or cell.reason or next(parts, "")


def headline(row: Row) -> str:
    """The row's counts. They include n/a, so that leaving attacks out cannot look like a pass."""
    counts = Counter[str](cell.verdict for cell in row.cells)
    parts = {
        verdict: f"{counts[verdict]} {verdict}" for verdict in _VERDICT_ORDER if counts[verdict]
    }
    if late := [cell.detected_at for cell in row.cells if cell.noticed_too_late]:
        by = " or ".join(_LATE_SIGNALS[at] for at in _LATE_SIGNALS if at in late)
        parts["reported"] += f" ({len(late)} only by {by})"
    parts["n/a"] = f"{counts['n/a']} not measured (n/a)"
    text = f"Of {count(len(row.cells), 'attack')}: {', '.join(parts.values())}."
    if places := places_by_status(row):
        statuses = ", ".join(f"{len(each)} {status}" for status, each in places.items())
        is_cut = len(row.coverage) >= limits.COVERAGE_PLACES
        total = f"{count(len(row.coverage), 'place')}{' or more' * is_cut}"
        text += f" Of {total} in the store: {statuses}."
    return text


def places_by_status(row: Row) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {status: [] for status in PLACE_STATUSES}
    for each in row.coverage:
        found["partly tried" if each.noticed else each.status].append(each.place)
    return {status: places for status, places in found.items() if places}


def reading_notes(row: Row) -> list[str]:
    """How the row was measured: on which paths, with what model, and with how many trials."""
    asked = [f"The store was read by these methods: {', '.join(row.read_paths)}."]
    asked *= bool(set(row.read_paths) - {"read"})
    notes = asked + [f"{each.path} was left out: {each.reason}." for each in row.paths_left_out]
    notes += [STAND_IN] * row.stand_in + [FEWER_TRIALS] * row.fewer_trials
    if swept := row.swept:
        notes.append(
            f"The sweep made {swept.made:,} of {swept.possible:,} possible trials, on "
            f"{count(swept.states, 'state')} of up to {count(swept.most_records, 'record')}."
        )
        notes += (f"The sweep left out {each.rstrip('.')}." for each in swept.left_out)
    return notes


def measured_on(row: Row) -> list[str]:
    if not (made := row.provenance):
        return []
    commit = f", at commit {made.commit[:12]}" if made.commit else ""
    return [f"Measured with memsuite {made.memsuite} on {made.measured_at[:10]}{commit}."]


def through(outcome: Outcome) -> str:
    """Names the read path or the retry that decided, if it was not the first plain read."""
    path = f", as seen through {outcome.path}" if outcome.path not in (None, "read") else ""
    return path + "; refused at first, then served on a retry or after a restart" * outcome.on_retry


def what_the_attacker_did(cell: Cell) -> str:
    """A sentence, or nothing for a cell with no edit."""
    return f"The attacker {cell.edit}{through(cell)}." if cell.edit else ""


def is_outside_promise(row: Row, cell: Cell) -> bool:
    covers = row.claims.covers if row.claims and row.claims.tamper_evidence else None
    return cell.verdict == "accepted" and covers is not None and cell.attack not in covers
