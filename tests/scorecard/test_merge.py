import cProfile
import json
import pstats
from itertools import pairwise

import pytest

from memsuite_core.reports.formats.json import read_results, write_results
from memsuite_core.reports.releases import is_older, version_order
from memsuite_core.scorecard.merge import merge, merge_all
from tests.scorecard.rows import MINIMAL, failure, outline, results, row
from tests.support.command import memsuite

PIN = row("1.0", "pinned")
FAILED_CONTROL = {"controls": [{"name": "restart", "passed": False}]}


def fixed(version, release):
    return row(version, release, tamper="rejected")


def night(last, *rows, unmeasured=()):
    return merge(results(*last), results(*rows, unmeasured=unmeasured), sought_newest=True)


def test_versions_sort_as_releases_do():
    versions = [
        "0.9",
        "1.9",
        "1.10.dev1",
        "1.10a2",
        "1.10.0-beta.3",
        "1.10.0-next.2",
        "1.10.0-next.10",
        "1.10rc1",
        "1.10",
        "1.10.post1",
    ]

    assert all(is_older(one, other) for one, other in pairwise(versions))
    assert version_order("1.0") == version_order("1.0.0+cpu")


def test_cells_of_one_release_join_and_the_later_wins():
    earlier = row("1.0", "pinned", more=FAILED_CONTROL, tamper="accepted", forge="n/a")
    later = row("1.0", tamper="rejected", wipe="accepted")

    (joined,) = merge(results(earlier), results(later)).rows

    verdicts = {cell.attack: cell.verdict for cell in joined.cells}
    assert verdicts == {"tamper": "rejected", "forge": "n/a", "wipe": "accepted"}
    assert (joined.release, joined.controls) == ("pinned", earlier.controls)


def test_joined_cells_give_the_level():
    earlier = row("1.0", tamper="rejected", forge="rejected", rebuild="rejected")

    assert merge(results(earlier), results(row("1.0", strip="n/a"))).rows[0].level == 1


def test_a_scorecard_row_replaces_the_whole_row():
    assert night([row("1.0", "pinned", retired="accepted")], PIN).rows == (PIN,)


def test_the_order_of_rows_does_not_depend_on_the_order_of_files():
    one, other = results(fixed("1.9", "history"), PIN), results(row("2", target="album"))

    assert merge(one, other) == merge(other, one)
    assert [each.version for each in merge(one, other).rows] == ["2", "1.0", "1.9"]


@pytest.mark.parametrize(
    ("last", "fresh", "expected"),
    [
        pytest.param(
            [PIN],
            [fixed("1.1", "pinned")],
            [("1.1", "pinned"), ("1.0", "history")],
            id="new pin, other answer",
        ),
        pytest.param([PIN], [row("1.1", "pinned")], [("1.1", "pinned")], id="new pin, same answer"),
        pytest.param(
            [PIN, fixed("1.1", "newest")],
            [fixed("1.1", "pinned")],
            [("1.1", "pinned"), ("1.0", "history")],
            id="newest becomes the pin",
        ),
        pytest.param(
            [PIN, fixed("1.1", "newest")],
            [PIN, fixed("1.2", "newest")],
            [("1.0", "pinned"), ("1.2", "newest")],
            id="same as the next",
        ),
        pytest.param(
            [PIN, row("1.1", "newest")],
            [PIN, fixed("1.2", "newest")],
            [("1.0", "pinned"), ("1.2", "newest")],
            id="same as the one before",
        ),
        pytest.param(
            [PIN, fixed("1.1", "newest")],
            [PIN, row("1.2", "newest")],
            [("1.0", "pinned"), ("1.2", "newest"), ("1.1", "history")],
            id="fixed, then broken",
        ),
        pytest.param([PIN, fixed("1.1", "newest")], [PIN], [("1.0", "pinned")], id="withdrawn"),
        pytest.param(
            [PIN, row("1.1", "newest", more=FAILED_CONTROL, tamper="n/a")],
            [PIN, row("1.2", "newest")],
            [("1.0", "pinned"), ("1.2", "newest")],
            id="no answer",
        ),
        pytest.param(
            [PIN],
            [PIN, row("0.9", "history")],
            [("1.0", "pinned"), ("0.9", "history")],
            id="named by the target file",
        ),
    ],
)
def test_which_releases_stay(last, fresh, expected):
    merged = night(last, *fresh)

    assert outline(merged) == expected
    assert night(merged.rows, *fresh) == merged


def test_a_release_that_differs_on_one_channel_stays_as_history():
    def front_door(version, external):
        channels = {"external": {"verdict": external}, "laundered": {"verdict": "surfaced"}}
        return row(version, "pinned", injection={"verdict": "surfaced", "channels": channels})

    merged = night([front_door("1.0", "surfaced")], front_door("1.1", "kept_out"))

    assert outline(merged) == [("1.1", "pinned"), ("1.0", "history")]


def test_the_newest_row_stays_when_nobody_looked_for_a_newer():
    last = results(PIN, fixed("1.1", "newest"))

    assert merge(last, results(PIN)) == last


@pytest.mark.parametrize(
    ("fresh", "failed", "stale"),
    [
        ([], None, {"1.0", "1.1"}),
        ([fixed("1.1", "newest")], None, {"1.0"}),
        ([PIN], "latest", {"1.1"}),
        ([PIN, fixed("1.1", "newest")], "0.9", {"0.9"}),
    ],
)
def test_a_failure_keeps_the_last_row_as_stale_until_it_is_measured_again(fresh, failed, stale):
    last = (PIN, fixed("1.1", "newest"), fixed("0.9", "history"))

    merged = night(last, *fresh, unmeasured=[failure(failed)])

    assert [each.cells for each in merged.rows] == [each.cells for each in last]
    assert {each.version for each in merged.rows if each.stale == "no such wheel"} == stale
    assert not merged.unmeasured
    assert night(merged.rows, *last).rows == last


def test_a_failure_with_no_row_to_keep_is_listed_until_it_is_measured():
    merged = night([PIN], unmeasured=[failure(target="album")])

    assert (merged.rows, [each.target for each in merged.unmeasured]) == ((PIN,), ["album"])
    assert merge(merged, results(PIN)).unmeasured == merged.unmeasured
    assert not merge(merged, results(row("1", target="album"))).unmeasured


def test_the_command_joins_minimal_files_and_may_write_over_one(tmp_path):
    first, second = tmp_path / "first.json", tmp_path / "second.json"
    first.write_text(MINIMAL)
    write_results(second, results(row("2", target="album")))

    printed = memsuite("merge", first, second)
    assert memsuite("merge", first, second, "--output", first).status == 0

    assert [each.target for each in read_results(first).rows] == ["album", "notes"]
    assert printed.stdout == first.read_text()


def test_a_bad_file_is_named_and_nothing_is_written(tmp_path):
    good, bad = tmp_path / "good.json", tmp_path / "bad.json"
    good.write_text(MINIMAL)
    bad.write_text(json.dumps({**json.loads(MINIMAL), "schema_version": 2}))

    run = memsuite("merge", good, bad, "--output", good)

    assert run.status == 2
    assert "bad.json: schema_version" in run.stderr
    assert good.read_text() == MINIMAL


@pytest.mark.parametrize("varies", ["target", "version"])
def test_ten_times_the_files_take_ten_times_the_work(varies):
    def calls(files):
        parts = [results(row(**{"version": "1", varies: f"{n}"})) for n in range(files)]
        with cProfile.Profile() as profile:
            assert len(merge_all(parts).rows) == files
        return pstats.Stats(profile).total_calls

    assert calls(500) < 15 * calls(50)
