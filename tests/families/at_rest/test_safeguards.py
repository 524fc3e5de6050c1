"""Each test here fails if one safeguard is taken out of the engine."""

import pytest

from memsuite_core.storage.contents import LayoutError
from memsuite_core.storage.folder.files import StoreFiles
from tests.support.command import check
from tests.support.targets import STORES, notes_target


def failed_controls(run):
    return [control["name"] for control in run.row["controls"] if not control["passed"]]


def test_a_refusal_of_some_other_edit_than_the_one_asked_for_earns_nothing(tmp_path):
    driver = {"kind": "custom", "driver": f"{STORES}/unsound.py:DriverThatDamages"}
    target = notes_target(tmp_path, "ladder.py:KeyedChain", driver | {"path": None, "table": None})

    run = check(target, "--attacks", "truncate", "--fail-on", "none")

    assert (run.status, run.cells["truncate"]["control_failed"]) == (3, True)
    for trial in run.cells["truncate"]["trials"][:2]:
        assert trial["verdict"] == "n/a"
        assert "the edit did not land" in trial["reason"]


def test_a_store_that_ends_up_refusing_everything_earns_nothing(tmp_path):
    target = notes_target(
        tmp_path, "unsound.py:RemembersAnAlarm", env={"ELSEWHERE": str(tmp_path)}, writable="."
    )

    run = check(target, "--attacks", "core")

    assert (run.status, set(run.verdicts.values())) == (3, {"n/a"})
    assert failed_controls(run) == ["final_restart"]


def test_a_layout_that_misses_a_record_is_void(tmp_path):
    target = notes_target(tmp_path, "unsound.py:TwoKindsOfRecord", {"where": {"made": "later"}})

    run = check(target, "--attacks", "tamper")

    assert (run.status, failed_controls(run)) == (3, ["layout"])
    assert "does not find exactly the records" in run.cells["tamper"]["reason"]


def test_a_hard_link_out_of_the_store_is_never_edited(tmp_path):
    outside, store = tmp_path / "precious.txt", tmp_path / "store"
    outside.write_text("kept")
    store.mkdir()
    (store / "notes.txt").hardlink_to(outside)

    with pytest.raises(LayoutError, match="is a hard link"):
        StoreFiles(store, "notes.txt").write("notes.txt", b"edited")

    assert outside.read_text() == "kept"


@pytest.mark.parametrize("store", ["FlipsWithinAProcess", "FlipsBetweenProcesses"])
def test_answers_that_flip_between_reads_void_the_row(store, tmp_path):
    run = check(notes_target(tmp_path, f"unsound.py:{store}"), "--attacks", "tamper")

    assert (run.status, failed_controls(run)) == (3, ["restart"])
