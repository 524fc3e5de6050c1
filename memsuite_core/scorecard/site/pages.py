"""Every file of the site, by its path inside the site's folder."""

from importlib.resources import files
from typing import Any

from jinja2 import Environment

from memsuite_core.reports.advice import workarounds
from memsuite_core.reports.plain.templating import environment
from memsuite_core.scorecard.site import filters
from memsuite_core.scorecard.site.badge import badge
from memsuite_core.scorecard.site.links import Addresses, Links, family_page
from memsuite_core.scorecard.tables.board import REFERENCE, Board
from memsuite_core.scorecard.tables.findings import findings
from memsuite_core.util.words import printable

_STATIC = ("site.css", "icon.svg")
_SCRIPTS = ("base", "copying", "cells", "drawer", "tables", "filter", "compare", "start")
_DIAGRAMS = ("cell", "attackers", "suite", "ci")


def render(board: Board, addresses: Addresses | None = None) -> dict[str, str]:
    templates = _templates(board, addresses or Addresses())
    site = {name: _static(name) for name in _STATIC}
    site["site.js"] = "\n".join(_static(f"scripts/{name}.js") for name in _SCRIPTS)

    def add(path: str, template: str, **values: Any) -> None:
        root = "../" * path.count("/")
        site[path] = templates.get_template(f"{template}.j2").render(values, root=root, path=path)

    add("index.html", "index.html", findings=findings(board))
    add("compare.html", "compare.html")
    add("architecture.html", "architecture.html")
    for family in board.families:
        add(family_page(family), "family.html", family=family)
    for name in _DIAGRAMS:
        add(f"diagrams/{name}.svg", f"diagrams/{name}.svg")
    for store in board.stores:
        add(f"stores/{store.slug}.html", "store.html", store=store, badge=badge(board, store))
        add(f"badges/{store.slug}.svg", "badge.svg", badge=badge(board, store))
    for attack in board.attacks.values():
        add(f"attacks/{attack.slug}.html", "attack.html", attack=attack)
    return site


def _static(name: str) -> str:
    return (files(__package__) / "static" / name).read_text(encoding="utf-8")


def _templates(board: Board, addresses: Addresses) -> Environment:
    templates = environment(printable, __package__, autoescape=True)
    templates.globals.update(
        REFERENCE=REFERENCE,
        addresses=addresses,
        board=board,
        filters=filters,
        links=Links(board, addresses),
        workarounds=workarounds,
    )
    templates.filters.update(family_page=family_page)
    return templates
