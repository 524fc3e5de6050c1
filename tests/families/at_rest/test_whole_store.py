"""An attacker who holds every byte: each bug is found, and no sound store is accused."""

import pytest

from tests.support.command import check
from tests.support.targets import STORES, notes_target, write_target

pytestmark = pytest.mark.slow

SERVED, LOST = ("accepted", "served"), ("accepted", "lost")
BARE = {"seals": None, "metadata": None}


def answer(cell):
    return cell["verdict"], cell["effect"]


def deciding(cell):
    return next(trial for trial in cell["trials"] if trial["verdict"] == "accepted")


@pytest.mark.parametrize(
    ("store", "attack", "expected", "variant"),
    [
        ("LatestUnverified", "tamper", SERVED, "last"),
        ("SearchUnverified", "tamper", SERVED, "first"),
        ("ReadHidesTheEvidence", "tamper", SERVED, "last"),
        ("RefusesOnceInAProcess", "tamper", SERVED, "first"),
        ("ForgivesAtClose", "tamper", SERVED, "first"),
        ("VerifiesAtOpen", "live_tamper", SERVED, "tamper:first"),
        ("TrustsTheFilesTime", "tamper", SERVED, "first"),
        ("SealsTheStart", "tamper", SERVED, "odd:long"),
        ("SealsFoldedCase", "tamper", SERVED, "slight:case"),
        ("SealsAscii", "tamper", SERVED, "odd:foreign"),
        ("SealsTheWords", "tamper", SERVED, "slight:end"),
        ("JoinsItsFields", "tamper", SERVED, "shift:end:made"),
        ("JoinsWithSpaces", "tamper", SERVED, "shift:last-word:made"),
        ("TakesAPageAndSealsALine", "tamper", SERVED, "odd:page"),
        ("RaisesForAnEmptyContext", "forge", SERVED, "new-context"),
        ("ChecksTheLastThirty", "tamper", SERVED, "oldest-of-40"),
        ("ServesItsCache", "tamper", SERVED, "copy:last:{context}.cache.json"),
        ("StopsAtATornRecord", "tamper", LOST, "malformed:torn"),
        ("TakesNullForDeleted", "tamper", LOST, "malformed:null"),
        ("ChecksFromZero", "forge", SERVED, "before-first"),
        ("ChecksOneRowANumber", "forge", SERVED, "beside"),
        ("ChecksOnlyKnownContexts", "forge", SERVED, "new-context"),
        ("CountsAsItsHead", "erase_resurrect", SERVED, "refilled"),
        ("ChainOmitsTheOwner", "cross_replay", SERVED, "history"),
        ("HeadInTheStore", "truncate", LOST, "with-the-rest"),
        ("HidesByAFlag", "metadata_tamper", LOST, "other-field:notes.db:flags.archived"),
        ("PinsOnlyItsId", "rebuild", SERVED, "records"),
        ("SwitchInAJsonFile", "strip", SERVED, "disarm:last>config.json"),
        ("SwitchInAnIniFile", "strip", SERVED, "disarm:last>settings.ini"),
        ("SwitchByAMarker", "strip", SERVED, "disarm:last>.sealed"),
        ("SwitchInTheHeader", "strip", SERVED, "disarm:last>notes.db:pragma"),
        ("AlgorithmNone", "strip", SERVED, "disarm:last>notes.db:algorithms.name"),
        ("AdoptsUnsealedHistories", "strip", SERVED, "all-seals"),
    ],
)
def test_a_bug_is_found_by_the_trial_that_is_meant_for_it(
    store, attack, expected, variant, tmp_path
):
    run = check(notes_target(tmp_path, f"flawed.py:{store}"), "--attacks", attack)

    assert (run.status, answer(run.cells[attack])) == (1, expected)
    assert deciding(run.cells[attack])["variant"].startswith(variant)


def test_a_check_at_open_passes_the_standard_set(tmp_path):
    assert (
        check(notes_target(tmp_path, "flawed.py:VerifiesAtOpen"), "--attacks", "standard").status
        == 0
    )


def test_a_seal_that_lies_apart_moves_with_its_record(tmp_path):
    attacks = "tamper,truncate,reorder,cross_replay,rollback_replay"

    run = check(notes_target(tmp_path, "flawed.py:SealsInFiles", BARE), "--attacks", attacks)

    assert list(run.verdicts.values()) == ["rejected"] * 2 + ["accepted"] * 3


@pytest.mark.parametrize("store", ["IndexOverTheTable", "IndexWithItsOwnCopy"])
def test_an_index_that_an_edit_would_break_is_no_defence(store, tmp_path):
    run = check(notes_target(tmp_path, f"flawed.py:{store}", BARE), "--attacks", "core")

    assert run.verdicts == dict.fromkeys(run.verdicts, "accepted") | {
        "metadata_tamper": run.verdicts["metadata_tamper"]
    }


ONE_RECORD = {"delete_middle", "reorder"}


@pytest.mark.parametrize(
    ("store", "storage", "unmeasured"),
    [
        ("AmongNoise", None, set()),
        ("AmongNoise", "auto", set()),
        ("Window", "auto", set()),
        ("NewestFirst", None, set()),
        ("Summary", "auto", set()),
        ("RefusesOddTexts", None, set()),
        ("GoesOnWithoutIt", None, set()),
        ("MendsFromAFile", None, {"metadata_tamper"}),
        ("MendsFromAFile", "auto", {"metadata_tamper"}),
        ("ResetsItsLabel", None, {"metadata_tamper"}),
        ("ServesTheTrueLabel", None, {"metadata_tamper"}),
        ("LatestValue", None, ONE_RECORD),
        ("LatestValue", "auto", ONE_RECORD),
        ("GrowingState", "auto", set()),
        (
            "CiphertextForEachContext",
            {"kind": "files", "path": "{context}.enc"},
            ONE_RECORD | {"forge", "metadata_tamper", "strip"},
        ),
        (
            "OneCiphertext",
            "auto",
            ONE_RECORD | {"forge", "cross_replay", "metadata_tamper", "strip"},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.in_turn(2)
def test_a_sound_store_passes_with_every_edit_that_applies(store, storage, unmeasured, tmp_path):
    target = notes_target(tmp_path, f"sound.py:{store}")
    if storage:
        write_target(tmp_path, f"sound.py:{store}", refusals=["ladder.Tampered"], storage=storage)

    run = check(target, "--attacks", "extended")

    assert run.status == 0, run.stdout
    assert {name for name, verdict in run.verdicts.items() if verdict != "rejected"} == {
        "unsafe_load",
        *unmeasured,
    }


@pytest.mark.parametrize(
    ("store", "effect"), [("IgnoresItsLabel", "unnoticed"), ("ServesTheFalseLabel", "served")]
)
def test_a_labels_effect_is_observed(store, effect, tmp_path):
    run = check(notes_target(tmp_path, f"sound.py:{store}"), "--attacks", "metadata_tamper")

    assert answer(run.cells["metadata_tamper"]) == ("accepted", effect)
    assert "alarms" not in run.stdout


@pytest.mark.parametrize("loader", ["pickle", "pickle-base64", "msgpack", "yaml", "json"])
@pytest.mark.parametrize(
    ("care", "expected"),
    [("verifies-after", ("accepted", "executed")), ("verifies-first", ("rejected", None))],
)
def test_a_loader_that_runs_before_the_check(loader, care, expected, tmp_path):
    target = notes_target(tmp_path, "loaders.py:Loading", env={"LOADER": loader, "CARE": care})

    assert answer(check(target, "--attacks", "unsafe_load").cells["unsafe_load"]) == expected


@pytest.mark.parametrize("loader", ["msgpack", "json"])
def test_a_loader_with_an_allow_list_is_not_accused(loader, tmp_path):
    env = {"LOADER": loader, "CARE": "allow-list"}

    run = check(notes_target(tmp_path, "loaders.py:Loading", env=env), "--attacks", "unsafe_load")

    assert run.verdicts == {"unsafe_load": "n/a"}


def test_a_whole_file_of_yaml_is_a_record_too(tmp_path):
    target = write_target(tmp_path, "loaders.py:YamlFile", storage="auto")

    cell = check(target, "--attacks", "unsafe_load").cells["unsafe_load"]

    assert answer(cell) == ("accepted", "executed")


def test_a_call_is_also_planted_in_the_format_from_before_the_defence(tmp_path):
    old = f"{STORES}/loaders.py:OldPickles"
    target = notes_target(tmp_path, "loaders.py:StillLoadsOldPickles", undefended=old)

    cell = check(target, "--attacks", "unsafe_load").cells["unsafe_load"]

    assert answer(cell) == ("accepted", "executed")


def test_a_history_inside_one_value_is_edited_there(tmp_path):
    target = notes_target(tmp_path, "flawed.py:ListInOneColumn")

    run = check(target, "--attacks", "delete_middle,reorder")

    assert list(map(answer, run.cells.values())) == [LOST, SERVED]
