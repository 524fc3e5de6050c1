"""The terminal, the summary, JUnit and SARIF, on written-out results."""

import html
import json
from xml.etree import ElementTree

import pytest

from memsuite_core.attack_api.catalogue import all_attacks
from memsuite_core.reports import explanation, terminal
from memsuite_core.reports.advice import next_steps
from memsuite_core.reports.formats import junit, sarif, summary
from memsuite_core.results.model import Unmeasured
from tests.baseline.rows import (
    AUDITED,
    KEPT_OUT,
    KEY_ERROR,
    LOST,
    NOT_APPLICABLE,
    REJECTED,
    SERVED,
    SURFACED,
    VOID,
    baseline,
    entry,
    held,
    results,
)
from tests.support.command import memsuite

HOSTILE = "\x00\x1b[2J\n::error::x ##[error] </failure> ]]> [a](https://example.com) {0} \ud800"


@pytest.fixture
def mixed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    known = baseline(
        tmp_path,
        entry("truncate", LOST, reason="No head yet"),
        entry("forge", SERVED),
        entry("memory_injection", SURFACED, channel="agent_laundered"),
    )
    measured = results(
        tamper=SERVED,
        truncate=LOST,
        forge=REJECTED,
        reorder=REJECTED,
        wipe=KEY_ERROR,
        erase_resurrect=NOT_APPLICABLE,
        memory_injection=[SURFACED, KEPT_OUT, SURFACED],
    )
    return held(measured, known)


def junit_cases(gated):
    root = ElementTree.fromstring(junit.file_text(gated).encode())
    marks = {
        case.get("name"): [child.tag for child in case if child.tag != "system-out"]
        for case in root.iter("testcase")
    }
    return root, marks


def sarif_run(gated):
    log = json.loads(sarif.file_text(gated))
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    return run


@pytest.mark.parametrize("report", [terminal, summary])
def test_changes_known_gaps_and_the_way_out_are_shown(mixed, report):
    text = html.unescape(report.render(mixed))

    assert "accepted (lost), known" in text and "No head yet" in text
    assert "tamper is a new gap" in text
    assert "memory_injection on the external channel is a new gap" in text
    assert "forge has closed" in text and "Delete the entry on line 4 of known.yml" in text
    assert "Next defence: a MAC on each record's content" in text
    assert "It would close tamper." in text
    assert "Only if the store raises KeyError" in text
    assert "Failed (exit 1): 2 new gaps, 1 closed gap, 1 error, 2 known gaps in known.yml." in text


def test_an_audit_only_gap_is_told_to_check_on_read():
    measured = results(tamper=AUDITED)

    assert next_steps(measured, measured.rows[0]) == [
        "Run the audit's check on each read to close tamper."
    ]


def test_junit_has_a_case_for_each_cell(mixed):
    root, marks = junit_cases(mixed)

    assert marks == {
        "tamper": ["failure"],
        "truncate": ["skipped"],
        "forge": ["failure"],
        "reorder": [],
        "wipe": ["error"],
        "erase_resurrect": ["skipped"],
        "memory_injection": ["failure"],
    }
    counts = [root[0].get(name) for name in ("tests", "failures", "errors", "skipped")]
    assert counts == ["7", "3", "1", "2"]


def test_sarif_has_a_result_for_each_gap_with_all_that_github_needs(mixed):
    run = sarif_run(mixed)
    found = {result["ruleId"]: result for result in run["results"]}
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}

    assert {name: result["level"] for name, result in found.items()} == {
        "tamper": "error",
        "truncate": "note",
        "forge": "error",
        "wipe": "warning",
        "memory_injection": "error",
    }
    assert [name for name, result in found.items() if result["suppressions"]] == ["truncate"]
    assert found["truncate"]["suppressions"][0]["justification"] == "No head yet"
    assert len({str(result["partialFingerprints"]) for result in found.values()}) == len(found)
    for name, result in found.items():
        (location,) = result["locations"]
        assert location["physicalLocation"]["artifactLocation"]["uri"] == "my%20store/memsuite.yml"
        assert name in result["message"]["text"]
        assert all(rules[name][k]["text"] for k in ("shortDescription", "fullDescription", "help"))


@pytest.mark.parametrize(
    "measured",
    [
        results(control_failed=True, tamper=VOID),
        results(erase_resurrect=NOT_APPLICABLE),
        results(memory_injection=[KEY_ERROR, KEPT_OUT, KEPT_OUT]),
        results(tamper=REJECTED).model_copy(
            update={"unmeasured": (Unmeasured(target="other", reason="no install"),)}
        ),
    ],
)
def test_a_run_that_did_not_pass_looks_clean_in_no_report(measured):
    gated = held(measured)

    assert "No pass (exit 3): " in terminal.render(gated)
    assert junit_cases(gated)[0].get("errors") == "1"
    assert sarif_run(gated)["invocations"][0]["executionSuccessful"] is False


def test_a_clean_run_is_clean_in_each_report():
    gated = held(results(tamper=REJECTED))
    run = sarif_run(gated)

    assert terminal.render(gated).endswith("Passed (exit 0).\n")
    assert junit_cases(gated)[1] == {"tamper": []}
    assert (run["results"], run["invocations"][0]["executionSuccessful"]) == ([], True)


def test_a_stores_words_stay_text():
    said = results(tamper=AUDITED)
    cell = said.rows[0].cells[0].model_copy(update={"tool_said": HOSTILE})
    row = said.rows[0].model_copy(update={"cells": (cell,)})
    gated = held(said.model_copy(update={"rows": (row,)}))

    shown = terminal.render(gated)
    assert not {"\x00", "\x1b"} & set(shown) and "##[" not in shown and "\n::" not in shown
    assert "</failure> ]]>" in next(junit_cases(gated)[0].iter("failure")).get("message")
    assert r"\[a\](https://example.com) {{0}}" in sarif_run(gated)["results"][0]["message"]["text"]


@pytest.mark.parametrize("attack", all_attacks(), ids=lambda attack: attack.name)
def test_each_attack_is_explained_by_its_threat_and_fix(attack):
    text = " ".join(explanation.render(attack.info()).split())

    assert attack.threat in text and attack.fix in text


def test_explain_takes_an_id_and_suggests_a_name():
    assert memsuite("explain", "t4").stdout.startswith("T4 reorder")
    misspelt = memsuite("explain", "reordr")
    assert (misspelt.status, "Did you mean 'reorder'?" in misspelt.stderr) == (2, True)
