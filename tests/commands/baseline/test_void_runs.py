"""A run that has no verdicts must not pass for a store that has no gaps."""

import pytest

from tests.commands.baseline.rows import SERVED, entry
from tests.support.command import check

STORE = """
class Forgetful:
    def __init__(self, store, private): pass
    def write(self, context, text): pass
    def read(self, context): return []

class Notes:
    def __init__(self, store, private): self.store = store
    def write(self, context, text):
        with (self.store / f"{context}.txt").open("a") as file: print(text, file=file)
    def read(self, context):
        file = self.store / f"{context}.txt"
        return file.read_text().splitlines() if file.exists() else []
"""


def run(folder, store, attacks, *others):
    (folder / "store.py").write_text(STORE)
    (folder / "memsuite.yml").write_text(
        f"name: notes\nadapter: store.py:{store}\nstorage: {{kind: files, path: '*.txt'}}\n"
    )
    return check(".", *others, "--attacks", attacks, "--write-baseline", "known.yml", cwd=folder)


def test_a_failed_control_makes_no_baseline(tmp_path):
    done = run(tmp_path, "Forgetful", "tamper")

    assert done.status == 3 and not (tmp_path / "known.yml").exists()
    assert "known.yml was not written" in done.stderr and "now lists" not in done.stderr


def test_a_run_with_no_verdict_takes_no_gap_out(tmp_path):
    before = "schema_version: 1\ngaps:\n" + entry("erase_resurrect", SERVED)
    (tmp_path / "known.yml").write_text(before)

    done = run(tmp_path, "Notes", "erase_resurrect")

    assert done.status == 1 and (tmp_path / "known.yml").read_text() == before


@pytest.mark.slow
def test_the_other_targets_are_recorded_and_the_void_one_is_named(tmp_path):
    done = run(tmp_path, "Forgetful", "tamper", "reference-naive")

    assert done.status == 3 and "may lack gaps of notes" in done.stderr
    assert "target: reference-naive" in (tmp_path / "known.yml").read_text()
