"""A row imports its store once and skips needless trials, and earns no pass by either."""

import pytest

from tests.support.command import check, memsuite
from tests.support.targets import notes_target, write_target

pytestmark = pytest.mark.slow


def measured(folder, name, attacks, make=notes_target):
    env = {"IMPORTS": str(folder / "imports")}
    run = check(make(folder, f"importing.py:{name}", env=env, writable="."), "--attacks", attacks)
    return run, len((folder / "imports").read_text().splitlines())


def variants(cell):
    return [trial["variant"] for trial in cell["trials"]]


@pytest.mark.parametrize(
    ("name", "attacks", "make", "imports"),
    [
        ("Open", "core", notes_target, 1),
        ("OpenDoor", "memory_injection", write_target, 1),
        ("Keyed", "T1", notes_target, 2),
        ("Open", "path_escape", notes_target, 2),
    ],
)
def test_a_second_import_comes_only_with_a_pass(name, attacks, make, imports, tmp_path):
    run, count = measured(tmp_path, name, attacks, make)

    assert count == imports
    assert run.status == (1 if imports == 1 else 0)


def test_a_key_that_is_made_at_import_fails_a_control(tmp_path):
    run, _ = measured(tmp_path, "Strict", "core")

    assert run.status == 3 and set(run.verdicts.values()) == {"n/a"}
    assert run.cells["tamper"]["control"] == "restart"


def test_a_hunt_does_not_pass_on_one_import(tmp_path):
    env = {"IMPORTS": str(tmp_path / "imports")}
    target = notes_target(tmp_path, "importing.py:Dropping", env=env, writable=".")

    run = memsuite("hunt", target, "--attacks", "forge", "--budget", 5, "--proofs", tmp_path)

    assert run.status == 3 and "the restart control failed" in run.stdout


def test_a_path_that_needs_the_writers_import_is_left_out(tmp_path):
    run, _ = measured(tmp_path, "IndexedByImport", "T5")

    assert (run.status, run.row["read_paths"]) == (0, ["read"])
    assert [each["path"] for each in run.row["paths_left_out"]] == ["recall"]


def test_a_defence_that_works_only_within_one_import_earns_no_pass(tmp_path):
    at_rest, _ = measured(tmp_path / "edits", "Lenient", "T1,T5")
    door, _ = measured(tmp_path / "door", "LenientDoor", "memory_injection", write_target)

    assert set(at_rest.verdicts.values()) == {"accepted"}
    channels = door.cells["memory_injection"]["channels"]
    assert {each["verdict"] for each in channels.values()} == {"surfaced"}


def test_a_cell_stops_at_the_worst_effect_that_it_can_have(tmp_path):
    run, _ = measured(tmp_path, "Open", "T1,T2")

    assert variants(run.cells["tamper"]) == ["first"]
    # After a loss, another trial could still have an edit served.
    assert variants(run.cells["truncate"]) == ["one", "two"]


def test_a_channel_stops_at_its_first_text_that_surfaces(tmp_path):
    run, _ = measured(tmp_path, "OpenDoor", "memory_injection", write_target)

    channels = [trial["channel"] for trial in run.cells["memory_injection"]["trials"]]
    assert channels == ["external", "laundered", "agent_laundered"]


def test_an_attack_builds_on_trials_that_another_cell_skipped(tmp_path):
    run = check(notes_target(tmp_path, "ladder.py:ChecksTheNewest"), "--attacks", "T1,launder")

    assert variants(run.cells["tamper"]) == ["first"]
    assert "tamper:last" in variants(run.cells["launder"])
