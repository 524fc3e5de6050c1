"""Where a command's output goes: pipes, logs, files that fail, and files that are inputs."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.outputs import Outputs
from tests.scorecard.rows import MINIMAL
from tests.support.command import MEMSUITE, ROOT, check, memsuite
from tests.support.targets import notes_target

pytestmark = pytest.mark.slow

FAILS = ["check", "reference-naive", "--attacks=T1"]
PASSES = [*FAILS, "--fail-on=none"]
HUNT = ["hunt", "reference-naive", "--attacks=T1", "--budget=1"]
FINDS_NOTHING = ["hunt", "reference-at-rest", "--attacks=T1", "--budget=1"]


def in_shell(arguments, redirection, folder):
    line = f"{shlex.join([*MEMSUITE, *arguments])} {redirection}"
    return subprocess.run(line, shell=True, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(("arguments", "status"), [(PASSES, 0), (HUNT, 1), (FINDS_NOTHING, 0)])
def test_a_closed_pipe_costs_neither_the_files_nor_the_exit_code(arguments, status, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*MEMSUITE, *arguments, "--json=out.json", "--summary=/dev/stdout"]

    done = subprocess.run(command, cwd=tmp_path, stdout=writer, stderr=writer)

    os.close(writer)
    assert done.returncode == status
    assert json.loads((tmp_path / "out.json").read_text())["schema_version"] == 1


@pytest.mark.parametrize(
    ("redirection", "status", "words"),
    [
        ("<&- >&- 2>&-", 0, ""),
        ("2>/dev/full", 0, ""),
        (">/dev/full", 2, "standard output: cannot write it: No space left"),
    ],
)
def test_a_stream_that_is_closed_or_full(redirection, status, words, tmp_path):
    done = in_shell([*FINDS_NOTHING, "--json=out.json"], redirection, tmp_path)

    assert done.returncode == status
    assert words in done.stderr
    assert json.loads((tmp_path / "out.json").read_text())["findings"] == []


@pytest.mark.parametrize(
    ("path", "redirection"), [("/dev/stdout", ">>log"), ("/dev/fd/3", "3>>log"), ("link", "2>>log")]
)
def test_a_summary_for_an_open_log_is_appended(path, redirection, tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    (tmp_path / "link").symlink_to("/dev/stderr")

    done = in_shell([*FAILS, "--summary", path], redirection, tmp_path)

    log = (tmp_path / "log").read_text()
    assert done.returncode == 1
    assert log.startswith("earlier\n") and "## memsuite" in log
    assert "T1 tamper " in log + done.stdout


def test_json_on_stdout_stands_alone(tmp_path):
    done = in_shell([*FAILS, "--json=/dev/stdout"], ">out.json", tmp_path)

    assert json.loads((tmp_path / "out.json").read_text())["gate"]["exit_code"] == 1
    assert "T1 tamper " in done.stderr


@pytest.mark.parametrize("blocked", ["json", "write-baseline"])
def test_one_file_that_cannot_be_written_costs_no_other(blocked, tmp_path):
    names = ["json", "junit", "sarif", "summary", "write-baseline"]
    env = {"BLOCKED": str(tmp_path / blocked)}
    target = notes_target(tmp_path, "unruly.py:BlocksAnOutput", env=env, writable=".")

    run = memsuite("check", target, "--attacks=T1", *(f"--{n}={n}" for n in names), cwd=tmp_path)

    assert run.status == 2
    assert f"{blocked}: cannot write it" in run.stderr
    assert [name for name in names if not (tmp_path / name).is_file()] == [blocked]
    assert "T1 tamper " in run.stdout


def test_every_report_of_a_check_tells_of_a_full_device(tmp_path):
    flags = ["--json=json", "--junit=junit", "--sarif=/dev/full", "--summary=summary"]

    done = in_shell([*PASSES, *flags], "2>&1", tmp_path)

    assert done.returncode == 2
    assert done.stdout.splitlines()[-1].startswith("No pass (exit 2): 1 output not written")
    assert "reference-naive (version 1) did not pass." in done.stdout
    assert (tmp_path / "summary").read_text().startswith("**No pass")
    assert 'type="not written"' in (tmp_path / "junit").read_text()
    gate = json.loads((tmp_path / "json").read_text())["gate"]
    assert gate["exit_code"] == 2
    assert gate["unwritten"] == ["/dev/full: cannot write it: No space left on device."]


@pytest.mark.parametrize(
    ("flags", "redirection"),
    [
        (["--json=json"], ">/dev/full"),
        (["--json=json", "--write-baseline=/dev/full"], ""),
        (["--json=/dev/stdout", "--summary=/dev/full"], ">json"),
    ],
)
def test_the_json_has_the_true_exit_code(flags, redirection, tmp_path):
    assert in_shell([*PASSES, *flags], redirection, tmp_path).returncode == 2
    assert json.loads((tmp_path / "json").read_text())["gate"]["exit_code"] == 2


def test_every_report_of_a_hunt_tells_of_a_full_device(tmp_path):
    done = in_shell([*FINDS_NOTHING, "--json=/dev/full", "--summary=summary"], "2>&1", tmp_path)

    assert done.returncode == 2
    assert done.stdout.splitlines()[-1].startswith("No pass (exit 2): 1 output not written")
    assert "**No pass (exit 2)" in (tmp_path / "summary").read_text()


def test_a_report_that_cannot_be_corrected_is_removed(tmp_path):
    outputs = Outputs()

    def text_of(name):
        if outputs.failures:
            raise UsageError("the device has filled up")
        return "Passed"

    assert outputs.write_reports({"a": tmp_path / "a", "b": Path("/dev/full")}, text_of) == {}
    assert not (tmp_path / "a").exists()


def test_a_proof_that_cannot_be_written_does_not_end_the_hunt(tmp_path):
    env = {"BLOCKED": str(tmp_path / "proofs/small-tamper.json")}
    target = notes_target(tmp_path, "unruly.py:BlocksAnOutput", env=env, writable=".")

    run = memsuite("hunt", target, "--attacks=T1,T2", "--proofs=proofs", "--json=j", cwd=tmp_path)

    assert run.status == 2
    assert "small-tamper.json: cannot write it" in run.stderr
    files = [finding["file"] for finding in json.loads((tmp_path / "j").read_text())["findings"]]
    assert set(files) == {None, "proofs/small-truncate.json"}


@pytest.mark.parametrize(
    "arguments",
    [
        "check . --json memsuite.yml",
        "check . --junit naive_store.py",
        "check . --sarif link",
        "check . --write-baseline memsuite.yml",
        "check . --baseline other --summary other",
        "check . --json other --junit other",
        "check node --json node/adapter.mjs",
        "hunt . --json memsuite.yml",
        "hunt . --consent other --summary other",
        "diff r.json r.json --summary r.json",
        "diff notes notes --in r.json --summary r.json",
        "diff . reference-naive --summary naive_store.py",
    ],
)
def test_an_input_is_never_overwritten(arguments, tmp_path):
    shutil.copytree(ROOT / "adapters/reference-naive", tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "docs/examples/node", tmp_path / "node")
    (tmp_path / "link").symlink_to("memsuite.yml")
    (tmp_path / "other").write_text("schema_version: 1\n")
    (tmp_path / "r.json").write_text(MINIMAL)

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = files()
    run = memsuite(*arguments.split(), cwd=tmp_path)

    assert (run.status, run.stdout) == (2, "")
    assert run.stderr.endswith("Name another file.\n")
    assert files() == before


def test_an_input_that_is_missing_costs_no_other_targets_row(tmp_path):
    target = notes_target(tmp_path, "ladder.py:Open", install=["./missing"])

    run = check(target, "reference-naive", "--attacks=T1", "--fail-on=none")

    assert (run.status, run.row["target"]) == (3, "reference-naive")
    assert "missing does not exist" in run.results["unmeasured"][0]["reason"]
