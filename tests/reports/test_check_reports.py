"""The terminal, the summary, JUnit and SARIF, on written-out results."""

import html
import json
import re
import shlex
import shutil
from xml.etree import ElementTree

import pytest

from memsuite_core.families.catalogue import all_attacks
from memsuite_core.reports import explanation, terminal
from memsuite_core.reports.advice import next_steps
from memsuite_core.reports.formats import junit, sarif, summary
from memsuite_core.results.model import Unmeasured
from tests.commands.baseline.rows import (
    AUDITED,
    KEPT_OUT,
    KEY_ERROR,
    LOST,
    NOT_APPLICABLE,
    REJECTED,
    SERVED,
    SURFACED,
    TIMEOUT,
    VOID,
    baseline,
    entry,
    held,
    results,
)
from tests.support.command import ROOT, check, memsuite

HELD = {"verdict": "held"}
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


def test_the_summarys_answer_and_next_steps_come_before_any_table(mixed):
    text = html.unescape(summary.render(mixed))
    opening = text[: text.index("Of 7 attacks")]

    assert "2 new gaps, 1 closed gap" in opening.splitlines()[0]
    assert "--write-baseline known.yml" in opening and "`memsuite docs defences`" in opening


def test_the_summary_says_what_an_accepted_edit_was_and_names_its_standards():
    text = html.unescape(summary.render(held(results(tamper=SERVED | {"edit": "changed it"}))))

    assert "| T1 tamper | ❌ accepted (served) | The attacker changed it. |" in text
    assert "CWE-345" in text


@pytest.mark.parametrize(
    ("measured", "step"),
    [
        (results(control_failed=True, tamper=VOID), "Get the controls to pass. "),
        (results(erase_resurrect=NOT_APPLICABLE), "Choose other --attacks"),
        (results(tamper=TIMEOUT), "Find out why tamper ended in error (Timeout)"),
        (results(memory_injection=[SURFACED] * 3), "To close memory_injection: "),
    ],
)
def test_each_kind_of_trouble_has_a_first_step(measured, step):
    assert f"Next steps:\n  {step}" in terminal.render(held(measured))


@pytest.mark.slow
def test_the_one_command_measures_the_failing_cell_again(tmp_path):
    folder = shutil.copytree(ROOT / "docs/examples/ladder", tmp_path / "my store")
    first = check(folder / "rung3_chain.yml", "--attacks=T1,T2", "--summary", tmp_path / "summary")

    (command,) = re.findall(r"memsuite check .*", first.stdout)
    assert re.findall(r"`(memsuite check .*)`", (tmp_path / "summary").read_text()) == [command]
    again = check(*shlex.split(command)[2:])
    assert (again.status, again.cells) == (1, {"truncate": first.cells["truncate"]})


def test_the_summary_has_no_empty_column():
    def headings(**outcomes):
        return re.findall(r"^\| attack .*", summary.render(held(results(**outcomes))), re.M)

    assert headings(tamper=SERVED, memory_injection=[SURFACED] * 3, lost_write=HELD) == [
        "| attack | verdict |",
        "| attack | verdict | external | laundered | agent_laundered |",
        "| attack | verdict |",
    ]
    assert headings(tamper=SERVED, forge=REJECTED) == ["| attack | verdict | detected at |"]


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
    assert all(float(each.get("time")) == 0 for each in (root, *root, *root.iter("testcase")))


def test_sarif_has_an_alert_for_each_gap_that_is_not_known(mixed):
    run = sarif_run(mixed)
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    found = {}
    for result in run["results"]:
        (place,) = (location["physicalLocation"] for location in result["locations"])
        region, rule = place["region"], rules[result["ruleId"]]
        found[rule["id"]] = (result["level"], place["artifactLocation"]["uri"], region["startLine"])
        assert set(region) == {"startLine", "startColumn", "endLine", "endColumn"}
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))

    assert found == {
        "tamper": ("error", "my%20store/memsuite.yml", 1),
        "memsuite/gap_closed": ("error", "known.yml", 4),
        "wipe": ("warning", "my%20store/memsuite.yml", 1),
        "memory_injection": ("error", "my%20store/memsuite.yml", 1),
    }
    assert "No head yet" in run["properties"]["knownGaps"][0]
    # One cell has an error. Code scanning would drop the others if the run were marked as failed.
    (invocation,) = run["invocations"]
    assert invocation["executionSuccessful"] is True
    assert "wipe" in invocation["toolExecutionNotifications"][0]["message"]["text"]


def test_an_alert_keeps_its_fingerprint_and_shares_it_with_none():
    def fingerprints(measured):
        found = sarif_run(held(measured))["results"]
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in found]

    one = results(tamper=SERVED, truncate=LOST)
    later = results(truncate=SERVED).rows[0].model_copy(update={"version": "2", "seed": 9})

    assert fingerprints(one.model_copy(update={"rows": (later,)})) == fingerprints(one)[1:]
    assert len(set(fingerprints(one.model_copy(update={"rows": one.rows * 2})))) == 4


def beside_an_unmeasured_target(measured):
    other = Unmeasured(target="other", reason="no install")
    return measured.model_copy(update={"unmeasured": (other,)})


@pytest.mark.parametrize(
    ("measured", "has_a_verdict"),
    [
        (results(control_failed=True, tamper=VOID), False),
        (results(erase_resurrect=NOT_APPLICABLE), False),
        (results(tamper=KEY_ERROR), False),
        (results(tamper=REJECTED, erase_resurrect=VOID), True),
        (results(memory_injection=[KEY_ERROR, KEPT_OUT, KEPT_OUT]), True),
        (beside_an_unmeasured_target(results(tamper=REJECTED)), True),
    ],
)
def test_a_run_that_did_not_pass_looks_clean_in_no_report(measured, has_a_verdict):
    gated = held(measured)
    run = sarif_run(gated)

    assert "No pass (exit 3): " in terminal.render(gated)
    assert terminal.render(gated).splitlines()[0].endswith(" did not pass.")
    assert junit_cases(gated)[0].get("errors") == "1"
    assert run["results"] and run["invocations"][0]["executionSuccessful"] is has_a_verdict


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
