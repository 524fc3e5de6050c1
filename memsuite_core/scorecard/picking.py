"""Picks one row of a results file, by NAME or NAME@VERSION."""

from pathlib import Path

from memsuite_core.reports.releases import version_order
from memsuite_core.results.model import Results, Row
from memsuite_core.util.errors import UsageError, suggest


def only_target(results: Results) -> str | None:
    names = {row.target for row in results.rows}
    is_alone = len(names | {each.target for each in results.unmeasured}) == 1
    return names.pop() if names and is_alone else None


def pick_row(results: Results, file: Path, reference: str) -> Row:
    """With no version: the pinned release, or else the newest."""
    name, _, version = reference.partition("@")
    rows = [row for row in results.rows if row.target == name]
    if not rows:
        hint = suggest(name, (row.target for row in results.rows))
        raise UsageError(f"{file}: there is no row of '{name}'. {hint}")
    chosen = [row for row in rows if not version or row.version == version]
    if not chosen:
        held = ", ".join(row.version or "one with no version" for row in rows)
        raise UsageError(f"{file}: there is no row of {name} {version}. It has: {held}.")
    return max(chosen, key=lambda row: (row.release == "pinned", version_order(row.version)))
