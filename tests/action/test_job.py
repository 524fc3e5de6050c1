"""entrypoint.py where it must give up before any runtime starts. These need no Docker."""

import subprocess
import sys

import pytest

from memsuite_core.action.inputs import PREFIX
from memsuite_core.action.report import Report, failure_report, write_files
from memsuite_core.util.files.outputs import Outputs
from tests.support.command import ROOT


def entrypoint(folder, **inputs):
    """With -S there are no libraries, as on a runner."""
    runner = {"GITHUB_OUTPUT": folder / "outputs", "GITHUB_STEP_SUMMARY": folder / "summary"}
    variables = {PREFIX + name.upper(): value for name, value in inputs.items()}
    done = subprocess.run(
        [sys.executable, "-I", "-S", ROOT / "entrypoint.py"],
        env={"PATH": folder, "GITHUB_WORKSPACE": folder, **runner, **variables},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (2, "")
    lines = (folder / "outputs").read_text().splitlines()
    outputs = dict(zip((line.partition("<<")[0] for line in lines[::3]), lines[1::3], strict=True))
    assert outputs == {"verdict": "error", "exit-code": "2"} | dict.fromkeys(
        ("accepted", "surfaced", "broken"), "0"
    )
    return done.stdout, (folder / "summary").read_text()


def test_missing_docker_is_said_at_once(tmp_path):
    log, summary = entrypoint(tmp_path)

    assert "Docker is not installed on this runner" in summary
    assert "runtime: host" in summary
    assert "::error title=memsuite%3A nothing was measured::Docker is not installed" in log


def test_a_client_without_an_engine_is_said_at_once(tmp_path):
    (tmp_path / "docker").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "docker").chmod(0o755)

    assert "Docker's engine does not answer" in entrypoint(tmp_path)[1]


def test_a_bad_input_cannot_command_the_runner(tmp_path):
    log, summary = entrypoint(tmp_path, mode="x\n::warning::y ##[warning]z")

    assert len(log.splitlines()) == 1
    assert "##[" not in log
    assert "input mode" in summary


@pytest.mark.parametrize("path", ["link", "link/junit.xml", "new/../link/junit.xml"])
def test_a_link_in_the_checkout_cannot_redirect_a_report(tmp_path, path):
    (tmp_path / "link").symlink_to(tmp_path / "elsewhere")

    assert "link is a symbolic link" in entrypoint(tmp_path, junit=path)[1]


def test_a_message_cannot_close_its_fence():
    summary = failure_report("a\n```\n<img src=x>\n`````\nb", 2).summary

    assert summary.splitlines()[2] == f"{'`' * 8}text"
    assert summary.endswith(f"\nb\n{'`' * 8}\n")


def test_a_report_that_cannot_be_written_costs_no_other(tmp_path, monkeypatch):
    monkeypatch.setenv("RUNNER_TEMP", str(tmp_path))
    report = Report(0, "", [], {}, files=dict.fromkeys(["junit", "sarif", "results"], "text"))
    outputs = Outputs()

    written = write_files(lambda: report, {"junit": tmp_path, "sarif": tmp_path / "s"}, outputs)

    assert list(written) == ["sarif", "results"]
    assert outputs.failures == [f"{tmp_path}: cannot write it: Is a directory."]
