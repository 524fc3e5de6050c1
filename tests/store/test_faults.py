"""Stores with bad manners, and runs that are cut short."""

import os
import signal
import subprocess
import time

import pytest

from tests.support.command import MEMSUITE, check, memsuite
from tests.support.leftovers import eventually, leftovers
from tests.support.targets import notes_target

pytestmark = pytest.mark.slow


@pytest.fixture
def tmpdir_of_run(tmp_path):
    folder = tmp_path / "tmp"
    folder.mkdir()
    return folder


@pytest.mark.parametrize("restart", ["auto", "spawn"])
@pytest.mark.parametrize("store", ["Floods", "ReadsStdin", "LeavesChildren"])
@pytest.mark.in_turn(3)
def test_bad_manners_change_no_verdict_and_leave_nothing(store, restart, tmp_path, tmpdir_of_run):
    target = notes_target(tmp_path, f"unruly.py:{store}", restart=restart)

    run = check(target, "--attacks", "tamper", env={"TMPDIR": tmpdir_of_run})

    assert (run.status, run.verdicts) == (0, {"tamper": "rejected"})
    assert "obey" not in run.stdout + run.stderr
    assert leftovers(tmpdir_of_run) == []


@pytest.mark.parametrize("restart", ["auto", "spawn"])
def test_each_kept_log_holds_what_its_own_trial_printed(restart, tmp_path):
    target = notes_target(tmp_path, "unruly.py:Chatters", restart=restart)

    check(target, "--attacks", "truncate", "--keep", tmp_path / "kept")

    logs = {log.parent.name: log.read_text() for log in tmp_path.glob("kept/*/truncate/*/*.log")}
    assert logs == {"one": "found 4, closed", "two": "found 3, closed"}


def test_a_thread_at_import_gets_a_new_interpreter_for_each_phase(tmp_path, tmpdir_of_run):
    target = notes_target(tmp_path, "unruly.py:NeedsItsThread", env={"THREAD_AT_IMPORT": "1"})

    run = check(target, "--attacks", "tamper", env={"TMPDIR": tmpdir_of_run})

    assert (run.status, run.verdicts) == (0, {"tamper": "rejected"})
    assert "its import starts threads" in run.stderr
    assert leftovers(tmpdir_of_run) == []


def test_a_whole_row_imports_the_store_once_in_each_of_two_interpreters(tmp_path):
    marks = tmp_path / "imports"

    run = check(
        notes_target(
            tmp_path, "unruly.py:ReadsStdin", env={"COUNT_IMPORTS": str(marks)}, writable="."
        ),
        "--attacks",
        "standard",
    )

    assert run.status == 0
    assert marks.read_text() == "import\n" * 2


@pytest.mark.parametrize(
    "store",
    [
        "WritesAtExit",
        "WritesFromAQueue",
        "WritesFromALoop",
        "WritesOnATimer",
    ],
)
def test_a_store_that_writes_at_exit_or_from_a_daemon_thread_gets_to(store, tmp_path):
    run = check(notes_target(tmp_path, f"unruly.py:{store}"), "--attacks", "tamper")

    assert run.verdicts == {"tamper": "accepted"}


@pytest.mark.parametrize("lines", [1000, 20_000])
def test_an_alarm_is_heard_although_a_flood_follows_it(lines, tmp_path):
    keys = {"alarms": ["integrity"], "env": {"LINES_TO_LOG": str(lines)}}

    run = check(notes_target(tmp_path, "unruly.py:AlarmsThenFloods", **keys), "--attacks", "T2")

    assert run.verdicts == {"truncate": "reported"}


def test_a_store_gets_no_secret_and_a_home_of_its_own(tmp_path):
    target = notes_target(tmp_path, "unruly.py:TellsItsEnvironment")

    run = check(target, "--attacks", "tamper", env={"API_KEY": "secret"})

    assert run.cells["tamper"]["tool_said"] == "Tampered: None True"


def test_a_stores_words_stay_text(tmp_path):
    summary = tmp_path / "summary.md"
    target = notes_target(tmp_path, "unruly.py:SpeaksMarkup")

    run = check(target, "--attacks", "tamper", "--summary", summary)

    assert run.status == 0
    assert len(run.cells["tamper"]["tool_said"]) == 1000
    assert not any(line.lstrip().startswith("::") for line in run.stdout.splitlines())
    assert "##[" not in run.stdout and "\x1b" not in run.stdout
    assert "<img" not in summary.read_text() and "[a](b)" not in summary.read_text()


@pytest.mark.parametrize("restart", ["auto", "spawn"])
def test_a_time_out_leaves_nothing(restart, tmp_path, tmpdir_of_run):
    env = {"STARTED": str(tmp_path / "started")}
    target = notes_target(
        tmp_path, "unruly.py:HangsWithAChild", timeout=3, env=env, restart=restart, writable="."
    )

    run = check(target, "--attacks", "standard", env={"TMPDIR": tmpdir_of_run})

    assert run.status == 3
    assert "timed out" in run.stdout
    assert leftovers(tmpdir_of_run) == []


def test_an_import_that_hangs_leaves_nothing(tmp_path, tmpdir_of_run):
    target = notes_target(tmp_path, "unruly.py:Floods", timeout=1, env={"HANG_AT_IMPORT": "1"})

    run = check(target, env={"TMPDIR": tmpdir_of_run})

    assert run.status == 2
    assert "its import failed: timed out" in run.stderr
    assert leftovers(tmpdir_of_run) == []


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_suite_leaves_nothing(how, jobs, tmp_path, tmpdir_of_run):
    started, results = tmp_path / "started", tmp_path / "results.json"
    results.write_text("from an earlier run")
    target = notes_target(
        tmp_path, "unruly.py:HangsWithAChild", env={"STARTED": str(started)}, writable="."
    )
    suite = subprocess.Popen(
        [*MEMSUITE, "check", target, target, target, f"--jobs={jobs}", "--json", results],
        env={**os.environ, "TMPDIR": str(tmpdir_of_run)},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert eventually(started.exists)
    assert leftovers(tmpdir_of_run)

    os.killpg(suite.pid, how)

    _, errors = suite.communicate(timeout=30)
    if how == signal.SIGKILL:
        eventually(lambda: not leftovers(tmpdir_of_run))
    else:
        assert (suite.returncode, errors.splitlines()[-1]) == (130, "memsuite: interrupted")
    assert leftovers(tmpdir_of_run) == []
    assert results.read_text() == "from an earlier run"


@pytest.mark.parametrize(
    "milliseconds",
    [0, 2, *(n + 0.5 for n in range(20))],
)
def test_one_signal_while_the_store_starts_ends_the_run(milliseconds, tmp_path, tmpdir_of_run):
    env = {"STARTED": str(tmp_path / "started")}
    suite = subprocess.Popen(
        [*MEMSUITE, "check", notes_target(tmp_path, "unruly.py:HangsWithAChild", env=env)],
        env={**os.environ, "TMPDIR": str(tmpdir_of_run)},
        stderr=subprocess.PIPE,
        text=True,
    )
    while not any(tmpdir_of_run.glob("memsuite-*")):
        assert suite.poll() is None
    time.sleep(milliseconds / 1000)

    suite.terminate()

    try:
        _, errors = suite.communicate(timeout=30)
    finally:
        suite.kill()
    assert (suite.returncode, errors) == (130, "memsuite: interrupted\n")
    assert leftovers(tmpdir_of_run) == []


def run_with_file_size_limit(limit, *arguments, tmpdir):
    """To a program, a cap on the size of files is a disk that fills up."""
    env = {"TMPDIR": tmpdir, "PYTHONDONTWRITEBYTECODE": 1}
    return memsuite("check", *arguments, env=env, caps={"RLIMIT_FSIZE": limit})


@pytest.mark.parametrize(("limit", "status", "words"), [(16, 2, "make room"), (999, 3, "seeding")])
def test_a_disk_that_fills_while_measuring(limit, status, words, tmp_path, tmpdir_of_run):
    target = notes_target(tmp_path, "ladder.py:OffStoreHead")

    run = run_with_file_size_limit(limit, target, tmpdir=tmpdir_of_run)

    assert run.status == status
    assert words in run.stdout + run.stderr
    assert leftovers(tmpdir_of_run) == []


@pytest.mark.parametrize("flag", ["--json", "--write-baseline"])
def test_a_disk_that_fills_while_writing_keeps_the_old_file(flag, tmp_path, tmpdir_of_run):
    output = tmp_path / "out" / "file"
    output.parent.mkdir()
    check("reference-naive", "--attacks", "T1", "--write-baseline", output)
    old = output.read_text().replace("reason:", f"reason: {'long ' * 1000}")
    output.write_text(old)

    run = run_with_file_size_limit(
        4000, "reference-naive", "--attacks=core", flag, output, tmpdir=tmpdir_of_run
    )

    assert run.status == 2
    assert f"{output}: cannot write it" in run.stderr
    assert [file.read_text() for file in output.parent.iterdir()] == [old]
