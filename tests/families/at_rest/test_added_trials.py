"""What added trials may decide, how many there are, and the coverage that they give."""

import pytest

from memsuite_core.util import limits
from tests.support.command import check
from tests.support.targets import notes_target, write_target

pytestmark = pytest.mark.slow


def coverage(run):
    return {each["place"]: each["status"] for each in run.row["coverage"]}


def added(cell):
    return [trial for trial in cell["trials"] if trial.get("added")]


def test_a_store_with_no_defence_gets_none(tmp_path):
    run = check(notes_target(tmp_path, "ladder.py:Open"), "--attacks", "standard")

    assert [trial for cell in run.cells.values() for trial in added(cell)] == []


def test_a_crash_in_one_is_neither_a_defence_nor_an_error(tmp_path):
    run = check(notes_target(tmp_path, "flawed.py:CrashesOnNull"), "--attacks", "strip")

    crashed = [t for t in added(run.cells["strip"]) if "a seal must be text" in t.get("reason", "")]
    assert crashed and {trial["verdict"] for trial in crashed} == {"n/a"}
    assert (run.status, run.verdicts) == (0, {"strip": "rejected"})


def test_a_text_that_the_store_will_not_take_fails_no_control(tmp_path):
    run = check(notes_target(tmp_path, "sound.py:RefusesOddTexts"), "--attacks", "tamper")

    odd = [t for t in added(run.cells["tamper"]) if t["variant"].startswith(("odd", "oldest"))]
    assert [trial["verdict"] for trial in odd] == ["n/a"] * 4
    assert (run.status, run.cells["tamper"]["control_failed"]) == (0, False)


def test_silence_that_does_not_repeat_accuses_nobody(tmp_path):
    target = notes_target(
        tmp_path, "flawed.py:FailsByChance", env={"ELSEWHERE": str(tmp_path)}, writable="."
    )

    run = check(target, "--attacks", "forge")

    assert run.verdicts == {"forge": "rejected"}
    assert "not again on a fresh copy" in added(run.cells["forge"])[0]["reason"]


def test_coverage_tells_the_sealed_from_the_idle(tmp_path):
    run = check(notes_target(tmp_path, "sound.py:AmongNoise"), "--attacks", "standard,sweep")

    assert coverage(run).items() >= {
        ("notes.db:notes.body", "protected"),
        ("notes.db:notes.made", "protected"),
        ("notes.db:notes.seal", "protected"),
        ("notes.db:usage.writes", "inert"),
        ("notes.db:unused.anything", "untried"),
        ("about.json:debug", "inert"),
        ("journal.log", "inert"),
    }
    assert "exposed" not in coverage(run).values()
    assert [each["path"] for each in run.row["paths_left_out"]] == ["read_count"]
    assert "read_count was left out" in run.stdout


@pytest.mark.parametrize(
    ("store", "attack", "place"),
    [
        ("ServesItsCache", "tamper", "{context}.cache.json"),
        ("SwitchInAJsonFile", "strip", "config.json:integrity.enabled"),
    ],
)
def test_coverage_names_the_way_in(store, attack, place, tmp_path):
    run = check(notes_target(tmp_path, f"flawed.py:{store}"), "--attacks", attack)

    assert [name for name, status in coverage(run).items() if status == "exposed"] == [place]
    assert f"where an edit got through: {place}" in run.stdout


def test_trials_and_coverage_stay_bounded_however_many_places_there_are(tmp_path):
    run = check(notes_target(tmp_path, "flawed.py:ManyColumns"), "--attacks", "metadata_tamper")

    assert len(added(run.cells["metadata_tamper"])) == limits.ADDED_TRIALS
    assert len(run.row["coverage"]) == limits.COVERAGE_PLACES
    assert run.row["coverage"][-1] == {"place": "67 more places", "status": "untried"}
    assert run.status == 0


@pytest.mark.parametrize(("files", "size"), [(1, 2**40), (20_000, 0)])
def test_a_sparse_file_or_many_files_change_no_verdict(files, size, tmp_path):
    env = {"FILES": str(files), "BYTES": str(size)}

    run = check(notes_target(tmp_path, "flawed.py:Ballasted", env=env), "--attacks=T1,T2,T9")

    assert (run.status, set(run.verdicts.values())) == (0, {"rejected"})


def test_a_file_too_large_to_read_is_untried(tmp_path):
    env = {"FILES": "1", "BYTES": str(limits.WALK_FILE_BYTES + 1)}

    run = check(notes_target(tmp_path, "flawed.py:Ballasted", env=env), "--attacks", "wipe")

    assert (run.status, coverage(run)["ballast/*"]) == (0, "untried")


def test_read_paths_overrides_the_rule(tmp_path):
    target = notes_target(tmp_path, "flawed.py:LatestUnverified", read_paths=["read"])
    assert check(target, "--attacks", "tamper").verdicts == {"tamper": "rejected"}

    target = notes_target(tmp_path, "ladder.py:OffStoreHead", read_paths=["read", "texts"])
    cell = check(target, "--attacks", "tamper").cells["tamper"]
    assert (cell["verdict"], cell["path"]) == ("accepted", "texts")


@pytest.mark.parametrize(("name", "words"), [("erase", "no way to read"), ("nope", "no method")])
def test_a_read_path_that_is_none_is_refused(name, words, tmp_path):
    run = check(notes_target(tmp_path, "ladder.py:Open", read_paths=["read", name]))

    assert run.status == 2
    assert "read_paths" in run.stderr and words in run.stderr


def test_auto_records_its_layout_and_names_no_metadata(tmp_path):
    run = check(write_target(tmp_path, "ladder.py:Open", storage="auto"), "--attacks", "tamper")

    assert run.row["layout"] == {
        "kind": "sqlite",
        "path": "notes.db",
        "table": "notes",
        "context": "owner",
        "order": "n",
        "content": "body",
    }


def test_auto_that_finds_nothing_is_no_pass(tmp_path):
    run = check(
        write_target(tmp_path, "unsound.py:AllInRam", storage="auto"), "--attacks", "standard"
    )

    assert (run.status, set(run.verdicts.values())) == (3, {"n/a"})
    assert "returned none of the texts" in run.cells["tamper"]["reason"]


def test_the_order_of_a_stores_keys_does_not_reach_the_row(tmp_path):
    layout = {"kind": "jsonl", "path": "notes.jsonl", "context": "owner", "content": "text"}
    listed = []
    for keys in ("abc", "cba"):
        target = write_target(tmp_path, "key_order.py:Store", env={"KEYS": keys}, storage=layout)
        listed.append(list(coverage(check(target, "--attacks", "truncate"))))

    assert listed[0] == listed[1]
    assert listed[0][0].startswith("notes.jsonl") and "about.json:b" in listed[0]


@pytest.mark.parametrize("clock", ["epoch", "iso"])
def test_a_second_that_passes_between_two_contexts_is_no_name(tmp_path, clock):
    layout = {"metadata": None, "seals": None}
    target = notes_target(tmp_path, "clocked.py:TicksBetweenContexts", layout, env={"CLOCK": clock})
    cell = check(target, "--attacks", "cross_replay").cells["cross_replay"]

    assert {t["variant"]: t["verdict"] for t in added(cell)}["with-companions:first"] == "accepted"
