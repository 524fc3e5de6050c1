"""A whole job whose store passes, but whose output goes to a full device."""

import json
import sys
from pathlib import Path

import pytest

from memsuite_core.action import job
from memsuite_core.action.inputs import PREFIX
from memsuite_core.action.runtimes.host import Host


class InstalledHost(Host):
    _python = Path(sys.executable)

    def prepare(self):
        self.out = self._scratch / "out"


@pytest.fixture
def run_job(tmp_path, monkeypatch):
    monkeypatch.setattr(job, "Host", InstalledHost)
    monkeypatch.setattr(job, "make_forgiving", lambda encoding: None)
    monkeypatch.setattr(job.signal, "signal", lambda *arguments: None)

    def run(**changes):
        inputs = {"TARGET": "reference-at-rest", "ATTACKS": "T1", "RUNTIME": "host"}
        variables = {PREFIX + name: value for name, value in inputs.items()}
        variables |= dict.fromkeys(["GITHUB_WORKSPACE", "RUNNER_TEMP"], tmp_path)
        variables |= {"GITHUB_OUTPUT": tmp_path / "out", "GITHUB_STEP_SUMMARY": tmp_path / "page"}
        for name, value in (variables | changes).items():
            monkeypatch.setenv(name, str(value))
        status = job.run_job()
        lines = (tmp_path / "out").read_text().splitlines()
        names = (line.partition("<<")[0] for line in lines[::3])
        return status, dict(zip(names, lines[1::3], strict=True))

    return run


@pytest.mark.slow
def test_the_log_the_summary_and_the_results_have_the_true_status(run_job, tmp_path, capfd):
    status, outputs = run_job(**{f"{PREFIX}SARIF": "/dev/full", f"{PREFIX}JUNIT": "junit.xml"})

    assert (status, outputs["exit-code"], "sarif" in outputs) == (2, "2", False)
    assert capfd.readouterr().out.splitlines()[-1] == "No pass (exit 2): 1 output not written."
    assert (tmp_path / "page").read_text().startswith("**No pass")
    assert json.loads(Path(outputs["results"]).read_text())["gate"]["exit_code"] == 2
    assert 'type="not written"' in (tmp_path / "junit.xml").read_text()


@pytest.mark.slow
def test_a_summary_page_that_cannot_be_written_is_no_pass(run_job, capfd):
    status, outputs = run_job(GITHUB_STEP_SUMMARY="/dev/full")

    assert (status, outputs["exit-code"]) == (2, "2")
    assert capfd.readouterr().out.splitlines()[-1] == "No pass (exit 2): 1 output not written."
