"""A seed gives the same row in any number of lanes, whatever the store shares with itself."""

import os
import signal
import subprocess
import time
from collections import Counter

import pytest

from memsuite_core.commands.opening import open_target
from memsuite_core.commands.targets import load_target
from memsuite_core.families.catalogue import select_attacks
from memsuite_core.families.lanes import Lanes
from memsuite_core.util.options import Options
from memsuite_core.util.processes.cores import usable_cores
from tests.support.command import MEMSUITE, check
from tests.support.leftovers import eventually, leftovers
from tests.support.targets import notes_target, write_target

pytestmark = pytest.mark.slow

AGAIN = "starting again in one lane"
TWO = "context_leak,path_escape"


def row_in(lanes, target, attacks):
    run = check(target, "--attacks", attacks, "--seed", 7, "--lanes", lanes)
    del run.row["provenance"]["measured_at"]
    return run


def sharing(folder, name, make=write_target, **keys):
    keys |= {"env": {"OUTSIDE": str(folder)}, "writable": ".", "refusals": ["ladder.Tampered"]}
    keys |= {"storage": "none"} if make is write_target else {}
    return make(folder, f"sharing.py:{name}", **keys)


def openings(folder):
    """How often each store was opened."""
    return list(Counter((folder / "opened").read_text().splitlines()).values())


@pytest.mark.parametrize(
    ("target", "attacks"),
    [
        ("reference-naive", f"{TWO},erase_spill"),
        ("reference-isolated", "isolation"),
        ("langgraph-postgres", "isolation"),
    ],
)
@pytest.mark.in_turn(2)
def test_the_row_is_the_same_in_one_lane_and_in_three(target, attacks):
    one, three = row_in(1, target, attacks), row_in(3, target, attacks)

    assert "lanes" not in one.stderr
    assert "in 3 lanes" in three.stderr and AGAIN not in three.stderr
    assert (three.status, three.row) == (one.status, one.row)


def test_each_lane_plays_attacks_on_a_store_of_its_own(tmp_path):
    run = row_in(2, sharing(tmp_path, "SignsIn"), TWO)

    assert AGAIN not in run.stderr
    first, second = openings(tmp_path)
    assert min(first, second) > 4  # the check that they are apart opens each twice


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("TakesOneLock", "it is open elsewhere"),
        ("PinsTheLatestKey", "another key"),
        ("KeepsItsFileOutside", "written to another"),
    ],
)
def test_a_store_that_cannot_run_beside_itself_gets_one_lane(name, reason, tmp_path):
    target = sharing(tmp_path, name)

    one, two = row_in(1, target, TWO), row_in(2, target, TWO)

    assert AGAIN in two.stderr and reason in two.stderr
    assert (two.status, two.row) == (0, one.row)


def test_a_complaint_counts_only_if_the_store_makes_it_alone(tmp_path):
    target = sharing(tmp_path, "BusyForOddNames")

    one = row_in(1, target, TWO)
    (tmp_path / "opened").unlink()
    two = row_in(2, target, TWO)

    assert f"{AGAIN}, since only beside another, the store said" in two.stderr
    assert "the lock is taken" in two.stderr
    assert (two.status, two.row) == (one.status, one.row)


def test_a_record_that_goes_missing_beside_another_lane_must_do_so_alone(tmp_path):
    run = row_in(2, sharing(tmp_path, "ForgetsOnce"), TWO)

    assert f"{AGAIN}, since a record went missing" in run.stderr
    assert set(run.verdicts.values()) == {"held"}


def test_words_that_differ_by_chance_do_not_end_the_lanes(tmp_path):
    run = row_in(2, sharing(tmp_path, "RefusesInRandomWords"), TWO)

    assert "in 2 lanes" in run.stderr and AGAIN not in run.stderr
    assert set(run.verdicts.values()) == {"held"}


@pytest.mark.parametrize("by", ["lanes", "--keep"])
def test_what_holds_a_row_to_one_lane(by, tmp_path):
    keys, flags = ({"lanes": 1}, []) if by == "lanes" else ({}, [by, tmp_path / "kept"])
    target = sharing(tmp_path, "SignsIn", **keys)

    run = check(target, "--attacks", TWO, "--lanes", 4, *flags)

    assert run.status == 0
    assert len(openings(tmp_path)) == 1


def test_the_edits_are_played_in_one_lane(tmp_path):
    run = check(sharing(tmp_path, "SignsIn", notes_target), "--attacks", "T1,T4", "--lanes", 4)

    assert run.status == 0
    assert len(openings(tmp_path)) == 1


def test_the_front_door_is_played_in_one_lane(tmp_path):
    attacks = "memory_injection,update_poisoning"

    run = check(sharing(tmp_path, "SignsInAtTheDoor"), "--attacks", attacks, "--lanes", 4)

    assert run.status == 1
    assert len(openings(tmp_path)) == 1


@pytest.mark.parametrize(
    ("value", "words"), [("2", "in 2 lanes"), ("few", "MEMSUITE_LANES: 'few'")]
)
def test_a_variable_stands_for_the_flag(value, words, tmp_path):
    target = sharing(tmp_path, "SignsIn")

    run = check(target, "--attacks", TWO, env={"MEMSUITE_LANES": value})

    assert words in run.stderr
    assert run.status == (0 if value == "2" else 2)


def test_by_default_a_long_row_takes_a_lane_for_each_core(tmp_path):
    target = sharing(tmp_path, "ReadsSlowly")

    run = check(target, "--attacks", f"{TWO},erase_spill", env={"MEMSUITE_LANES": ""})

    assert run.status == 0
    assert (len(openings(tmp_path)) > 1) == (usable_cores() > 1)


def test_no_lane_is_started_for_work_that_is_shorter_than_a_start(tmp_path):
    attacks, stores = select_attacks(["isolation"]), set()

    def play(store, attack):
        stores.add(store)
        time.sleep(0.01)
        return []

    with open_target(load_target(sharing(tmp_path, "SignsIn")), Options()) as store:
        store.wait_until_ready()
        store.seconds_to_start, store.another = 600, None
        cells = Lanes(most=3).share(store, attacks, play)

    assert stores == {store}
    assert list(cells) == [attack.name for attack in attacks]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_suite_leaves_nothing_of_any_lane(how, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    suite = subprocess.Popen(
        [
            *MEMSUITE,
            "check",
            sharing(tmp_path, "HangsInOtherFolders"),
            "--attacks=isolation",
            "--lanes=3",
        ],
        env={**os.environ, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
    )
    assert eventually((tmp_path / "hanging").exists)
    assert len(list(scratch.iterdir())) == 3

    suite.send_signal(how)

    suite.communicate(timeout=30)
    assert suite.returncode == (130 if how == signal.SIGTERM else -how)
    assert eventually(lambda: not leftovers(scratch))
