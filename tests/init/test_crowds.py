"""`storage: auto` finds the records however many other files lie beside them."""

import os

import pytest

from memsuite_core.storage.inventory import EveryFile
from memsuite_core.storage.names import Names
from memsuite_core.store.mirror import Mirror
from memsuite_core.util import limits
from tests.support.command import check
from tests.support.targets import write_target

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("others", "count", "start", "masked"),
    [
        ("once", 210, "z", ""),
        ("once", 2000, "h", "yes"),
        ("rewritten", 300, "z", ""),
        ("rewritten", 300, "z", "yes"),
        ("appended", 300, "z", "yes"),
        ("anew", 40, "z", "yes"),
    ],
)
def test_records_are_found_beside_other_files(others, count, start, masked, tmp_path):
    env = {"OTHERS": others, "COUNT": str(count), "START": start, "MASKED": masked}
    target = write_target(tmp_path, "crowded.py:Crowded", storage="auto", env=env)

    run = check(target, "--attacks", "truncate")

    assert run.verdicts == {"truncate": "accepted"}, run.stdout
    assert run.row["layout"]["path"] == f"{start}-{{context}}.jsonl"


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_flipped_bit_that_spares_the_word_still_shows_the_content(seed, tmp_path):
    env = {"OTHERS": "once", "COUNT": "0", "START": "z", "MASKED": "yes"}
    target = write_target(tmp_path, "crowded.py:Crowded", storage="auto", env=env)

    run = check(target, "--attacks", "truncate", "--seed", seed)

    assert run.row["layout"] == {"kind": "jsonl", "path": "z-{context}.jsonl", "content": "body"}


def test_a_large_database_is_measured(tmp_path):
    run = check(write_target(tmp_path, "crowded.py:Roomy", storage="auto"), "--attacks", "forge")

    assert run.verdicts == {"forge": "accepted"}


def test_a_file_that_is_too_large_to_search_is_named(tmp_path):
    target = write_target(tmp_path, "crowded.py:RoomyLines", storage="auto")

    run = check(target, "--attacks", "forge")

    assert run.status == 3
    assert "notes.txt is over the limit" in run.cells["forge"]["reason"]


def test_fixed_files_that_are_all_unlike_do_not_crowd_out_companions(tmp_path):
    for number in range(limits.WALK_FILES + 50):
        (file := tmp_path / f"fixed.x{number}").write_text("fixed")
        os.utime(file, (1, 1))
    seals = {f"{number}.seal" for number in range(10)}
    for name in seals:
        (tmp_path / name).write_text("seal")

    contents = EveryFile(Mirror(tmp_path, None), Names(["alpha", "bravo"])).load()

    assert seals <= {entry.name for entry in contents.entries}
