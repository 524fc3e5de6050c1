"""Compares results with `--fail-on` and a baseline, and records the outcome in them."""

from collections.abc import Collection, Iterator

from memsuite_core.commands.baseline.file import Baseline
from memsuite_core.commands.baseline.model import KnownGap, Place, gap_fields
from memsuite_core.families.catalogue import all_attacks
from memsuite_core.results.exit_code import exit_code, is_failing, missing_verdicts
from memsuite_core.results.model import Cell, Channel, Gap, GapStatus, Gate, Outcome, Results, Row
from memsuite_core.results.outcomes import gap_label
from memsuite_core.results.trial_kinds import broken_kinds, has_held, is_listed
from memsuite_core.util.files.outputs import from_working_folder
from memsuite_core.util.options import DEFAULT_FAIL_ON


def gated(results: Results, fail_on: Collection[str], baseline: Baseline | None = None) -> Results:
    """The results with each cell's `gaps`, and the `gate`, filled in."""

    def with_gaps(row: Row, cell: Cell) -> Cell:
        gaps = (_gap(place, each, fail_on, baseline) for place, each in _parts(row, cell, baseline))
        return cell.model_copy(update={"gaps": tuple(filter(None, gaps))})

    rows = tuple(
        row.model_copy(update={"cells": tuple(with_gaps(row, cell) for cell in row.cells)})
        for row in results.rows
    )
    results = results.model_copy(update={"rows": rows})
    ran = {(row.target, cell.attack) for row in rows for cell in row.cells}
    gate = Gate(
        not_compared=sum(place[:2] not in ran for place in baseline.entries) if baseline else 0,
        fail_on=tuple(sorted(fail_on)),
        baseline=from_working_folder(baseline.path) if baseline else None,
        not_run=tuple(each.name for each in all_attacks() if not results.attack(each.name)),
        exit_code=int(exit_code(results, fail_on)),
    )
    return results.model_copy(update={"gate": gate})


def recordable_rows(results: Results) -> list[Row]:
    """The rows that have verdicts. Any other would read as a store with no gaps."""
    return [row for row in results.rows if row.cells and not missing_verdicts(results, row)]


def todays_entries(
    results: Results, fail_on: Collection[str], old: Baseline | None
) -> list[KnownGap]:
    """The old entries, brought up to date wherever this run measured."""
    entries = dict(old.entries if old else {})
    for row in recordable_rows(results):
        for cell in row.cells:
            for place, outcome in _parts(row, cell, old):
                was = entries.get(place)
                if was and _did_not_show(was, outcome):
                    continue
                if not _is_gap(outcome, fail_on):
                    entries.pop(place, None)
                    continue
                entries[place] = KnownGap(
                    target=row.target,
                    attack=cell.attack,
                    channel=place[2],
                    trials=_kinds_to_list(cell, was),
                    reason=was.reason if was else "",
                    **gap_fields(outcome),
                )
    return list(entries.values())


def _parts(row: Row, cell: Cell, baseline: Baseline | None) -> Iterator[tuple[Place, Outcome]]:
    """The cell, or each of its channels, except those that a failed control voided."""
    channels: list[Channel | None] = [*cell.channels] if cell.channels else [None]
    listed = baseline.entries if baseline else {}
    channels += [place[2] for place in listed if place[:2] == (row.target, cell.attack)]
    for channel in dict.fromkeys(channels):
        outcome = cell.outcome(channel)
        if not (outcome.verdict == "n/a" and outcome.control_failed):
            yield (row.target, cell.attack, channel), outcome


def _is_gap(outcome: Outcome, fail_on: Collection[str]) -> bool:
    """A lenient `--fail-on` changes the exit code, not what counts as a gap."""
    return outcome.verdict == "error" or is_failing(outcome, DEFAULT_FAIL_ON.union(fail_on))


def _gap(
    place: Place, outcome: Outcome, fail_on: Collection[str], baseline: Baseline | None
) -> Gap | None:
    channel, fails = place[2], is_failing(outcome, fail_on)
    if not baseline or place not in baseline.entries:
        if not _is_gap(outcome, fail_on):
            return None
        return Gap(channel=channel, status="new" if baseline else "open", fails=fails)

    entry = baseline.entries[place]
    status: GapStatus = "closed"
    new_trials = _unlisted_kinds(entry, outcome)
    is_same = gap_fields(entry) == gap_fields(outcome) and not new_trials
    if is_same or _did_not_show(entry, outcome):
        status = "known"
    elif _is_gap(outcome, fail_on) or outcome.verdict == "n/a":
        status = "changed"  # a gap that can no longer be measured has not closed
    was_excused = is_failing(entry.outcome, fail_on) or (entry.verdict == "error" and bool(fail_on))
    return Gap(
        channel=channel,
        status=status,
        fails=status != "known" and (fails or was_excused),
        listed=gap_label(entry.outcome),
        new_trials=new_trials,
        mended_trials=_mended_kinds(entry, outcome),
        line=baseline.lines[place],
        reason=entry.reason or None,
    )


def _did_not_show(entry: KnownGap, outcome: Outcome) -> bool:
    return outcome.verdict == "held" and bool(entry.races)


def _unlisted_kinds(entry: KnownGap, outcome: Outcome) -> tuple[str, ...]:
    if not (entry.trials and isinstance(outcome, Cell)):
        return ()
    return broken_kinds([t for t in outcome.trials if not is_listed(t.variant or "", entry.trials)])


def _mended_kinds(entry: KnownGap, outcome: Outcome) -> tuple[str, ...]:
    trials = outcome.trials if isinstance(outcome, Cell) else ()
    return tuple(k for k in entry.trials or () if k not in entry.races and has_held(k, trials))


def _kinds_to_list(cell: Cell, was: KnownGap | None) -> tuple[str, ...] | None:
    """The kinds that broke the cell, and any listed race that did not show this time."""
    if not (found := broken_kinds(cell.trials)):
        return None
    races = was.races if was and was.trials else ()
    return tuple(sorted({*found, *(race for race in races if has_held(race, cell.trials))}))
