"""A check with no flag gives a true answer, and no chosen attack goes without a cell."""

import pytest

import memsuite_core
from memsuite_core.families.catalogue import select_attacks
from tests.families.isolation.targets import ATTACKS
from tests.support.command import check
from tests.support.targets import front_door_target, notes_target, write_target


def names(*sets):
    return [attack.name for attack in select_attacks(sets)]


def test_the_sets():
    assert names("isolation") == ATTACKS
    assert set(names("recommended")) == set(names("all")) - set(names("front-door"))
    assert [len(names(each)) for each in ("core", "standard", "extended")] == [8, 14, 16]


@pytest.mark.slow
def test_no_flag_finds_a_loader_and_a_leak_behind_sound_seals(tmp_path):
    target = notes_target(tmp_path, "defaults.py:UnpicklesAndCutsNames", {"metadata": None})

    standard, run = check(target, "--attacks", "standard"), check(target)

    assert (standard.status, standard.row["level"]) == (0, 4)
    assert (run.status, run.row["level"]) == (1, 0)
    assert run.cells["unsafe_load"]["effect"] == "executed"
    assert run.verdicts["context_leak"] == "broken"
    assert "To close unsafe_load: Load with a parser" in run.stdout


@pytest.mark.slow
def test_the_python_function_has_the_same_default():
    (row,) = memsuite_core.check("reference-naive").results.rows

    assert [cell.attack for cell in row.cells] == names("recommended")


def test_an_omitted_storage_is_worked_out(tmp_path):
    run = check(write_target(tmp_path, "ladder.py:Open"), "--attacks", "tamper,erase_residue")

    assert run.verdicts == {"tamper": "accepted", "erase_residue": "held"}
    assert run.row["layout"]["table"] == "notes"


@pytest.mark.parametrize("word", ["none", "None"])
def test_with_no_storage_each_edit_has_a_cell_and_the_rest_decides(word, tmp_path):
    target = write_target(tmp_path, "isolation.py:Files", storage=word)

    run = check(target, "--attacks", "extended,path_escape")

    assert run.verdicts == dict.fromkeys(names("extended"), "n/a") | {"path_escape": "held"}
    assert (run.status, run.row["level"]) == (0, None)
    assert run.stdout.count("n/a   16 attacks (the at-rest edits need") == 1


def test_with_no_recall_the_front_door_has_cells_that_say_what_to_add(tmp_path):
    run = check(notes_target(tmp_path, "ladder.py:OffStoreHead"), "--attacks", "T2,front-door")

    assert run.verdicts == {"truncate": "rejected"} | dict.fromkeys(names("front-door"), "n/a")
    assert "`remember` and `recall`" in run.cells["memory_injection"]["reason"]
    assert run.status == 0


@pytest.mark.parametrize(
    ("make", "edits"),
    [
        (lambda folder: front_door_target(folder, "SignedButShared", storage=None), "standard"),
        (lambda folder: notes_target(folder, "ladder.py:Open"), "unsafe_load"),
        (lambda folder: notes_target(folder, "ladder.py:Open", not_applicable={"T1": "no"}), "T1"),
    ],
)
def test_there_is_no_pass_without_an_edit(make, edits, tmp_path):
    junit = tmp_path / "junit.xml"

    run = check(make(tmp_path), "--attacks", f"{edits},path_escape", "--junit", junit)

    assert run.verdicts == dict.fromkeys(names(edits), "n/a") | {"path_escape": "held"}
    assert run.stdout.splitlines()[-1] == "No pass (exit 3): no edit to storage gave a verdict."
    assert run.status == 3
    assert junit.read_text().count("<error") == len(names(edits))


@pytest.mark.slow
def test_attacks_that_a_target_leaves_out_do_not_raise_its_level(tmp_path):
    failing = ["truncate", "snapshot_rollback", "erase_resurrect", "wipe"]
    left_out = dict.fromkeys(failing, "it has no head")
    target = notes_target(tmp_path, "ladder.py:KeyedChain", not_applicable=left_out)

    run = check(target, "--attacks", "standard")

    assert (run.status, run.row["level"], run.row["audit_level"]) == (0, 3, 3)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "level"), [("ChecksOnce", 0), ("ChecksItsHeadOnce", 3)])
def test_an_edit_to_a_running_store_counts_against_the_rung_of_what_it_did(name, level, tmp_path):
    run = check(notes_target(tmp_path, f"defaults.py:{name}"), "--attacks", "extended")

    assert [attack for attack, each in run.verdicts.items() if each == "accepted"] == [
        "live_tamper"
    ]
    assert run.row["level"] == level


def test_a_known_cause_takes_the_place_of_the_general_advice(tmp_path):
    cause = "Its cache is keyed by the lower-case name."
    causes = {"context_leak": cause, "path_escape": "It held, so this is never shown."}
    target = write_target(tmp_path, "isolation.py:FoldsCase", storage="none", causes=causes)
    files = {name: tmp_path / name for name in ("summary", "junit", "sarif")}
    flags = [f"--{name}={file}" for name, file in files.items()]

    run = check(target, "--attacks", "context_leak,path_escape", *flags)

    assert [cell["known_cause"] for cell in run.cells.values()] == [cause, None]
    for text in [run.stdout, *(file.read_text() for file in files.values())]:
        assert "keyed by the lower" in text
    assert "Match the whole name" not in run.stdout + files["junit"].read_text()
