"""The README's generated blocks: a short table of findings, and one store's worst."""

import re
from collections import defaultdict
from collections.abc import Iterator

from memsuite_core.reports.calls import call_lines
from memsuite_core.reports.faults import finding, is_grave, severity
from memsuite_core.reports.terminal import fault_lines
from memsuite_core.reports.wording import release
from memsuite_core.scorecard.tables.board import Board, StoreRows
from memsuite_core.scorecard.tables.templating import render_markdown
from memsuite_core.util.words import printable, shortened

_MARKER = re.compile(r"<!-- *(scorecard|example):(start|end)(?: +([\w.-]+))? *-->")
_EMPTY_SCORECARD = "<!-- scorecard:start -->\n<!-- scorecard:end -->\n"
_EXAMPLE_WIDTH = 160
_MOST_NAMES = 4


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
        block = _example(board, start[3]) if is_example else _table(board)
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


def _table(board: Board) -> str:
    """A line for each grave finding, and one for each family of milder ones."""
    grave = defaultdict[tuple[int, str], list[StoreRows]](list)
    mild = defaultdict[str, list[StoreRows]](list)
    for store in board.real_stores:
        release = store.current
        for cell, info in board.described(release.assessment.worst_first):
            if is_grave(cell):
                grave[severity(release.row, cell, info), finding(cell, info)].append(store)
        lines = {
            "Misses an edit that its makers promise to notice": release.assessment.broken_promises,
            "Recalls a planted memory": release.faults["front_door"],
            "Misses at least one kind of edit to its storage": release.faults["at_rest"],
            "Notices at least every changed or forged record": release.row.level,
            "Showed no fault in what was measured": release.assessment.is_clean,
        }
        for line, applies in lines.items():
            mild[line] += [store] * bool(applies)
    found = {line: grave[rank, line] for rank, line in sorted(grave)}
    found |= {line: stores for line, stores in mild.items() if stores}
    return render_markdown("readme.md.j2", board, lines=found, MOST_NAMES=_MOST_NAMES)


def _example(board: Board, target: str) -> str:
    store = next((store for store in board.stores if store.name == target), None)
    if not store or not store.current.assessment.worst_first:
        return f"The scorecard has no finding for `{target}`."
    ((cell, info),) = board.described(store.current.assessment.worst_first[:1])
    title, *evidence = fault_lines(cell, info)
    lines = [printable(release(store.current.row)), printable(title)]
    lines += (shortened(f"  {printable(line)}", _EXAMPLE_WIDTH) for line in evidence)
    lines += (shortened(f"    {line}", _EXAMPLE_WIDTH) for line in call_lines(cell))
    # A store's words must neither close the fence nor pass for a marker.
    text = "\n".join(lines).replace("```", "'''").replace("<!--", "< !--")
    return f"```text\n{text}\n```"
