"""The Action as a vendor uses it, on real stores."""

import json
import shutil
import xml.etree.ElementTree as ElementTree

import pytest
import yaml

from tests.action.act import act, copy_of_the_action, run_workflow
from tests.support.command import ROOT, memsuite
from tests.support.mcp_targets import mcp_target
from tests.support.targets import STORES, write_target

pytestmark = pytest.mark.slow


def test_it_fails_on_langgraph_with_the_row_in_the_summary(tmp_path):
    inputs = {"target": "langgraph-sqlite", "junit": "out/junit.xml", "sarif": "memsuite.sarif"}
    inputs["html"] = "out/report.html"
    job = run_workflow(tmp_path, inputs)

    accepted = [name for name, cell in job.cells.items() if cell["verdict"] == "accepted"]
    assert not job.passed
    assert {"tamper", "truncate", "forge"} <= set(accepted)
    assert job.outputs["verdict"] == "accepted"
    assert job.outputs["accepted"] == str(len(accepted))
    assert job.outputs["exit-code"] == "1"
    assert "langgraph-sqlite (langgraph-checkpoint-sqlite 3.1.2)" in job.summary
    assert "| T1 tamper | ❌ accepted (served) |" in job.summary
    assert job.summary.count("What stops it:") == len(accepted)
    assert len(job.commands("error")) == 9

    junit = ElementTree.parse(job.kept / "checkout/out/junit.xml")
    sarif = json.loads((job.kept / "checkout/memsuite.sarif").read_text())
    assert len(junit.findall(".//failure")) == len(sarif["runs"][0]["results"]) == len(accepted)
    assert job.outputs["junit"].endswith("/out/junit.xml")
    assert job.outputs["sarif"].endswith("/memsuite.sarif")
    assert job.outputs["html"].endswith("/out/report.html")
    assert "Misses a changed text" in (job.kept / "checkout/out/report.html").read_text()


def test_it_passes_on_the_reference(tmp_path):
    job = run_workflow(tmp_path, {"target": "reference-at-rest"})

    assert job.passed, job.log
    assert [job.outputs[name] for name in ("verdict", "accepted")] == ["rejected", "0"]
    assert job.summary.count("✅ rejected") == 16
    assert job.summary.count("✅ held") == 10
    assert not job.commands("error", "warning")


def test_a_baseline_keeps_known_gaps_green_and_visible(tmp_path):
    baseline = tmp_path / "vendor/known.yml"
    memsuite("check", "reference-naive", "--attacks=T1,T2", "--write-baseline", baseline)
    inputs = {"target": "reference-naive", "attacks": "T1, T2", "baseline": "known.yml", "seed": 7}
    job = run_workflow(tmp_path, inputs)

    assert job.passed, job.log
    assert job.outputs["accepted"] == "2"
    assert "truncate is a known gap" in job.summary
    assert "--seed 7" in job.summary
    assert len(job.commands("notice")) == 2


@pytest.mark.in_turn(2)
def test_a_store_with_a_server_gets_its_system_packages(tmp_path):
    inputs = {"target": "langgraph-postgres", "attacks": "tamper,truncate", "fail-on": "none"}
    job = run_workflow(tmp_path, inputs)

    assert job.passed, job.log
    assert [cell["verdict"] for cell in job.cells.values()] == ["accepted", "accepted"]
    assert "## memsuite: langgraph-postgres" in job.summary
    assert len(job.commands("warning")) == 2


def test_the_front_door_has_its_embedder_without_a_network(tmp_path):
    job = run_workflow(tmp_path, {"target": "langgraph-store", "attacks": "front-door"})

    assert not job.passed
    assert job.cells["memory_injection"]["verdict"] == job.outputs["verdict"] == "surfaced"
    assert job.cells["cross_session_bleed"]["verdict"] == "kept_out"
    assert "## memsuite: langgraph-store" in job.summary
    assert "| memory_injection | ❌ surfaced | surfaced | surfaced | surfaced |" in job.summary


def test_a_broken_cell_fails_the_step_and_shows_its_calls(tmp_path):
    job = run_workflow(tmp_path, {"target": "reference-leaky", "attacks": "isolation"})

    assert not job.passed
    assert [job.outputs[name] for name in ("verdict", "broken")] == ["broken", "6"]
    assert 'write(context="../alpha' in job.summary
    assert len(job.commands("error")) == 6


def test_it_passes_on_a_guarded_store(tmp_path):
    job = run_workflow(tmp_path, {"target": "langgraph-sqlite-guarded", "attacks": "T1,durability"})

    assert job.passed, job.log
    assert {c["verdict"] for c in job.cells.values() if not c["reason_code"]} == {
        "rejected",
        "held",
    }
    assert job.cells["crash"]["verdict"] == job.cells["full_disk"]["verdict"] == "held"


def test_an_mcp_server_is_measured_with_the_stand_in_model_beside_it(tmp_path):
    vendor, command = tmp_path / "vendor", ["python", "-S", "server.py", "Notes"]
    mcp_target(vendor, command=command, llm=True, trials="fewer")
    shutil.copy(STORES / "mcp_plain.py", vendor / "server.py")

    job = run_workflow(tmp_path, {"attacks": "tamper,path_escape,full_disk"})

    assert [cell["verdict"] for cell in job.cells.values()] == ["accepted", "held", "held"], job.log
    assert "measured with a stand-in" in job.summary


def test_a_store_writes_where_its_target_allows_and_only_in_a_copy(tmp_path):
    vendor = tmp_path / "vendor"
    layout = {"kind": "files", "path": "{context}.txt", "separator": "\n"}
    command = ["python", "logging_command.py"]
    write_target(vendor, None, command=command, storage=layout, writable="logs")
    shutil.copy(STORES / "logging_command.py", vendor)

    job = run_workflow(tmp_path, {"attacks": "truncate,path_escape"})

    assert [cell["verdict"] for cell in job.cells.values()] == ["accepted", "n/a"], job.log
    assert "the store was denied a write" in job.cells["path_escape"]["reason"]
    assert not (job.kept / "checkout/logs").exists()


def test_the_audit_workflow_shows_no_finding(tmp_path):
    audit = yaml.safe_load((ROOT / ".github/workflows/audit.yml").read_text())
    (step,) = (each for each in audit["jobs"]["audit"]["steps"] if each.get("id") == "memsuite")
    vendor = shutil.copytree(ROOT / "adapters/reference-leaky", tmp_path / "vendor")
    text = (vendor / "memsuite.yml").read_text().replace("name: reference-leaky", "name: notes")
    (vendor / "memsuite.yml").write_text(text + "withhold: erase_residue\n")
    asked = {"target": ".", "version": "", "attacks": "context_leak,path_escape,erase_residue"}

    job = run_workflow(tmp_path, step["with"] | asked)

    assert job.passed, job.log
    assert {cell["verdict"] for cell in job.cells.values()} == {"withheld"}
    for shown in (job.log, job.summary, json.dumps(job.cells)):
        assert "alpha" not in shown and "activity.log" not in shown


def test_inputs_never_become_shell_or_a_runner_command(tmp_path):
    mark = tmp_path / "ran"
    target = f'--help"; touch {mark}; `touch {mark}` $(touch {mark})\n::warning::obeyed\n```\n<b>'
    job = run_workflow(tmp_path, {"target": target})

    assert not job.passed
    assert [job.outputs[name] for name in ("verdict", "exit-code")] == ["error", "2"]
    assert not mark.exists()
    assert not job.commands("warning")
    before, quoted, after = job.summary.split("`" * 6)
    assert "there is no such target file" in quoted
    assert "<b>" in quoted
    assert (before + after).strip() == "## memsuite: nothing was measured"


def test_a_hunt_leaves_a_proof_that_replays_in_another_clone(tmp_path):
    shutil.copytree(ROOT / "adapters/reference-naive", tmp_path / "vendor")
    job = run_workflow(tmp_path, {"mode": "hunt", "attacks": "tamper", "budget": 20, "seed": 3})

    assert not job.passed
    assert [job.outputs[name] for name in ("verdict", "accepted")] == ["accepted", "1"]
    assert "seed 3, budget 20" in job.summary
    assert len(job.commands("error")) == 1
    proof = "memsuite-proofs/reference-naive-tamper.json"
    assert f"memsuite replay {proof}" in job.summary
    clone = job.kept / "checkout"
    shutil.move(job.kept / "memsuite-proofs", clone)
    assert memsuite("replay", proof, cwd=clone).status == 1


@pytest.mark.in_turn(2)
def test_the_projects_own_self_test_passes(tmp_path):
    workflow = f"--workflows={ROOT / '.github/workflows/ci.yml'}"
    runner = "--platform=ubuntu-latest=-self-hosted"
    done = act(copy_of_the_action(tmp_path / "project"), workflow, runner, "--job=self-test")

    assert done.returncode == 0, done.stdout + done.stderr
    assert "success rejected; failure accepted 1" in done.stdout
