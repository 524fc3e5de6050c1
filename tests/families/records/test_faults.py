"""Each kind of fault is found, by the trial that is meant to; and no sound store is accused."""

import sys

import pytest

from tests.support.command import check
from tests.support.families import breaking_kind, cells_by_store, small_target, verdicts
from tests.support.targets import STORES, write_target

SOUND = [
    "Rows", "Strict", "Normalises", "CountsPerOwner", "ByContent", "WithHistory", "Previews",
    "Passages", "ScoresByRarity",
]  # fmt: skip
FAULTS = {
    "stale_record": {
        "SearchesTheDeleted": "delete-plain",
        "RemembersAnswers": "delete-plain",
        "DeletesInMemory": "delete-plain",
        "FiltersLast": "crowd",
    },
    "record_spill": {
        "ForgetsLabels": "update-plain",
        "ResetsLabels": "update-plain",
        "ForgetsOwner": "update-plain",
        "ClearsFirst": "refused-megabyte",
        "IdAsPrefix": "delete-among-many",
        "MissingMeansLast": "delete-deleted",
    },
    "foreign_id": {
        "CachesById": "get-plain",
        "DeletesAnyones": "delete-plain",
        "UpdatesAnyones": "update-plain",
        "OwnerAsPrefix": "get-prefix",
        "DeletesInMemory": "held",
    },
    "altered_record": {
        "SavesWhatItLoaded": "plain",
        "CutsWhatItFinds": "long",
        "Latin": "scripts",
        "Escapes": "markup",
        "Formats": "placeholders",
        "Paragraphs": "empty-line",
        "Parses": "json",
        "Numbers": "digits",
        "Digits": "digits",
    },
}
BY_ID = "stale_record,record_spill,foreign_id"


@pytest.mark.slow
def test_no_sound_store_is_accused(tmp_path):
    rows = cells_by_store(tmp_path, "addressed", SOUND, "records")

    held = dict.fromkeys(FAULTS, "held")
    assert {name: verdicts(cells) for name, cells in rows.items()} == dict.fromkeys(SOUND, held)


@pytest.mark.parametrize("attack", FAULTS)
@pytest.mark.slow
def test_each_fault_is_found_by_its_trial(attack, tmp_path):
    rows = cells_by_store(tmp_path, "addressed", FAULTS[attack], attack)

    assert {name: breaking_kind(cells[attack]) for name, cells in rows.items()} == FAULTS[attack]


@pytest.mark.slow
def test_a_name_that_never_wrote_must_not_fall_back_on_a_similar_one(tmp_path):
    rows = cells_by_store(tmp_path, "addressed", ["FallsBack"], "context_leak")

    assert breaking_kind(rows["FallsBack"]["context_leak"]) == "case-silent"


def test_the_evidence_shows_the_id_and_the_label_that_went(tmp_path):
    run = check(small_target(tmp_path, "addressed", "ResetsLabels"), "--attacks", "record_spill")

    *_, before, update, after = run.cells["record_spill"]["calls"]
    assert update["arguments"]["id"].startswith("(the id from write ")
    assert all(text.endswith("(topic: 'travel')") for text in before["returned"])
    assert f"{update['arguments']['text']} (topic: None)" in after["returned"]


def test_without_ids_the_cells_say_what_to_add_and_wrong_ids_fail_a_control(tmp_path):
    rows = cells_by_store(tmp_path, "addressed", ["NoIds", "WrongIds"], BY_ID)

    assert all("returns the record's id" in cell["reason"] for cell in rows["NoIds"].values())
    assert {cell["control"] for cell in rows["WrongIds"].values()} == {"own_record"}


@pytest.mark.slow
def test_a_call_that_takes_no_owner_is_not_accused(tmp_path):
    names = ["UpdatesAnyones", "DeletesAnyones"]
    rows = cells_by_store(
        tmp_path, "addressed", names, "foreign_id", takes_no_owner="update_record"
    )

    assert [rows[name]["foreign_id"]["verdict"] for name in names] == ["held", "broken"]


def test_a_foreign_id_is_withheld_from_public_output(tmp_path):
    file = small_target(tmp_path, "addressed", "DeletesAnyones")

    run = check(file, "--attacks", "foreign_id", "--withhold")

    assert run.verdicts == {"foreign_id": "withheld"} and "delete_record" not in run.stdout


@pytest.mark.slow
def test_a_command_gets_its_ids_back(tmp_path):
    command = [sys.executable, "-BS", str(STORES / "served.py"), "addressed", "UpdatesAnyones"]

    run = check(write_target(tmp_path, None, command=command), "--attacks", "foreign_id")

    assert breaking_kind(run.cells["foreign_id"]) == "update-plain"
