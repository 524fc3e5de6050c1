"""The two trusted steps. The last one is handed results as a hostile store might leave them."""

import json
import os

import pytest

from memsuite_core.action.inputs import PREFIX
from memsuite_core.action.steps.main import run_step
from memsuite_core.util import limits

ACCEPTED = {"attack": "tamper", "attack_version": 1, "verdict": "accepted", "effect": "served"}
REJECTED = {"attack": "forge", "attack_version": 1, "verdict": "rejected", "detected_at": "read"}
PROOF = {
    "target": "notes",
    "attack": "tamper",
    "attack_version": 1,
    "seed": 1,
    "steps": [{"do": "tamper"}],
    "story": "changed a text",
    "outcome": {"verdict": "accepted"},
    "served": [],
}
HUNT = {"target": "notes", "seed": 1, "budget": 5}


@pytest.fixture
def step(tmp_path, monkeypatch, capsys):
    def run(*arguments, **inputs):
        monkeypatch.chdir(tmp_path)
        for name, value in inputs.items():
            monkeypatch.setenv(PREFIX + name.upper(), value)
        status = run_step(arguments)
        printed = capsys.readouterr()
        return status, json.loads(printed.out) if status == 0 else printed.err

    return run


@pytest.fixture
def report(tmp_path, step):
    def run(results, measuring_status=0, **inputs):
        (tmp_path / "results.json").write_text(json.dumps(results))
        return step("report", ".", str(measuring_status), **inputs)

    return run


def row_of(*cells):
    return {"rows": [{"target": "notes", "cells": cells}]}


def test_the_plan_names_the_system_packages(step):
    assert step("plan", target="openai-agents-redis") == (
        0,
        {"system_packages": ["redis-server"], "writes_files": False},
    )


def test_a_url_target_needs_the_host_runtime(tmp_path, step):
    (tmp_path / "memsuite.yml").write_text("name: service\nurl: http://127.0.0.1:9/\n")
    status, message = step("plan")

    assert status == 2
    assert "Set 'runtime: host'" in message
    assert step("plan", runtime="host") == (0, {"system_packages": [], "writes_files": False})


@pytest.mark.parametrize("name", ["attacks", "fail_on", "baseline"])
def test_a_misspelt_input_is_refused_before_the_install(step, name):
    status, message = step("plan", target="reference-naive", **{name: "tampr"})

    assert status == 2
    assert "tampr" in message


def test_the_level_comes_from_the_cells_whatever_the_row_claims(report):
    _, reply = report({"rows": [{"target": "notes", "level": 4, "cells": [ACCEPTED]}]})

    assert "Level 0 of 4" in reply["summary"]


def test_the_cells_decide_whatever_the_results_claim(report):
    excused = ACCEPTED | {"gaps": [{"status": "known", "fails": False}]}
    _, reply = report(row_of(excused, REJECTED) | {"gate": {"fail_on": [], "exit_code": 0}})

    assert reply["exit_code"] == 1
    assert reply["outputs"] == {
        "verdict": "accepted",
        "accepted": "1",
        "surfaced": "0",
        "broken": "0",
    }
    assert json.loads(reply["files"]["results"])["gate"]["exit_code"] == 1


@pytest.mark.parametrize(
    ("results", "measuring_status", "expected"),
    [(row_of(REJECTED), 0, 0), (row_of(REJECTED), 1, 1), (row_of(), 0, 3), ({"rows": []}, 0, 3)],
)
def test_a_pass_needs_measured_cells_and_a_clean_exit(report, results, measuring_status, expected):
    assert report(results, measuring_status)[1]["exit_code"] == expected


def _link_to_good_results(path):
    path.with_name("elsewhere").write_text(json.dumps(row_of(REJECTED)))
    path.symlink_to("elsewhere")


def _too_large(path):
    path.write_text(json.dumps(row_of(REJECTED)) + " " * limits.JSON_BYTES)


@pytest.mark.parametrize(
    "leave",
    [
        lambda path: None,
        lambda path: path.write_text("{"),
        lambda path: path.write_text(json.dumps(row_of(REJECTED | {"verdict": "x\naccepted=0"}))),
        os.mkfifo,
        _link_to_good_results,
        _too_large,
    ],
)
def test_what_is_not_a_results_file_is_no_pass(tmp_path, step, leave):
    leave(tmp_path / "results.json")
    status, message = step("report", ".", "0")

    assert status == 3
    assert "left no valid results" in message


def test_a_proofs_file_name_is_never_the_stores_choice(report):
    results = HUNT | {"findings": [{"proof": PROOF, "file": "../../elsewhere"}]}
    _, reply = report(results, mode="hunt")

    assert reply["exit_code"] == 1
    assert list(reply["proofs"]) == ["notes-tamper.json"]
    assert "elsewhere" not in json.dumps(reply)
    assert report(HUNT | {"findings": [{"proof": PROOF | {"target": "../x"}}]})[0] == 3


@pytest.mark.parametrize(("doubts", "verdict", "code"), [([], "none", 0), (["crash"], "n/a", 3)])
def test_a_hunt_without_a_landing(report, doubts, verdict, code):
    _, reply = report(HUNT | {"doubts": doubts}, mode="hunt")

    assert (reply["outputs"]["verdict"], reply["exit_code"]) == (verdict, code)
    assert len(reply["annotations"]) == len(doubts)


def test_a_report_may_not_replace_an_input(tmp_path, step):
    (tmp_path / "memsuite.yml").write_text("name: notes\ncommand: [node]\n")

    status, message = step("plan", junit="memsuite.yml")

    assert (status, "input junit: memsuite.yml is a target file" in message) == (2, True)
