"""jinja2, set up so that a value from the results is text unless a filter says otherwise."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from memsuite_core.reports import advice, assessment, calls, markdown, wording
from memsuite_core.scorecard.tables import marks
from memsuite_core.scorecard.tables.board import FAMILIES, Board
from memsuite_core.scorecard.tables.findings import findings
from memsuite_core.util.words import count


def environment(package: str, as_text: Callable[[str], str], autoescape: bool) -> Environment:
    remembered = cache(as_text)

    def finalize(value: Any) -> Any:
        if isinstance(value, Markup):
            return value
        return "" if value is None else remembered(str(value))

    templates = Environment(
        loader=PackageLoader(package),
        autoescape=autoescape,
        finalize=finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters |= {
        "kind": marks.kind_of,
        "label": marks.label,
        "headline": wording.headline,
        "reading_notes": wording.reading_notes,
        "places_by_status": wording.places_by_status,
        "is_outside_promise": wording.is_outside_promise,
        "guard_advice": advice.guard_advice,
        "remedy": advice.remedy,
        "counted": count,
        "call_lines": calls.call_lines,
        "diff_lines": calls.diff_lines,
    }
    templates.globals.update(
        CHANNELS=marks.CHANNELS,
        FAMILIES=FAMILIES,
        LEVELS=assessment.LEVELS,
        PLACE_STATUSES=wording.PLACE_STATUSES,
    )
    return templates


def render_markdown(template: str, board: Board) -> str:
    templates = environment(__package__, markdown.escape, autoescape=False)
    templates.filters |= {
        "code": lambda text: Markup(markdown.code(text)),
        "block": lambda lines: Markup(markdown.block(lines)),
        "heading_anchor": lambda name: Markup(re.sub(r"[^a-z0-9_-]", "", name.lower())),
    }
    return templates.get_template(template).render(board=board, findings=findings(board))
