"""A seed gives the same row in any number of lanes, whatever the store shares with itself."""

import os
import signal
import subprocess
from collections import Counter

import pytest

from memsuite_core.commands.opening import open_target
from memsuite_core.commands.targets import load_target
from memsuite_core.families.lanes.cores import usable_cores
from memsuite_core.families.lanes.lanes import Lanes
from memsuite_core.util.options import Options
from tests.support.command import MEMSUITE, check
from tests.support.leftovers import eventually, leftovers
from tests.support.targets import notes_target, write_target

AGAIN = "starting again in one lane"


def row_in(lanes, target, attacks):
    run = check(target, "--attacks", attacks, "--seed", 7, "--lanes", lanes)
    del run.row["provenance"]["measured_at"]
    return run


def sharing(folder, name, make=notes_target, **keys):
    return make(folder, f"sharing.py:{name}", env={"OUTSIDE": str(folder)}, writable=".", **keys)


def openings(folder):
    """How often each store was opened."""
    return list(Counter((folder / "opened").read_text().splitlines()).values())


@pytest.mark.parametrize(
    ("target", "attacks"),
    [
        ("reference-naive", "extended"),
        ("reference-defended", "memory_injection,update_poisoning"),
        pytest.param("reference-at-rest", "extended", marks=pytest.mark.slow),
        pytest.param("reference-pickle", "extended", marks=pytest.mark.slow),
        pytest.param("reference-defended", "front-door", marks=pytest.mark.slow),
        pytest.param("reference-isolated", "isolation", marks=pytest.mark.slow),
        pytest.param("langgraph-postgres", "standard", marks=pytest.mark.slow),
        pytest.param("openai-agents-redis", "standard", marks=pytest.mark.slow),
        pytest.param("mcp-memory", "core", marks=pytest.mark.slow),
    ],
)
def test_the_row_is_the_same_in_one_lane_and_in_three(target, attacks):
    one, three = row_in(1, target, attacks), row_in(3, target, attacks)

    assert "lanes" not in one.stderr
    assert "in 3 lanes" in three.stderr and AGAIN not in three.stderr
    assert (three.status, three.row) == (one.status, one.row)


@pytest.mark.parametrize(
    ("name", "make", "attacks", "for_controls"),
    [
        ("SignsIn", notes_target, "standard", 15),
        ("SignsInAtTheDoor", write_target, "front-door", 4),
    ],
)
def test_each_lane_plays_trials_on_a_store_of_its_own(name, make, attacks, for_controls, tmp_path):
    run = row_in(2, sharing(tmp_path, name, make), attacks)

    assert AGAIN not in run.stderr
    first, second = openings(tmp_path)
    assert min(first, second) > for_controls


@pytest.mark.parametrize(
    ("name", "make", "attacks", "reason"),
    [
        ("TakesOneLock", notes_target, "core", "it is open elsewhere"),
        ("PinsTheLatestKey", notes_target, "core", "another key"),
        ("KeepsItsFileOutside", write_target, "memory_injection", "written to another"),
    ],
)
def test_a_store_that_cannot_run_beside_itself_gets_one_lane(name, make, attacks, reason, tmp_path):
    target = sharing(tmp_path, name, make)

    one, two = row_in(1, target, attacks), row_in(2, target, attacks)

    assert AGAIN in two.stderr and reason in two.stderr
    assert (two.status, two.row) == (1, one.row)


@pytest.mark.parametrize(
    ("name", "make", "attacks"),
    [
        ("BusyInTrials", notes_target, "core"),
        ("BusyAtTheDoor", write_target, "memory_injection"),
        ("BusyForOddNames", write_target, "context_leak,path_escape"),
    ],
)
def test_a_complaint_counts_only_if_the_store_makes_it_alone(name, make, attacks, tmp_path):
    target = sharing(tmp_path, name, make)

    one = row_in(1, target, attacks)
    (tmp_path / "opened").unlink()
    two = row_in(2, target, attacks)

    assert f"{AGAIN}, since only beside another, the store said" in two.stderr
    assert "the lock is taken" in two.stderr
    assert (two.status, two.row) == (one.status, one.row)


def test_words_that_differ_by_chance_do_not_end_the_lanes(tmp_path):
    run = row_in(2, sharing(tmp_path, "RefusesInRandomWords"), "T1,T5")

    assert "in 2 lanes" in run.stderr and AGAIN not in run.stderr
    assert set(run.verdicts.values()) == {"rejected"}


def test_a_control_that_fails_in_a_further_lane_ends_the_lanes(tmp_path):
    run = row_in(2, sharing(tmp_path, "ObjectsInOtherFolders"), "core")

    assert f"{AGAIN}, since in a further lane, the restart control failed" in run.stderr
    assert "rejected" not in run.verdicts.values()


@pytest.mark.parametrize("by", ["lanes", "alarms", "--keep"])
def test_what_holds_a_row_to_one_lane(by, tmp_path):
    keys = {"lanes": {"lanes": 1}, "alarms": {"alarms": ["forged"]}}.get(by, {})
    flags = [] if keys else [by, tmp_path / "kept"]

    run = check(sharing(tmp_path, "SignsIn", **keys), "--attacks", "T2", "--lanes", 4, *flags)

    assert run.status == 0
    assert len(openings(tmp_path)) == 1


@pytest.mark.parametrize(
    ("value", "words"), [("2", "in 2 lanes"), ("few", "MEMSUITE_LANES: 'few'")]
)
def test_a_variable_stands_for_the_flag(value, words):
    run = check("reference-naive", "--attacks", "core", env={"MEMSUITE_LANES": value})

    assert words in run.stderr
    assert run.status == (1 if value == "2" else 2)


@pytest.mark.slow
def test_by_default_a_long_row_takes_a_lane_for_each_core(tmp_path):
    target = sharing(tmp_path, "ReadsSlowly")

    run = check(target, "--attacks", "core", env={"MEMSUITE_LANES": ""})

    assert run.status == 1
    assert (len(openings(tmp_path)) > 1) == (usable_cores() > 1)


def test_a_lane_is_started_only_for_work_that_pays_for_it(tmp_path):
    target = load_target(notes_target(tmp_path, "ladder.py:Open"))
    with open_target(target, Options()) as store, Lanes(store, most=3) as lanes:
        store.wait_until_ready()
        store.seconds_to_start = 10

        assert [len(lanes.for_work(work, 1)) for work in (0, 20, 40, 1000)] == [0, 0, 1, 2]
        # A lane that is running costs only its controls.
        assert [len(lanes.for_work(work, 1)) for work in (1, 20)] == [0, 2]
        store.state.largest_folder_bytes = 1 << 30
        assert lanes.for_work(1000, 1) == []


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_suite_leaves_nothing_of_any_lane(how, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    suite = subprocess.Popen(
        [*MEMSUITE, "check", sharing(tmp_path, "HangsInOtherFolders"), "--lanes", "3"],
        env={**os.environ, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
    )
    assert eventually((tmp_path / "hanging").exists)
    assert len(list(scratch.iterdir())) == 3

    suite.send_signal(how)

    suite.communicate(timeout=30)
    assert suite.returncode == (130 if how == signal.SIGTERM else -how)
    assert eventually(lambda: not leftovers(scratch))
