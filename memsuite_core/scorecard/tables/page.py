"""docs/scorecard.md: every cell, as Markdown."""

from memsuite_core.scorecard.tables.board import Board
from memsuite_core.scorecard.tables.templating import render_markdown


def render(board: Board) -> str:
    return render_markdown("page.md.j2", board)
