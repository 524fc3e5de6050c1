"""Merges results files. A later row replaces an earlier one of the same release."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from memsuite_core.families.ladder import with_levels
from memsuite_core.install.requirements import LATEST
from memsuite_core.reports.releases import is_older, same_answer, version_order
from memsuite_core.results.exit_code import has_failed_control
from memsuite_core.results.model import AttackInfo, Results, Row, Unmeasured

Entry = TypeVar("Entry", Row, Unmeasured)

_ROW_ORDER = ("pinned", "newest", None, "history")


def merge(earlier: Results, later: Results, *, sought_newest: bool = False) -> Results:
    """With `sought_newest`, a target for which `later` has no newest row has no such release."""
    return merge_all([later], earlier, sought_newest=sought_newest)


def merge_all(
    parts: Iterable[Results], first: Results | None = None, *, sought_newest: bool = False
) -> Results:
    """Merges the parts in order. Each takes time in proportion to its own size."""
    first = first or Results(rows=())
    releases: defaultdict[str, dict[str | None, Row]] = defaultdict(dict)
    for row in first.rows:
        releases[row.target][row.version] = row
    unmeasured, attacks = _by_target(first.unmeasured), first.attacks
    for part in parts:
        new_rows, new_failures = _by_target(part.rows), _by_target(part.unmeasured)
        for target in {*new_rows, *new_failures}:
            fresh, failures, known = new_rows[target], new_failures[target], releases[target]
            for row in fresh:
                known[row.version] = (
                    _joined(known[row.version], row) if row.version in known else row
                )
            if failures or any(row.release in ("pinned", "newest") for row in fresh):
                left = _still_current(known.values(), fresh, failures, sought_newest)
                releases[target] = {row.version: row for row in left}
                failures = [f for f in failures if not any(_explains(f, row) for row in left)]
            unmeasured[target] = failures
        attacks = _both(part.attacks, attacks)
    rows = [row for target in sorted(releases) for row in _in_order(releases[target].values())]
    return Results(
        rows=tuple(rows),
        unmeasured=tuple(each for target in sorted(unmeasured) for each in unmeasured[target]),
        attacks=described_attacks(rows, attacks),
    )


def described_attacks(
    rows: Iterable[Row], preferred: Sequence[AttackInfo], others: Sequence[AttackInfo] = ()
) -> tuple[AttackInfo, ...]:
    """The descriptions of the attacks that `rows` hold, in the order of the fuller list."""
    used = {cell.attack for row in rows for cell in row.cells}
    return tuple(info for info in _both(preferred, others) if info.name in used)


def _both(preferred: Sequence[AttackInfo], others: Sequence[AttackInfo]) -> tuple[AttackInfo, ...]:
    infos = {info.name: info for info in (*others, *preferred)}
    lists = sorted((preferred, others), key=len, reverse=True)
    names = dict.fromkeys(info.name for each in lists for info in each)
    return tuple(infos[name] for name in names)


def _still_current(
    rows: Iterable[Row], fresh: Sequence[Row], failures: Sequence[Unmeasured], sought_newest: bool
) -> list[Row]:
    measured = {row.version for row in fresh}
    kept: list[Row] = []
    past: list[Row] = []
    for row in rows:
        failure = next((each for each in failures if _concerns(each, row, bool(fresh))), None)
        if row.version in measured:
            kept.append(row)
        elif _is_overtaken(row, fresh, sought_newest and not failure):
            past.append(row.model_copy(update={"release": "history", "stale": None}))
        elif failure:
            kept.append(row.model_copy(update={"stale": failure.reason}))
        elif row.release == "history" and any(each.release == "pinned" for each in fresh):
            past.append(row)
        else:
            kept.append(row)
    return _with_history(kept, past)


def _joined(old: Row, new: Row) -> Row:
    """A scorecard's row replaces the old one. A check's row replaces only the cells it has."""
    if new.release:
        return new
    provenance = None if old.release else new.provenance
    joined = new.model_copy(update={"release": old.release, "provenance": provenance})
    # A check shows everything, and must not publish what the scorecard keeps back.
    kept_back = [cell for cell in old.cells if old.release and cell.verdict == "withheld"]
    cells = {cell.attack: cell for cell in (*old.cells, *new.cells, *kept_back)}
    if len(cells) == len(new.cells) and not kept_back:
        return joined
    # The cells that remain still rest on the earlier controls.
    controls = {control.name: control for control in (*old.controls, *new.controls)}
    controls |= {control.name: control for control in old.controls if not control.passed}
    whole = joined.model_copy(
        update={
            "cells": tuple(cells.values()),
            "controls": tuple(controls.values()),
            "unassigned_fields": new.unassigned_fields or old.unassigned_fields,
            "read_paths": new.read_paths or old.read_paths,
            "paths_left_out": new.paths_left_out if new.read_paths else old.paths_left_out,
            "coverage": old.coverage if kept_back else new.coverage or old.coverage,
            "swept": old.swept if kept_back else new.swept or old.swept,
            "layout": new.layout or old.layout,
            "model": new.model or old.model,
            "stand_in": new.stand_in or old.stand_in,
            "fewer_trials": new.fewer_trials or old.fewer_trials,
            "stale": new.stale or old.stale,
            "provenance": provenance if _undated(old) == _undated(new) else None,
        }
    )
    return with_levels(whole)


def _undated(row: Row) -> object:
    """The provenance without its date. Cells of two runs share one only if this is equal."""
    return row.provenance and row.provenance.model_dump(exclude={"measured_at"})


def _concerns(failure: Unmeasured, row: Row, others_were_measured: bool) -> bool:
    if failure.version == LATEST:
        return row.release == "newest"
    if failure.version:
        return row.version == failure.version
    return row.release in ("pinned", None) or (row.release == "newest" and not others_were_measured)


def _explains(failure: Unmeasured, row: Row) -> bool:
    return row.stale == failure.reason and _concerns(failure, row, others_were_measured=True)


def _is_overtaken(row: Row, fresh: Sequence[Row], no_newer_release: bool) -> bool:
    if row.release not in ("pinned", "newest"):
        return False
    return any(
        each.release == row.release
        or (each.release == "pinned" and (no_newer_release or is_older(row.version, each.version)))
        for each in fresh
    )


def _with_history(kept: Sequence[Row], past: Sequence[Row]) -> list[Row]:
    """Keeps a past release only if its answers differ from those of both its neighbours."""
    rows = list(kept)
    for row in sorted(past, key=lambda each: version_order(each.version), reverse=True):
        rows.sort(key=lambda each: version_order(each.version))
        older = [each for each in rows if is_older(each.version, row.version)]
        newer = rows[len(older) :]
        # With nothing newer, the release was withdrawn. With a failed control, it gave no answer.
        if not newer or has_failed_control(row):
            continue
        if not any(same_answer(row, neighbour) for neighbour in [newer[0], *older[-1:]]):
            rows.append(row)
    return rows


def _in_order(rows: Iterable[Row]) -> list[Row]:
    newest_first = sorted(rows, key=lambda row: version_order(row.version), reverse=True)
    return sorted(newest_first, key=lambda row: _ROW_ORDER.index(row.release))


def _by_target(entries: Iterable[Entry]) -> defaultdict[str, list[Entry]]:
    grouped = defaultdict(list)
    for entry in entries:
        grouped[entry.target].append(entry)
    return grouped
