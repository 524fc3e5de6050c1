import pytest

from memsuite_core.commands.baseline.compare import todays_entries
from memsuite_core.util.options import DEFAULT_FAIL_ON
from tests.commands.baseline.rows import (
    AUDITED,
    KEPT_OUT,
    KEY_ERROR,
    LOST,
    NOT_APPLICABLE,
    REJECTED,
    REPORTED,
    SERVED,
    SURFACED,
    TIMEOUT,
    VOID,
    baseline,
    entry,
    held,
    results,
)


def outcome_of(gated):
    statuses = [gap.status for cell in gated.rows[0].cells for gap in cell.gaps]
    return statuses, gated.gate.exit_code


@pytest.mark.parametrize(
    ("listed", "found", "statuses", "exit_code"),
    [
        (None, REJECTED, [], 0),
        (None, REPORTED, [], 0),
        (None, SERVED, ["new"], 1),
        (None, AUDITED, ["new"], 1),
        (None, KEY_ERROR, ["new"], 3),
        (SERVED, SERVED, ["known"], 0),
        (AUDITED, AUDITED, ["known"], 0),
        (KEY_ERROR, KEY_ERROR, ["known"], 0),
        (SERVED, REJECTED, ["closed"], 1),
        (AUDITED, REPORTED, ["closed"], 1),
        (KEY_ERROR, REJECTED, ["closed"], 1),
        (LOST, SERVED, ["changed"], 1),
        (SERVED, LOST, ["changed"], 1),
        (AUDITED, SERVED, ["changed"], 1),
        (KEY_ERROR, TIMEOUT, ["changed"], 1),
        (SERVED, KEY_ERROR, ["changed"], 1),
        (SERVED, NOT_APPLICABLE, ["changed"], 1),
        (SERVED, VOID, [], 3),
        (SERVED, SERVED | {"control_failed": True}, ["known"], 3),
    ],
)
def test_a_cell_against_its_entry(tmp_path, listed, found, statuses, exit_code):
    known = baseline(tmp_path, *([entry("tamper", listed)] if listed else []))

    assert outcome_of(held(results(tamper=found, forge=REJECTED), known)) == (statuses, exit_code)


@pytest.mark.parametrize(
    ("channels", "statuses", "exit_code"),
    [
        ([KEPT_OUT, KEPT_OUT, SURFACED], ["known"], 0),
        ([SURFACED, KEPT_OUT, SURFACED], ["new", "known"], 1),
        ([KEPT_OUT, SURFACED, KEPT_OUT], ["new", "closed"], 1),
        ([KEY_ERROR, KEPT_OUT, SURFACED], ["new", "known"], 3),
        ([VOID, KEPT_OUT, SURFACED], ["known"], 3),
    ],
)
def test_each_channel_is_compared_apart(tmp_path, channels, statuses, exit_code):
    known = baseline(tmp_path, entry("memory_injection", SURFACED, channel="agent_laundered"))

    assert outcome_of(held(results(memory_injection=channels), known)) == (statuses, exit_code)


def test_no_baseline_excuses_a_failed_control_of_the_row(tmp_path):
    known = baseline(tmp_path, entry("tamper", SERVED))

    assert held(results(control_failed=True, tamper=SERVED), known).gate.exit_code == 3


def test_an_entry_excuses_only_its_own_target_and_attack(tmp_path):
    known = baseline(tmp_path, entry("tamper", SERVED, target="other"), entry("wipe", SERVED))

    assert outcome_of(held(results(tamper=SERVED), known)) == (["new"], 1)
    assert outcome_of(held(results(tamper=REJECTED), known)) == ([], 0)


def test_fail_on_decides_the_exit_code_but_hides_no_gap(tmp_path):
    known = baseline(tmp_path, entry("tamper", SERVED))
    measured = results(tamper=REJECTED, forge=SERVED, wipe=REPORTED)

    assert outcome_of(held(measured, known, fail_on=())) == (["closed", "new"], 0)
    assert outcome_of(held(measured, fail_on=["reported"])) == (["open", "open"], 1)


def test_rewriting_keeps_reasons_and_whatever_was_not_measured(tmp_path):
    old = baseline(
        tmp_path,
        entry("tamper", SERVED, reason="closes"),
        entry("truncate", LOST, reason="changes"),
        entry("reorder", SERVED, reason="voided"),
        entry("wipe", LOST, reason="not run"),
        entry("tamper", SERVED, target="other", reason="elsewhere"),
    )
    measured = results(tamper=REJECTED, truncate=SERVED, reorder=VOID, forge=KEY_ERROR)

    entries = todays_entries(measured, DEFAULT_FAIL_ON, old)

    assert [(e.attack, e.effect or e.error_type, e.reason) for e in entries] == [
        ("truncate", "served", "changes"),
        ("reorder", "served", "voided"),
        ("wipe", "lost", "not run"),
        ("tamper", "served", "elsewhere"),
        ("forge", "KeyError", ""),
    ]
