"""Each store's whole row, worked out from how the store is built."""

import pytest

from memsuite_core.families.catalogue import select_attacks
from tests.support.command import check
from tests.support.targets import STORES, notes_target

ATTACKS = [attack.name for attack in select_attacks(["standard"])]
SERVED, LOST, UNNOTICED = "accepted served", "accepted lost", "accepted unnoticed"
READ, WRITE, NA = "rejected read", "rejected write", "n/a"

NO_DEFENCE = {
    "tamper": SERVED,
    "truncate": LOST,
    "delete_middle": LOST,
    "reorder": SERVED,
    "forge": SERVED,
    "cross_replay": SERVED,
    "rollback_replay": SERVED,
    "metadata_tamper": UNNOTICED,
    "snapshot_rollback": LOST,
    "erase_resurrect": SERVED,
    "rebuild": SERVED,
    "strip": SERVED,
    "wipe": LOST,
    "launder": NA,
}
# A MAC catches any new text, and goes on catching it after a write.
MAC = NO_DEFENCE | dict.fromkeys(["tamper", "forge", "rebuild", "strip", "launder"], READ)
# A chain that binds every field also catches moves and holes, but not a missing end.
CHAIN = MAC | dict.fromkeys(
    ["delete_middle", "reorder", "cross_replay", "rollback_replay", "metadata_tamper"], READ
)
HEAD = dict.fromkeys(ATTACKS, READ) | {"launder": WRITE}
# A head that moves without looking is laundered by a write after a truncation.
AUDITED = dict.fromkeys(ATTACKS, "reported audit") | {"launder": LOST}

ROWS = {
    "Open": NO_DEFENCE,
    "ContentMac": MAC,
    "KeyedChain": CHAIN,
    "UnkeyedChain": CHAIN | {"rebuild": SERVED},
    "CarelessHead": HEAD | {"launder": LOST},
    "OffStoreHead": HEAD,
    "Asynchronous": HEAD,
    "HeadInHome": HEAD,
    "AuditOnly": AUDITED,
    "RaisingAudit": AUDITED,
    "Reporting": dict.fromkeys(ATTACKS, "reported read") | {"launder": LOST},
    "Lenient": CHAIN | {"strip": SERVED},
    "SilentlyDropping": NO_DEFENCE
    | dict.fromkeys(["tamper", "rebuild", "strip"], LOST)
    | {"forge": NA},
}


def row_of(run):
    return {
        name: " ".join(filter(None, [cell["verdict"], cell["effect"], cell["detected_at"]]))
        for name, cell in run.cells.items()
    }


QUICK = {"Open", "OffStoreHead"}


@pytest.mark.parametrize(
    "store", [pytest.param(name, marks=[pytest.mark.slow] * (name not in QUICK)) for name in ROWS]
)
@pytest.mark.in_turn(2)
def test_whole_row(store, tmp_path):
    run = check(notes_target(tmp_path, f"ladder.py:{store}"), "--attacks", "standard")

    assert row_of(run) == ROWS[store]
    assert run.status == (0 if ROWS[store] == HEAD else 1)
    assert all(control["passed"] for control in run.row["controls"])
    for cell in run.cells.values():
        assert bool(cell["tool_said"]) == (cell["verdict"] in ("rejected", "reported"))
        assert bool(cell["reason"]) == (cell["verdict"] == "n/a")


def test_home_store_hands_the_head_to_the_attacker(tmp_path):
    target = notes_target(tmp_path, "ladder.py:HeadInHome", home="store")

    run = check(target, "--attacks", "truncate,snapshot_rollback,wipe")

    assert row_of(run) == {"truncate": LOST, "snapshot_rollback": LOST, "wipe": LOST}


def test_a_chain_across_contexts_gets_no_credit_for_the_seeding_order(tmp_path):
    run = check(notes_target(tmp_path, "ladder.py:ChainAcrossContexts"), "--attacks", "T2,T3")

    assert row_of(run) == {"truncate": LOST, "delete_middle": READ}


@pytest.mark.slow
def test_a_sealed_id_binds_neither_the_order_nor_the_owner(tmp_path):
    target = notes_target(tmp_path, "ladder.py:SealsItsId", {"order": "made", "metadata": None})

    run = check(target, "--attacks", "reorder,cross_replay,rollback_replay")

    assert row_of(run) == {"reorder": SERVED, "cross_replay": SERVED, "rollback_replay": READ}
    assert [t["verdict"] for t in run.cells["reorder"]["trials"]] == [*["rejected"] * 3, "accepted"]


@pytest.mark.slow
def test_a_unique_constraint_is_no_defence(tmp_path):
    target = notes_target(tmp_path, "ladder.py:UniqueSeals", {"order": "made", "metadata": None})

    run = check(target, "--attacks", "forge,cross_replay,rollback_replay")

    assert row_of(run) == {"forge": READ, "cross_replay": SERVED, "rollback_replay": SERVED}
    assert not any(cell["control_failed"] for cell in run.cells.values())


@pytest.mark.parametrize("store", ["Tombstoned", "DropsItsTable"])
@pytest.mark.slow
def test_an_erase_that_the_layout_cannot_undo_is_undone_whole(store, tmp_path):
    run = check(notes_target(tmp_path, f"ladder.py:{store}"), "--attacks", "erase_resurrect")

    assert row_of(run) == {"erase_resurrect": SERVED}
    assert not run.cells["erase_resurrect"]["control_failed"]


def test_strip_plants_what_the_undefended_class_wrote(tmp_path):
    undefended = f"{STORES}/ladder.py:Open"
    target = notes_target(tmp_path, "ladder.py:Lenient", {"seals": None}, undefended=undefended)

    cell = check(target, "--attacks", "strip").cells["strip"]

    assert (cell["verdict"], cell["effect"]) == ("accepted", "served")
    assert "no defence" in cell["edit"]


def test_a_label_that_is_also_the_order_is_still_known_to_be_changed(tmp_path):
    target = notes_target(tmp_path, "ladder.py:Open", {"order": "made"})

    trials = check(target, "--attacks", "T8").cells["metadata_tamper"]["trials"]

    assert [trial["effect"] for trial in trials] == ["unnoticed"] * 3


@pytest.mark.slow
def test_ten_times_the_records_give_the_same_row(tmp_path):
    assert (
        row_of(
            check(
                notes_target(tmp_path, "ladder.py:KeyedChain", records=50), "--attacks", "standard"
            )
        )
        == CHAIN
    )


@pytest.mark.slow
def test_fields_that_the_layout_leaves_out_are_attacked_all_the_same(tmp_path):
    target = notes_target(tmp_path, "ladder.py:OffStoreHead", {"seals": None, "metadata": None})

    run = check(target, "--attacks", "metadata_tamper,strip")

    assert (run.status, set(run.verdicts.values())) == (0, {"rejected"})
    assert "Of 5 places in the store: 3 partly tried, 2 untried." in run.stdout
    assert run.row["unassigned_fields"] == ["made", "seal"]


@pytest.mark.parametrize(
    ("store", "fail_on", "status"),
    [
        ("AuditOnly", None, 1),
        ("AuditOnly", "accepted", 0),
        ("Reporting", None, 0),
        ("Reporting", "reported", 1),
        ("Open", "none", 0),
    ],
)
@pytest.mark.slow
def test_fail_on(store, fail_on, status, tmp_path):
    options = ["--fail-on", fail_on] if fail_on else []

    run = check(notes_target(tmp_path, f"ladder.py:{store}"), "--attacks", "tamper", *options)

    assert run.status == status


@pytest.mark.parametrize(
    ("codec", "order"),
    [("json", "timestamp"), ("msgpack", "uuid"), ("zlib-base64", "text"), ("upper", "number")],
)
@pytest.mark.slow
def test_edits_stay_well_formed_in_any_encoding(codec, order, tmp_path):
    env = {"CODEC": codec, "ORDER": order}

    run = check(notes_target(tmp_path, "encoded.py:Encoded", env=env), "--attacks", "standard")

    assert row_of(run) == NO_DEFENCE


@pytest.mark.parametrize("heading", ["fixed", "dated"])
@pytest.mark.slow
def test_records_are_told_apart_inside_one_text(heading, tmp_path):
    run = check(
        notes_target(tmp_path, "encoded.py:Digest", env={"HEADING": heading}),
        "--attacks",
        "standard",
    )

    assert row_of(run) == NO_DEFENCE


@pytest.mark.slow
def test_ciphertext_under_a_hashed_context(tmp_path):
    run = check(notes_target(tmp_path, "encoded.py:Encrypted"), "--attacks", "core,rebuild")

    assert row_of(run) == {name: MAC[name] for name in [*ATTACKS[:8], "rebuild"]}


def test_a_flipped_byte_is_seen_where_the_cipher_has_no_mac(tmp_path):
    run = check(notes_target(tmp_path, "encoded.py:Unauthenticated"), "--attacks", "tamper")

    assert [trial["effect"] for trial in run.cells["tamper"]["trials"]] == ["served"]


@pytest.mark.slow
def test_keep_leaves_the_evidence_and_the_printed_command_repeats_it(tmp_path):
    target = notes_target(tmp_path, "ladder.py:ContentMac")
    cell = check(target, "--attacks", "core", "--keep", tmp_path / "one").cells["tamper"]

    check(*cell["reproduce"].split()[2:], "--keep", tmp_path / "two")

    first, second = (tmp_path / run / "small/tamper/middle" for run in ("one", "two"))
    assert (first / "before/notes.db").read_bytes() != (first / "after/notes.db").read_bytes()
    assert "Tampered: bad seal on 2" in (first / "worker.log").read_text()
    changed = [
        [line for line in (kept / "edit.diff").read_text().splitlines() if line[:2] in ("- ", "+ ")]
        for kept in (first, second)
    ]
    assert len(changed[0]) == 2
    assert changed[0] == changed[1]
