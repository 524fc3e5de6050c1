"""Every file of the site, by its path inside the site's folder."""

import re
from importlib.resources import files
from typing import Any

from markupsafe import Markup, escape

from memsuite_core.reports.scorecard.board import Board
from memsuite_core.reports.scorecard.findings import findings
from memsuite_core.reports.scorecard.templating import environment
from memsuite_core.reports.site import evidence
from memsuite_core.reports.site.badge import badge
from memsuite_core.words import printable

_STATIC = ("site.css", "site.js", "icon.svg")
_DIAGRAMS = ("cell", "attackers", "suite", "ci")


def render(board: Board) -> dict[str, str]:
    templates = environment(__package__, printable, autoescape=True)
    templates.globals.update(board=board, evidence=evidence)
    templates.filters.update(legend=board.legend, with_code=_with_code)
    static = files(__package__) / "static"
    site = {name: (static / name).read_text(encoding="utf-8") for name in _STATIC}

    def add(path: str, template: str, **values: Any) -> None:
        root = "../" * path.count("/")
        site[path] = templates.get_template(f"{template}.j2").render(values, root=root, path=path)

    add("index.html", "index.html", findings=findings(board))
    add("architecture.html", "architecture.html")
    for name in _DIAGRAMS:
        add(f"diagrams/{name}.svg", f"diagrams/{name}.svg")
    for store in board.stores:
        add(f"stores/{store.slug}.html", "store.html", store=store, badge=badge(store))
        add(f"badges/{store.slug}.svg", "badge.svg", badge=badge(store))
    for attack in board.attacks.values():
        add(f"attacks/{attack.slug}.html", "attack.html", attack=attack)
    return site


def _with_code(text: str) -> Markup:
    """An attack's description, with its `code` set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(printable(text)))))
