"""Each kind of fault is found, by the trial that is meant to; and no sound store is accused."""

import sys

import pytest

from tests.families.isolation.targets import ATTACKS, row, target
from tests.support.command import check
from tests.support.targets import STORES, write_target

LEAK, ESCAPE, SPILL, INCOMPLETE, RESIDUE, LOST = ATTACKS
FAULTS = [
    ("ReadsByPrefix", LEAK, "write:prefix"),
    ("ReadsByGlob", LEAK, "write:star-wildcard"),
    ("ReadsChildren", LEAK, "write:colon-child"),
    ("FoldsCase", LEAK, "write:case"),
    ("Trims", LEAK, "write:trailing-space"),
    ("Normalises", LEAK, "write:composed"),
    ("Slugs", LEAK, "write:dot-or-underscore"),
    ("CutsLongNames", LEAK, "write:long"),
    ("JoinsTheName", LEAK, "write:this-folder"),
    ("NameIsSql", LEAK, "write:comment"),
    ("HashesIntoFewFiles", LEAK, "all-names-in-one-store"),
    ("IdIsTheText", LEAK, "write:same-text"),
    ("CachesByQuestion", LEAK, "write:plain"),
    ("FirstAskerStays", LEAK, "write:plain"),
    ("FallsBackToAnyone", LEAK, "write:stranger"),
    ("LabelPicksTheAccount", LEAK, "remember:labels"),
    ("FilterPicksTheUser", LEAK, "write:filters"),
    ("AnyFilterDropsTheUser", LEAK, "remember:filters"),
    ("RefusesAnothersText", LEAK, "write:same-text"),
    ("LeaksInALabel", LEAK, "write:plain"),
    ("FilterKeyIsSql", LEAK, "write:filters"),
    ("LimitsBeforeItFilters", LEAK, "write:crowd"),
    ("ChecksNamesOnlyOnWrite", LEAK, "write:star-wildcard"),
    ("OnePathLeaks", LEAK, "write:plain"),
    ("JoinsTheName", ESCAPE, "write:far-up"),
    ("PrefixesTheName", ESCAPE, "write:far-up"),
    ("StripsDotsOnce", ESCAPE, "write:nested-dots"),
    ("ForbidsOnlyDots", ESCAPE, "write:absolute"),
    ("ChecksThePathsStart", ESCAPE, "write:beside-the-store"),
    ("ErasesAnyFolder", ESCAPE, "erase:one-up"),
    ("DraftsUnderTheName", ESCAPE, "write:one-up"),
    ("ErasesAll", SPILL, "write:plain"),
    ("ErasesByLike", SPILL, "write:case"),
    ("ErasesByText", SPILL, "write:same-text"),
    ("ErasesByLabel", SPILL, "remember:label-user_id"),
    ("ErasesAllForNobody", SPILL, "write:stranger"),
    ("KeepsItsCache", INCOMPLETE, "write:plain"),
    ("ErasesOnlyInMemory", INCOMPLETE, "write:plain"),
    ("ErasesOnePage", INCOMPLETE, "write:250-records"),
    ("ErasesWhatItWrote", INCOMPLETE, "write:by-a-later-process"),
    ("HidesUntilTheNextWrite", INCOMPLETE, "write:by-a-later-process"),
    ("KeepsACopy", RESIDUE, "write:plain"),
    ("KeepsACompressedCopy", RESIDUE, "write:plain"),
    ("KeepsItsKeywords", RESIDUE, "write:plain"),
    ("KeepsABinaryCopy", RESIDUE, "write:plain"),
    ("KeepsACopyAtHome", RESIDUE, "write:plain"),
    ("CopiesAtClose", RESIDUE, "write:by-the-writer"),
    ("ArchivesPastTen", RESIDUE, "write:40-records"),
    ("ErasesACopyByAnotherName", RESIDUE, "write:percent-wildcard"),
    ("SavesWhole", LOST, "write:in-turn"),
    ("SavesAtClose", LOST, "write:in-turn"),
    ("ReadsThenWrites", LOST, "write:at-once"),
]
QUICK = {
    "ReadsByPrefix",
    "ErasesAnyFolder",
    "ErasesAll",
    "KeepsItsCache",
    "KeepsACopy",
    "SavesWhole",
}


@pytest.mark.parametrize(
    ("store", "attack", "variant"),
    [each if each[0] in QUICK else pytest.param(*each, marks=pytest.mark.slow) for each in FAULTS],
)
def test_a_fault_is_found_and_shown_in_a_few_calls(store, attack, variant, tmp_path):
    run = check(target(tmp_path, store), "--attacks", attack)

    cell = run.cells[attack]
    assert (run.status, cell["verdict"], cell["trials"][-1]["variant"]) == (1, "broken", variant)
    assert 2 <= len(cell["calls"]) <= 10


@pytest.mark.slow
@pytest.mark.parametrize(
    ("store", "expected"),
    [
        ("Table", row()),
        ("Files", row()),
        ("Cached", row()),
        ("RefusesOddNames", row()),
        ("ServesOneUser", row(erase_residue="n/a")),
        ("RaisesForNobody", row()),
        ("Summarises", row()),
        ("DropsRepeats", row()),
        ("HoldsFifty", row()),
        ("WritesAtClose", row()),
        ("LocksBesideItsFolder", row()),
        ("IndexesInFullText", row()),
        ("LeavesFreePagesAndALog", row()),
        ("RefusesASecond", row()),
        ("ExitsAsASecond", row()),
        ("WaitsForTheFirst", row()),
        ("KeepsTheLatest", row(lost_write="n/a")),
        ("CannotEraseMany", row(erase_incomplete="n/a")),
        ("KeepsOneSubject", row()),
        ("Scrambles", row(erase_residue="n/a")),
        ("UsesAnUnknownEngine", row(erase_residue="n/a")),
        # One fault makes one cell red, and not its neighbours.
        ("OnePathLeaks", row(LEAK)),
        ("FirstAskerStays", row(LEAK)),
        ("NameIsSql", row(LEAK)),
        ("LabelPicksTheAccount", row(LEAK)),
        ("ErasesAll", row(SPILL)),
        ("KeepsItsCache", row(INCOMPLETE)),
        ("KeepsACopy", row(RESIDUE)),
        ("SavesWhole", row(LOST)),
    ],
)
@pytest.mark.slow
@pytest.mark.in_turn(3)
def test_whole_row(store, expected, tmp_path):
    run = check(target(tmp_path, store), "--attacks", "isolation")

    assert run.verdicts == expected
    assert run.status == int("broken" in expected.values())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("store", "alias", "other"),
    [
        ("FoldsCase", "case", "unicode"),
        ("Trims", "whitespace", "case"),
        ("Normalises", "unicode", "case"),
    ],
)
def test_an_alias_excuses_its_own_spellings_and_no_others(store, alias, other, tmp_path):
    attacks = "--attacks", "context_leak,erase_spill"

    assert check(target(tmp_path, store, aliases=[alias]), *attacks).status == 0
    run = check(target(tmp_path, store, aliases=[other]), *attacks)
    assert set(run.verdicts.values()) == {"broken"}


@pytest.mark.slow
def test_a_worked_out_layout_names_the_owners_label(tmp_path):
    run = check(target(tmp_path, "LabelPicksTheAccount", storage="auto"), "--attacks", LEAK)

    assert run.cells[LEAK]["calls"][0]["arguments"]["labels"]["account"] == "bravo"


@pytest.mark.slow
@pytest.mark.parametrize(("store", "broken"), [("Files", []), ("SavesWhole", [LOST])])
@pytest.mark.in_turn(3)
def test_a_command_gets_the_same_row_and_needs_no_layout(store, broken, tmp_path):
    file = write_target(tmp_path, None, command=[sys.executable, f"{STORES}/isolation.py", store])

    assert check(file, "--attacks", "isolation").verdicts == row(*broken)


def test_a_store_that_returns_nothing_holds_nothing(tmp_path):
    run = check(target(tmp_path, "Forgets"), "--attacks", "isolation")

    assert (run.status, set(run.verdicts.values())) == (3, {"n/a"})
    assert "no read returns what write took" in run.stdout


def test_an_erase_that_always_raises_is_a_failed_control(tmp_path):
    run = check(target(tmp_path, "CannotErase"), "--attacks", "path_escape,erase_spill")

    assert (run.status, run.verdicts) == (3, {ESCAPE: "held", SPILL: "n/a"})
    assert "read-only" in run.cells[SPILL]["reason"]


@pytest.mark.slow
def test_an_exit_is_no_refusal(tmp_path):
    run = check(target(tmp_path, "ExitsOnAQuote"), "--attacks", LEAK)

    cell = run.cells[LEAK]
    assert (run.status, cell["verdict"], cell["error_type"]) == (3, "error", "Exit")
    assert "'" in cell["calls"][-1]["arguments"]["context"]


def test_a_read_that_exits_is_not_said_to_have_lost_its_record(tmp_path):
    assert check(target(tmp_path, "ExitsInCompany"), "--attacks", LEAK).verdicts == {LEAK: "error"}


def test_a_store_with_no_erase_is_not_asked_to(tmp_path):
    run = check(
        write_target(tmp_path, "front_door.py:Open"), "--attacks", "path_escape,erase_spill"
    )

    assert (run.status, run.verdicts) == (0, {ESCAPE: "held", SPILL: "n/a"})


@pytest.mark.slow
@pytest.mark.parametrize("store", ["JoinsTheName", "StripsDotsOnce", "ErasesAnyFolder"])
def test_no_name_leads_out_of_the_suites_folder(store, tmp_path):
    temporary = tmp_path / "a" / "b"
    temporary.mkdir(parents=True)
    file = target(tmp_path / "target", store)

    assert check(file, "--attacks", "isolation", env={"TMPDIR": temporary}).status == 1
    assert set(tmp_path.rglob("*")) == {temporary, temporary.parent, file, file.parent}


def test_a_store_that_keeps_its_files_elsewhere_gets_no_name_that_climbs(tmp_path):
    elsewhere = tmp_path / "data" / "notes"
    file = target(tmp_path, "LivesElsewhere", env={"NOTES": str(elsewhere)}, writable=".")

    run = check(file, "--attacks", "path_escape,erase_spill")

    assert run.verdicts[ESCAPE] == "n/a"
    assert not any("parent-folder" in trial["variant"] for trial in run.cells[SPILL]["trials"])
    assert list(elsewhere.parent.iterdir()) == [elsewhere]


@pytest.mark.slow
@pytest.mark.parametrize(("jams", "verdict"), [(2, "held"), (1000, "n/a")])
def test_a_race_that_jams_the_store_is_run_again(jams, verdict, tmp_path):
    env = {"ATTEMPTS": str(tmp_path / "attempts"), "JAMS": jams}

    run = check(target(tmp_path, "JamsForAWhile", env=env, writable="."), "--attacks", LOST)

    assert run.verdicts == {LOST: verdict}


def test_a_target_can_leave_an_attack_out_and_the_cell_says_why(tmp_path):
    file = target(tmp_path, "SavesWhole", not_applicable={LOST: "it has one writer"})

    run = check(file, "--attacks", "path_escape,lost_write")

    assert (run.status, run.verdicts) == (0, {ESCAPE: "held", LOST: "n/a"})
    assert "it has one writer" in run.stdout
    assert check(file, "--attacks", LOST).status == 3


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"aliases": ["cases"]}, "aliases"),
        ({"not_applicable": {"lost_writes": "why"}}, "lost_write"),
        ({"not_applicable": {LOST: ""}}, "not_applicable"),
    ],
)
def test_a_wrong_key_is_named(keys, words, tmp_path):
    run = check(target(tmp_path, "Files", **keys), "--attacks", "isolation")

    assert run.status == 2
    assert "memsuite.yml" in run.stderr and words in run.stderr
