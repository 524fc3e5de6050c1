"""Results for a terminal."""

from collections.abc import Iterator

from memsuite_core.reports.wording import attack_label, headline, printable, release, verdict_label
from memsuite_core.results.model import Cell, Outcome, Results, Row

_COLOURS = {
    "accepted": 31,
    "surfaced": 31,
    "error": 35,
    "reported": 33,
    "rejected": 32,
    "kept_out": 32,
}
_VERDICT_WIDTH = len("reported at audit")


def render(results: Results, colour: bool = False) -> str:
    blocks = ["\n".join(_row(results, row, colour)) for row in results.rows]
    if len(results.rows) > 1:
        blocks.append(
            "\n".join(f"{_title(row)}: {printable(headline(row))}" for row in results.rows)
        )
    return "\n\n".join(blocks) + "\n"


def _title(row: Row) -> str:
    return printable(release(row))


def _row(results: Results, row: Row, colour: bool) -> Iterator[str]:
    yield _title(row)
    yield printable(headline(row))
    failed = [control.reason for control in row.controls if not control.passed]
    yield from (f"! {printable(reason or '')}" for reason in failed)
    yield ""
    labels = [attack_label(cell, results.attack(cell.attack)) for cell in row.cells]
    width = max(map(len, labels), default=0)
    for label, cell in zip(labels, row.cells, strict=True):
        detail = "a control failed" if cell.reason in failed else _detail(cell)
        yield f"  {label:{width}}  {_verdict(cell, colour)}  {printable(detail)}".rstrip()
        for channel, outcome in (cell.channels or {}).items():
            yield f"    {channel:{max(width - 2, 15)}}  {_verdict(outcome, colour)}".rstrip()
        if cell.reproduce:
            yield _paint(f"  {'':{width}}  $ {printable(cell.reproduce)}", 2, colour)


def _detail(cell: Cell) -> str:
    return cell.tool_said or cell.reason or cell.edit or ""


def _verdict(outcome: Outcome, colour: bool) -> str:
    return _paint(
        f"{verdict_label(outcome):{_VERDICT_WIDTH}}", _COLOURS.get(outcome.verdict), colour
    )


def _paint(text: str, code: int | None, colour: bool) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if colour and code else text
