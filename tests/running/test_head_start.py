"""A check starts the workers from the last check's note, and keeps them only if they fit."""

import shutil

import pytest

import memsuite_core
from memsuite_core.running import head_start
from tests.support.command import check
from tests.support.leftovers import eventually, leftovers
from tests.support.targets import notes_target


@pytest.fixture
def target(tmp_path, monkeypatch):
    """It has an environment of its own, and has been checked once."""
    monkeypatch.setenv("MEMSUITE_CACHE", str(tmp_path / "cache"))
    marks = tmp_path / "imports"
    file = notes_target(
        tmp_path, "unruly.py:ReadsStdin", install=[], env={"COUNT_IMPORTS": str(marks)}
    )
    assert check(file, "--attacks", "tamper").status == 0
    marks.write_text("")
    return file


def imports(target):
    return len((target.parent / "imports").read_text().split())


def imports_of_a_check(target, meanwhile=lambda: None):
    with head_start.for_command(["check", str(target)]):
        assert eventually(lambda: imports(target) == 2)
        meanwhile()
        assert memsuite_core.check(target, attacks="tamper").passed
    return imports(target)


def test_the_store_imports_before_the_target_is_read_and_not_again(target):
    assert imports_of_a_check(target) == 2


def test_workers_with_other_variables_are_replaced(target, monkeypatch):
    monkeypatch.setenv("TZ", "Pacific/Chatham")

    assert imports_of_a_check(target) == 4


def test_workers_from_before_a_reinstall_are_replaced(target):
    (slot,) = (target.parent / "cache").glob("small-*")

    assert imports_of_a_check(target, meanwhile=lambda: shutil.rmtree(slot)) == 4


def test_a_changed_target_file_gets_no_head_start(target):
    target.write_text(target.read_text() + "timeout: 30\n")

    with head_start.for_command(["check", str(target)]):
        assert head_start.claim(str(target)) is None


@pytest.mark.parametrize("damage", ["", "[]", "{}", '{"target_file": 1}'])
def test_a_damaged_note_costs_only_the_head_start(damage, target):
    (note,) = (target.parent / "cache/head-starts").iterdir()
    note.write_text(damage)

    assert check(target, "--attacks", "tamper").status == 0
    assert imports(target) == 2


def test_workers_that_nothing_claims_are_ended(target, tmp_path):
    tmpdir = tmp_path / "tmp"
    tmpdir.mkdir()

    assert check(target, "--attacks", "no-such-attack", env={"TMPDIR": tmpdir}).status == 2
    assert leftovers(tmpdir) == []
