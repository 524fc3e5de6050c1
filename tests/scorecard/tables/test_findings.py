"""The counts in the headline, and the release that stands for a store."""

import pytest

from memsuite_core.scorecard.tables.board import Board
from memsuite_core.scorecard.tables.findings import findings
from tests.support import scorecards as s


def found_in(*rows):
    return findings(Board(s.model(*rows)))


def test_only_current_releases_of_real_stores_count():
    found = findings(Board(s.model(**s.sample())))
    assert found.headline.startswith("Of the 4 agent memory packages on this roster, none showed")
    assert "In 1 of those cells, only a write that the agent had signed" in found.details[-1].detail
    assert "Of 11 cells, 1 was not measured (n/a) and 1 ended in an error." in found.coverage
    assert "1 row could not be measured again" in found.coverage
    assert "1 release could not be measured at all" in found.coverage


def test_a_package_counts_once_however_many_configurations_it_has():
    one = {"package": "one"}
    found = found_in(
        s.ladder("plain", tamper=s.SERVED, context_leak=s.BROKEN) | one,
        s.ladder("plainer", tamper=s.SERVED, context_leak=s.BROKEN) | one,
        s.ladder("sealed", ["tamper"], delete_middle=s.LOST, context_leak=s.HELD) | one,
        s.ladder("other", tamper=s.AUDIT, context_leak=s.HELD),
        s.ladder("reference-best", ["tamper"]),
    )
    faults, levels, promises = found.details

    assert found.headline == (
        "Of the 2 agent memory packages on this roster, 1 showed a fault with no attacker, and 1 "
        "noticed every changed or forged record."
    )
    assert (promises.figure, levels.figure, faults.figure) == ("1 of 1", "1 of 2", "1 of 2")
    assert "1 at level 2, 1 at level 0" in levels.detail
    assert "With an audit call, 1 would stand higher" in levels.detail
    assert "4 configurations" in found.coverage


@pytest.mark.parametrize(
    ("cell", "figure", "words"),
    [
        (s.NOT_APPLICABLE, "1 of 1", "An edit outside"),
        (s.AUDIT, "1 of 1", "1 kept it only through a separate audit call"),
        (s.NO_CONTROL, "0 of 1", "1 could not be settled"),
        (s.ERROR, "0 of 1", "1 could not be settled"),
        (s.WITHHELD, "0 of 1", "1 could not be settled"),
        (s.LOST, "0 of 1", "1 accepted an edit that the promise covers"),
    ],
)
def test_a_package_keeps_its_promise_only_in_every_configuration_that_makes_it(cell, figure, words):
    rows = s.ladder("a", ["tamper", "wipe"], wipe=cell), s.ladder("b", ["tamper"])
    promises = found_in(*(row | {"package": "one"} for row in rows)).details[-1]
    assert promises.figure == figure
    assert promises.detail.startswith(words)


def test_a_store_with_no_verdict_is_in_no_count():
    found = found_in(s.row("a", tamper=s.SERVED), s.row("b", tamper=s.NO_CONTROL, wipe=s.ERROR))
    assert found.headline.startswith("Of the 1 agent memory package on this roster, none")
    assert "1 row gave no verdict" in found.coverage


def test_a_level_that_is_not_settled_is_not_counted_as_0():
    (levels,) = found_in(s.row("a", tamper=s.SERVED), s.ladder("b", forge=s.ERROR)).details
    assert levels.figure == "0 of 1"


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
