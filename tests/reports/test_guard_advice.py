"""A red row of a store that has a guard says so, and the guarded rows stay out of the counts."""

import pytest

from memsuite_core.reports.advice import next_steps
from memsuite_core.scorecard.site import pages
from memsuite_core.scorecard.tables.board import Board
from memsuite_core.scorecard.tables.findings import findings
from tests.support import scorecards as s
from tests.support.command import memsuite

HAS_A_GUARD = {"guarded_as": "notes-guarded"}
ROWS = (
    s.row("notes", about=HAS_A_GUARD, tamper=s.SERVED),
    s.row("notes-guarded", promises=True, about={"reference": True}, tamper=s.REJECTED),
    s.row("other", tamper=s.SERVED),
)


@pytest.mark.parametrize(
    ("about", "cell", "is_named"),
    [
        (HAS_A_GUARD, s.SERVED, True),
        (HAS_A_GUARD, s.REJECTED, False),
        (None, s.SERVED, False),
        (HAS_A_GUARD | {"reference": True}, s.SERVED, False),
    ],
)
def test_the_next_steps_name_the_guard_only_for_a_red_row_that_has_one(about, cell, is_named):
    results = s.model(s.row("notes", about=about, tamper=cell))
    steps = " ".join(next_steps(results, results.rows[0]))

    assert ("memsuite-guard" in steps and "notes-guarded" in steps) == is_named


def test_the_site_and_the_page_lead_from_the_red_row_to_the_guarded_one(tmp_path):
    site = pages.render(Board(s.model(*ROWS)))
    memsuite("render", cwd=s.project(tmp_path, s.results(*ROWS)))
    page = (tmp_path / "docs/scorecard.md").read_text()

    assert '<a href="notes-guarded.html">' in site["stores/notes.html"].partition('id="guard"')[2]
    assert "memsuite-guard wraps" not in site["stores/other.html"]
    assert page.count("[memsuite-guard](guard.md)") == 1 and "(#notes-guarded)." in page


def test_a_guarded_row_is_in_no_count():
    board = Board(s.model(*ROWS))

    assert findings(board).headline.startswith("Of the 2 agent memory packages on this roster")
    assert [store.name for store in board.stores if store.group.name == "reference"] == [
        "notes-guarded"
    ]
