"""The README's generated blocks: the findings with their table, and one store's row."""

import re
from collections.abc import Iterator
from textwrap import wrap

from memsuite_core.reports.wording import headline, release
from memsuite_core.results.outcomes import verdict_label
from memsuite_core.scorecard.tables.board import Board
from memsuite_core.scorecard.tables.templating import render_markdown
from memsuite_core.util.words import printable, shortened

_MARKER = re.compile(r"<!-- *(scorecard|example):(start|end)(?: +([\w.-]+))? *-->")
_EMPTY_SCORECARD = "<!-- scorecard:start -->\n<!-- scorecard:end -->\n"
_EXAMPLE_WIDTH = 96


class MarkerError(Exception):
    def __init__(self, marker: re.Match[str], problem: str) -> None:
        super().__init__(f"{marker[0]} {problem}")
        self.line = marker.string.count("\n", 0, marker.start()) + 1


def render(board: Board, readme: str) -> str:
    """The README with its blocks filled. One with no scorecard block gains it at the end."""
    newline = "\r\n" if "\r\n" in readme else "\n"
    if not any(start[1] == "scorecard" for start, _ in list(_blocks(readme))):
        readme += ("\n" * bool(readme) + _EMPTY_SCORECARD).replace("\n", newline)
    for start, end in reversed(list(_blocks(readme))):
        is_example = start[1] == "example"
        block = _example(board, start[3]) if is_example else render_markdown("readme.md.j2", board)
        filling = f"\n\n{block.strip()}\n\n".replace("\n", newline)
        readme = readme[: start.end()] + filling + readme[end.start() :]
    return readme


def _blocks(readme: str) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    markers = _MARKER.finditer(readme)
    for start in markers:
        name, end = start[1], next(markers, None)
        if start[2] != "start":
            raise MarkerError(start, f"has no start. Put <!-- {name}:start --> before it.")
        if not end or end.group(1, 2) != (name, "end"):
            raise MarkerError(start, f"has no end. Put <!-- {name}:end --> after it.")
        if name == "example" and not start[3]:
            raise MarkerError(start, "names no target. Write <!-- example:start TARGET -->.")
        yield start, end


def _example(board: Board, target: str) -> str:
    store = next((store for store in board.stores if store.name == target), None)
    cells = store.current.cells if store else {}
    shown = {a.label: cells[a.info.name] for a in board.columns("at_rest") if a.info.name in cells}
    if not store or not shown:
        return f"The scorecard has no at-rest row for `{target}`."
    row = store.current.row.model_copy(update={"cells": tuple(shown.values())})
    left = max(map(len, shown))
    middle = max(len(verdict_label(cell)) for cell in row.cells)
    lines = [printable(release(row)), *wrap(printable(headline(row)), _EXAMPLE_WIDTH), ""]
    for name, cell in shown.items():
        detail = printable(cell.tool_said or cell.reason or cell.edit or "")
        line = f"  {printable(name):{left}}  {verdict_label(cell):{middle}}  {detail}".rstrip()
        lines.append(shortened(line, _EXAMPLE_WIDTH))
    # A store's words must neither close the fence nor pass for a marker.
    text = "\n".join(lines).replace("```", "'''").replace("<!--", "< !--")
    return f"```text\n{text}\n```"
