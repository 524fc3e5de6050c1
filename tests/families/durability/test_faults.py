"""Each kind of fault is found, at its point; and no sound store is accused."""

import sys

import pytest

from tests.support.command import MEMSUITE, ROOT, check
from tests.support.families import breaking_kind, cells_by_store, small_target, verdicts
from tests.support.targets import STORES, write_target

REFUSALS = {"refusals": ["saving.Tampered"]}
HELD = dict.fromkeys(["crash", "full_disk", "bad_write"], "held")
SOUND = [
    "Renames", "Latest", "Budget", "Opening", "EvictsFirst", "UnknownUsersRaise", "OnAThread",
    "QuitsWhenUpset", "TwoDigests", "Journal", "Files", "Counted",
]  # fmt: skip
EMPTIED = "killed after emptying notes.json, before writing it"
FAULTS = {
    "crash": {
        "InPlace": ("killed-in-write", f'{EMPTIED}; then read for "alpha" raised'),
        "StartsAfresh": ("killed-in-write", "an acknowledged record was gone"),
        "QuitsOverRuins": ("killed-in-write", EMPTIED),
        "ErasesInPlace": ("killed-in-erase", f"erase: {EMPTIED}"),
        "CompactsInPlace": ("killed-in-write", EMPTIED),
        "DigestLast": ("killed-in-write", "after renaming a temporary file to notes.json"),
        "RemovesThenRenames": ("killed-in-write", "after removing notes.json"),
        "LeavesItsLock": ("killed-in-write", 'write for "alpha" was refused'),
        "SavesInPairs": ("killed-after-write", "killed just after it had answered"),
        "HalfFiles": ("killed-in-write", "after creating *.json, before writing it"),
        "CountsLater": ("killed-in-write", "notes.db-wal"),
    },
    "full_disk": {
        "InPlace": ("short-in-write", "half way through writing notes.json"),
        "GivesUpQuietly": ("short-in-write", "an acknowledged record was gone"),
        "SkipsTornLines": ("short-in-write", "half way through writing journal"),
        "IgnoresTheCount": ("short-in-write", "half way through writing journal"),
    },
    "bad_write": {
        "KeepsWhatItRefused": ("surrogate", "refused a text with half a surrogate pair"),
        "EndsAtNul": ("nul", "took a text with a NUL"),
        "ShortLinesOnly": ("megabyte", "took a text of a megabyte"),
    },
}


@pytest.mark.slow
def test_no_sound_store_is_accused(tmp_path):
    rows = cells_by_store(tmp_path, "saving", SOUND, "durability", **REFUSALS)

    assert {name: verdicts(cells) for name, cells in rows.items()} == dict.fromkeys(SOUND, HELD)


@pytest.mark.parametrize("attack", FAULTS)
@pytest.mark.slow
def test_each_fault_is_found_at_its_point(attack, tmp_path):
    rows = cells_by_store(tmp_path, "saving", FAULTS[attack], attack, **REFUSALS)

    for name, (kind, words) in FAULTS[attack].items():
        assert breaking_kind(rows[name][attack]) == kind, name
        assert words in rows[name][attack]["reason"], name


@pytest.mark.slow
def test_the_evidence_stands_alone_and_the_seed_repeats_it(tmp_path):
    file = small_target(tmp_path, "saving", "DigestLast", **REFUSALS)
    first, second = (check(file, "--attacks", "crash", "--seed", 5) for _ in range(2))

    *_, cut, restart, read = first.cells["crash"]["calls"]
    assert first.cells == second.cells and first.status == 1
    assert cut["op"] == "write" and cut["note"].startswith("killed after") and not cut["raised"]
    assert restart["op"] == "what follows is in a new process"
    assert read["raised"] == "Tampered: the file is not the one that was saved"


def test_a_text_that_cannot_be_printed_reaches_every_report_in_words(tmp_path):
    files = {name: tmp_path / name for name in ("summary", "junit", "sarif")}
    flags = [word for name, file in files.items() for word in (f"--{name}", file)]
    run = check("reference-fragile", "--attacks", "bad_write", *flags)

    texts = [run.stdout, *(file.read_text() for file in files.values())]
    assert all("(then U+D83D, half a surrogate pair)" in text for text in texts)


@pytest.mark.slow
def test_a_baseline_knows_a_crash_and_sees_one_in_another_call(tmp_path):
    baseline, crash = tmp_path / "baseline.yml", ("--attacks", "crash")
    known, worse = (
        write_target(tmp_path / n, f"saving.py:{n}") for n in ("ErasesInPlace", "InPlace")
    )

    assert check(known, *crash, "--write-baseline", baseline).status == 0
    assert "killed-in-erase" in baseline.read_text()
    assert check(known, *crash, "--baseline", baseline).status == 0
    run = check(worse, *crash, "--baseline", baseline)
    assert run.status == 1 and run.cells["crash"]["gaps"][0]["new_trials"] == [
        "write:killed-in-write"
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "verdict"), [("Renames", "held"), ("InPlace", "broken")])
def test_a_command_is_cut_too_though_its_child_does_the_saving(name, verdict, tmp_path):
    served = [sys.executable, "-BS", str(STORES / "served.py"), "saving", name]
    command = ["sh", "-c", '"$@"; exit', "sh", *served]
    file = write_target(tmp_path, None, command=command, storage="none")

    run = check(file, "--attacks", "crash,full_disk")

    assert run.verdicts == {"crash": verdict, "full_disk": verdict}


@pytest.mark.slow
def test_an_interpreter_that_is_not_forked_is_cut_too(tmp_path):
    file = small_target(tmp_path, "saving", "InPlace", restart="spawn")

    assert EMPTIED in check(file, "--attacks", "crash").cells["crash"]["reason"]


@pytest.mark.slow
def test_a_store_on_a_server_is_killed_between_its_messages(tmp_path):
    names = ["Appends", "ReplacesTheList"]
    rows = cells_by_store(tmp_path, "saving_on_redis", names, "crash,full_disk", server="redis")

    assert verdicts(rows["Appends"]) == {"crash": "held", "full_disk": "n/a"}
    assert rows["Appends"]["full_disk"]["reason_code"] == "no_file"
    assert "killed after sending to its server" in rows["ReplacesTheList"]["crash"]["reason"]


@pytest.mark.slow
def test_where_calls_cannot_be_intercepted_the_cell_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("tests.support.command.MEMSUITE", ["setarch", "linux32", *MEMSUITE])

    rows = cells_by_store(tmp_path, "saving", ["InPlace", "SavesInPairs"], "crash,full_disk")

    assert {cell["reason_code"] for cell in rows["InPlace"].values()} == {"no_interception"}
    assert verdicts(rows["SavesInPairs"]) == {"crash": "broken", "full_disk": "n/a"}


@pytest.mark.slow
def test_the_example_that_vendors_copy_survives_and_keeps_its_writers_apart():
    run = check(ROOT / "docs/examples/ladder/rung4_head.yml", "--attacks", "durability,lost_write")

    assert run.verdicts == {"lost_write": "held"} | HELD
