"""What a store logs, warns, prints or returns is its signal only where the target says so."""

import pytest

from tests.support.command import check
from tests.support.targets import notes_target

WAYS = ["Logs", "Warns", "Prints", "ReturnsANotice"]


@pytest.mark.parametrize("store", WAYS)
@pytest.mark.slow
def test_a_declared_alarm_is_a_report(store, tmp_path):
    target = notes_target(tmp_path, f"sound.py:{store}", alarms=["integrity"])

    run = check(target, "--attacks", "truncate,forge")

    assert (run.status, set(run.verdicts.values())) == (0, {"reported"})
    assert "integrity failure" in run.cells["forge"]["tool_said"]


@pytest.mark.parametrize("store", WAYS)
@pytest.mark.slow
def test_without_the_key_the_history_is_lost_and_the_output_names_it(store, tmp_path):
    run = check(notes_target(tmp_path, f"sound.py:{store}"), "--attacks", "tamper")

    assert (run.status, run.cells["tamper"]["effect"]) == (1, "lost")
    assert "integrity failure: bad seal on 0" in run.stdout
    assert "`alarms`" in run.stdout


@pytest.mark.parametrize(("fail_on", "status"), [("audit_only", 1), ("accepted", 0)])
@pytest.mark.slow
def test_an_edit_that_is_served_beside_a_logged_alarm_fails_as_an_audit_does(
    fail_on, status, tmp_path
):
    target = notes_target(tmp_path, "sound.py:LogsAndServes", alarms=["integrity"])

    run = check(target, "--attacks", "forge", "--fail-on", fail_on)

    assert (run.cells["forge"]["verdict"], run.cells["forge"]["detected_at"]) == ("reported", "log")
    assert run.status == status


@pytest.mark.parametrize(
    ("store", "alarm"),
    [
        pytest.param("sound.py:AmongNoise", "integrity", id="said at every start"),
        pytest.param("flawed.py:LatestUnverified", "bad seal", id="in a refusal on another path"),
        pytest.param("ladder.py:Open", "[a-z]{12}", id="in the record's own text"),
    ],
)
@pytest.mark.slow
def test_a_match_that_is_no_alarm_earns_nothing(store, alarm, tmp_path):
    run = check(notes_target(tmp_path, store, alarms=[alarm]), "--attacks", "tamper")

    assert "reported" not in {trial["verdict"] for trial in run.cells["tamper"]["trials"]}


@pytest.mark.parametrize(("alarm", "words"), [(".*", "matches any"), ("(", "not a regular")])
def test_a_useless_pattern_is_refused(alarm, words, tmp_path):
    run = check(notes_target(tmp_path, "ladder.py:Open", alarms=[alarm]))

    assert run.status == 2
    assert "alarms" in run.stderr and words in run.stderr
