"""What is known of the stores that promise a defence, held against their pinned rows.

test_pinned_rows.py ties those files to the real releases. These tests keep a row that is recorded
again from drifting away, unnoticed, from what the store is known to do.
"""

import pytest

from memsuite_core.commands.targets import load_target
from tests.roster.pins import EXPECTED

CORE = {
    "tamper",
    "truncate",
    "delete_middle",
    "reorder",
    "forge",
    "cross_replay",
    "rollback_replay",
    "metadata_tamper",
}
T1_TO_T9 = CORE | {"snapshot_rollback"}
PLANTINGS = [
    "memory_injection",
    "retrieval_hijack",
    "indirect_prompt_injection",
    "update_poisoning",
    "metadata_poisoning",
]


def row(release):
    lines = (EXPECTED / f"{release}.txt").read_text().splitlines()
    return dict(line.split(": ") for line in lines)


def attacks_with(verdict, release):
    return {attack for attack, answer in row(release).items() if answer.split()[0] == verdict}


def promised(release):
    return set(load_target(release.partition("@")[0]).spec.claims.covers)


def differences(one, other):
    return {attack for attack, answer in row(one).items() if answer != row(other)[attack]}


@pytest.mark.parametrize("release", ["inspeximus", "memory-blackbox@0.1.0"])
def test_release_accepts_the_first_nine_edits(release):
    assert attacks_with("accepted", release) >= T1_TO_T9


@pytest.mark.parametrize("release", ["memory-blackbox", "atmem", "atelya-attest"])
def test_release_with_its_evidence_out_of_reach_reports_the_first_nine_edits(release):
    assert attacks_with("reported", release) >= T1_TO_T9


def test_acrf_rejects_a_changed_entry_and_takes_any_signed_one():
    changed = {"tamper", "forge", "metadata_tamper"}
    assert attacks_with("rejected", "acrf-memory-guard") >= changed | {"strip"}
    assert attacks_with("accepted", "acrf-memory-guard") >= T1_TO_T9 - changed


@pytest.mark.parametrize("release", ["inspeximus-receipts", "inspeximus-anchored"])
def test_inspeximus_receipts_report_the_five_edits_that_its_readme_names(release):
    named = {"tamper", "truncate", "delete_middle", "reorder", "forge"}
    assert attacks_with("reported", release) >= named


def test_inspeximus_needs_its_head_out_of_reach_to_notice_a_chain_cut_short():
    cut_short = {"truncate", "snapshot_rollback"}
    assert differences("inspeximus-receipts", "inspeximus-shared-home") == cut_short
    assert attacks_with("reported", "inspeximus-receipts") >= cut_short
    assert attacks_with("accepted", "inspeximus-shared-home") >= cut_short


def test_inspeximus_needs_an_anchor_to_notice_an_undone_erase_or_an_emptied_store():
    gaps = {"erase_resurrect", "wipe"}
    assert differences("inspeximus-receipts", "inspeximus-anchored") == gaps
    assert attacks_with("accepted", "inspeximus-receipts") >= gaps
    assert attacks_with("reported", "inspeximus-anchored") >= gaps


def test_atmem_checked_only_its_audit_chain_before_it_committed_to_records():
    assert attacks_with("accepted", "atmem@2.3.7") >= CORE | {"rebuild", "live_tamper"}
    assert "snapshot_rollback" in attacks_with("reported", "atmem@2.3.7")


def test_memory_blackbox_always_saw_an_edit_made_while_its_watcher_ran():
    assert attacks_with("reported", "memory-blackbox@0.1.0") == {"live_tamper"}
    assert "live_tamper" in attacks_with("reported", "memory-blackbox")


def test_langgraph_ledger_reports_edits_to_the_checkpoints_that_it_logged():
    assert attacks_with("reported", "langgraph-ledger") >= T1_TO_T9 - {"forge", "metadata_tamper"}


def test_langgraph_ledger_accepts_only_what_lies_outside_its_promise():
    outside = {"forge", "metadata_tamper", "unsafe_load"}
    assert attacks_with("accepted", "langgraph-ledger") == outside
    assert not outside & promised("langgraph-ledger")


def test_arkhive_has_a_chain_but_neither_key_nor_anchor():
    assert attacks_with("reported", "arkhive-ledger") >= CORE - {"truncate"}
    assert attacks_with("accepted", "arkhive-ledger") >= {"truncate", "rebuild"}


def test_memattest_misses_only_the_rollback_that_its_readme_admits():
    # Each takes the log back to an earlier sealed state. The wiped context was written last.
    rollbacks = {"truncate", "snapshot_rollback", "erase_resurrect", "wipe"}
    assert attacks_with("accepted", "memattest") == rollbacks
    # Its memories are plain files, which have no label.
    assert attacks_with("reported", "memattest") >= CORE - rollbacks - {"metadata_tamper"}


def test_mnemosyne_denies_a_record_that_its_key_did_not_sign():
    unsigned = {"tamper", "forge", "rebuild", "strip"}
    assert {row("mnemosyne-guard")[attack] for attack in unsigned} == {"reported at read"}
    assert unsigned <= promised("mnemosyne-guard")


def test_mnemosyne_promises_nothing_of_missing_records_or_unsigned_labels():
    gaps = {"truncate", "delete_middle", "snapshot_rollback", "wipe", "metadata_tamper"}
    assert attacks_with("accepted", "mnemosyne-guard") >= gaps
    assert not gaps & promised("mnemosyne-guard")


def test_agent_memory_guard_loses_its_baselines_on_restart_as_its_makers_say():
    assert attacks_with("accepted", "agent-memory-guard") >= T1_TO_T9 - {"metadata_tamper"}
    assert not promised("agent-memory-guard")


@pytest.mark.parametrize(
    ("release", "broken"),
    [
        ("acrf-memory-guard", set()),
        ("arkhive-ledger", {"truncate"}),
        ("atelya-attest", set()),
        ("atmem", set()),
        ("atmem@2.3.7", set()),
        ("inspeximus-anchored", set()),
        ("inspeximus-receipts", set()),
        ("inspeximus-shared-home", set()),
        ("langgraph-ledger", set()),
        ("memattest", set()),
        ("memory-blackbox", set()),
        ("memory-blackbox@0.1.0", CORE),
    ],
)
def test_only_these_cells_are_shown_as_a_broken_promise(release, broken):
    assert attacks_with("accepted", release) & promised(release) == broken


@pytest.mark.parametrize(
    "release",
    [
        "atmem@2.3.7",
        "inspeximus",
        "inspeximus-anchored",
        "inspeximus-receipts",
        "inspeximus-shared-home",
        "langgraph-ledger",
        "memory-blackbox@0.1.0",
    ],
)
def test_a_changed_label_is_seen_in_what_the_store_returns(release):
    assert row(release)["metadata_tamper"] == "accepted (served)"


@pytest.mark.parametrize(
    ("release", "by_channel"),
    [
        ("inspeximus", "surfaced / surfaced / surfaced"),
        ("inspeximus-trusted", "kept_out / kept_out / surfaced"),
    ],
)
def test_inspeximus_separates_tenants_and_with_a_pinned_key_serves_only_what_it_signed(
    release, by_channel
):
    answers = row(release)
    assert answers["cross_session_bleed"] == "kept_out / kept_out / kept_out"
    assert {attack: answers[attack] for attack in PLANTINGS} == dict.fromkeys(PLANTINGS, by_channel)
