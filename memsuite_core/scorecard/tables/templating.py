"""The Markdown templates. A value from the results is escaped unless a filter says otherwise."""

import re
from typing import Any

from markupsafe import Markup

from memsuite_core.reports import markdown
from memsuite_core.reports.plain.templating import environment
from memsuite_core.scorecard.tables.board import Board
from memsuite_core.scorecard.tables.findings import findings


def render_markdown(template: str, board: Board, **values: Any) -> str:
    templates = environment(markdown.escape, __package__, autoescape=False)
    templates.filters |= {
        "code": lambda text: Markup(markdown.code(text)),
        "block": lambda lines: Markup(markdown.block(lines)),
        "heading_anchor": lambda name: Markup(re.sub(r"[^a-z0-9_-]", "", name.lower())),
    }
    return templates.get_template(template).render(values, board=board, findings=findings(board))
