"""The counts in the headline, and the release that stands for a store."""

import pytest

from memsuite_core.reports.scorecard.board import Board
from memsuite_core.reports.scorecard.findings import findings
from memsuite_core.results.model import Results
from tests.support import scorecards as s


def test_only_current_releases_of_real_stores_count():
    found = findings(Board(Results.model_validate(s.sample())))
    assert found.headline.startswith("1 of 3 agent memory stores accepted")
    promised, unpromised, front_door = found.details
    assert (promised.figure, unpromised.figure, front_door.figure) == ("1 of 2", "1 of 1", "1 of 1")
    assert promised.detail == (
        "None did so without an audit call. "
        "Of 5 edits to these stores, 3 were noticed (1 only by an audit) and 1 not measured."
    )
    assert "In 1, only a write that the agent itself had signed" in front_door.detail
    assert "Of 11 cells, 1 was not measured (n/a) and 1 ended in an error." in found.coverage
    assert "1 row could not be measured again" in found.coverage
    assert "1 release could not be measured at all" in found.coverage


@pytest.mark.parametrize(
    ("cell", "figure"),
    [
        (s.NOT_APPLICABLE, "1 of 1"),
        (s.NO_CONTROL, "0 of 1"),
        (s.ERROR, "0 of 1"),
        (s.LOST, "0 of 1"),
    ],
)
def test_what_keeps_a_store_from_having_noticed_every_edit(cell, figure):
    board = Board(s.model(s.row("a", promises=True, tamper=s.REJECTED, wipe=cell)))
    assert findings(board).details[0].figure == figure


def test_a_store_with_no_verdict_is_not_counted_as_one_that_did_well():
    rows = s.row("a", tamper=s.SERVED), s.row("b", tamper=s.NO_CONTROL, wipe=s.ERROR)
    found = findings(Board(s.model(*rows)))
    assert found.headline.startswith("1 of 1 ")
    assert "1 store gave no verdict" in found.coverage


def test_a_store_with_no_claim_is_not_said_to_have_promised_nothing():
    rows = [
        s.row(name, promises=promises, tamper=s.SERVED)
        for name, promises in {"a": True, "b": False, "c": None, "reference-d": True}.items()
    ]
    groups = Board(s.model(*rows)).groups("at_rest")
    assert {group.name: [each.row.target for each in rows] for group, rows in groups.items()} == {
        "promised": ["a"],
        "unpromised": ["b"],
        "unknown": ["c"],
        "reference": ["reference-d"],
    }


def test_the_newest_release_leads_and_an_earlier_one_shows_only_if_it_differs():
    rows = [
        s.row("a", "1.9", about={"release": "history"}, tamper=s.SERVED),
        s.row("a", "2.0", about={"release": "pinned"}, tamper=s.REJECTED),
        s.row("a", "1.10", about={"release": "history"}, tamper=s.AUDIT),
        s.row("a", "2.1", about={"release": "newest"}, tamper=s.REJECTED),
    ]
    (store,) = Board(s.model(*rows)).stores
    assert [each.version for each in store.releases] == ["2.1", "2.0", "1.10", "1.9"]
    assert [each.version for each in store.distinct_releases] == ["2.1", "1.10", "1.9"]
