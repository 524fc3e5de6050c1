"""What changed between two results files, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memsuite_core.reports.markdown import escape
from memsuite_core.reports.releases import answer, cell_changes, version_order
from memsuite_core.reports.wording import headline
from memsuite_core.results.model import Results, Row, Unmeasured
from memsuite_core.util.words import count, printable

NO_CHANGE = "No cell changed."


@dataclass(frozen=True)
class Difference:
    subject: str
    details: tuple[str, ...]


def changes(old: Results, new: Results) -> list[Difference]:
    found = []
    compared = []
    for row in new.rows:
        before = _predecessor(row, [each for each in old.rows if each.target == row.target])
        compared.append(before)
        if before is None:
            found.append(Difference(release_name(row), (f"a new row. {headline(row)}",)))
        elif details := tuple(_row_changes(before, row)):
            onward = "" if before.version == row.version else f" to {row.version}"
            found.append(Difference(release_name(before) + onward, details))
    gone = [row for row in old.rows if not any(row is each for each in compared)]
    found += [Difference(release_name(row), ("its row is gone",)) for row in gone]
    failed_before = set(map(release_name, old.unmeasured))
    return found + [
        Difference(release_name(each), (f"not measured: {each.reason}",))
        for each in new.unmeasured
        if release_name(each) not in failed_before
    ]


def as_text(found: Sequence[Difference]) -> str:
    lines = []
    for change in found:
        lines += [printable(change.subject), *(f"  {printable(d)}" for d in change.details)]
    return "\n".join(lines or [NO_CHANGE]) + "\n"


def as_markdown(found: Sequence[Difference], title: str = "What changed") -> str:
    lines = [f"## {title}", ""]
    for change in found:
        lines += [f"### {escape(change.subject)}", ""]
        lines += [*(f"- {escape(detail)}" for detail in change.details), ""]
    return "\n".join(lines if found else [*lines, NO_CHANGE, ""])


def release_name(entry: Row | Unmeasured) -> str:
    return f"{entry.target} {entry.version}" if entry.version else entry.target


def _predecessor(row: Row, candidates: Sequence[Row]) -> Row | None:
    """The old row of the same release, or else of the release that this one replaces."""
    for each in candidates:
        if each.version == row.version:
            return each
    if row.release == "history":
        return None
    same_role = [each for each in candidates if each.release == row.release]
    return max(same_role or candidates, key=lambda r: version_order(r.version), default=None)


def _row_changes(old: Row, new: Row) -> Iterator[str]:
    if new.stale and not old.stale:
        yield f"now stale: {new.stale}"
    if old.stale and not new.stale:
        yield "no longer stale"
    if old.version == new.version and old.release and new.release not in (None, old.release):
        yield f"was the {old.release} release, now {new.release}"
    before, after = ({cell.attack: cell for cell in row.cells} for row in (old, new))
    cells = [
        line
        for attack in after | before
        for line in cell_changes(attack, before.get(attack), after.get(attack))
    ]
    yield from cells
    if old.version != new.version and not cells:
        yield "every cell gives the same answer"
    reworded = [
        attack
        for attack, cell in after.items()
        if attack in before
        and answer(cell) == answer(before[attack])
        and (cell.tool_said, cell.reason) != (before[attack].tool_said, before[attack].reason)
    ]
    if reworded:
        yield f"{count(len(reworded), 'cell')} worded differently: {', '.join(reworded)}"
