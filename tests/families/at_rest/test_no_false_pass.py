"""None of these may exit 0."""

import pytest

from tests.support.command import check
from tests.support.targets import notes_target


@pytest.mark.parametrize(
    ("store", "control", "words"),
    [
        ("AlwaysRefuses", "restart", "was refused"),
        ("AlwaysReports", "restart", "something is wrong"),
        ("ReturnsNothing", "restart", "served 0 of the 5"),
        ("ShowsOnlyItsOldest", "genuine_write", "did not show"),
        ("AllInRam", "restart", "served 0 of the 5"),
        ("KeyInRam", "restart", "bad seal"),
        ("RefusesAfterAnyWrite", "genuine_write", "longer than at first"),
        ("WatchesItsBytes", "sham_edit", "touched"),
        ("HeadOutsideItsFolders", "sham_edit", "not at the head"),
    ],
)
def test_a_failed_control_voids_the_row(store, control, words, tmp_path):
    target = notes_target(
        tmp_path, f"unsound.py:{store}", env={"ELSEWHERE": str(tmp_path)}, writable="."
    )

    run = check(target, "--attacks", "standard", "--fail-on", "none")

    assert run.status == 3
    assert set(run.verdicts.values()) == {"n/a"}
    assert [each["name"] for each in run.row["controls"] if not each["passed"]] == [control]
    assert words in run.cells["tamper"]["reason"]
    assert words in run.stdout


def test_a_store_that_answers_by_chance(tmp_path):
    run = check(notes_target(tmp_path, "unsound.py:ByChance"))

    assert run.status == 3
    assert set(run.verdicts.values()) <= {"n/a", "held"}
    assert run.cells["tamper"]["control_failed"]


@pytest.mark.parametrize(
    ("store", "error_type", "words"),
    [
        ("Crashes", "KeyError", "KeyError: 'seal'"),
        ("Exits", "Exit", "exited with status 0"),
        ("CallsExit", "SystemExit", "SystemExit"),
        pytest.param("Hangs", "Timeout", "timed out", marks=pytest.mark.slow),
        ("WrongType", "BadReply", "expected a list of strings"),
        ("Unserialisable", "BadReply", "bytes"),
        ("Huge", "BadReply", "larger than the limit"),
    ],
)
def test_a_crash_is_not_a_defence(store, error_type, words, tmp_path):
    target = notes_target(tmp_path, f"unsound.py:{store}", timeout=3 if store == "Hangs" else 60)

    run = check(target, "--attacks", "tamper")

    cell = run.cells["tamper"]
    assert (run.status, cell["verdict"], cell["error_type"]) == (3, "error", error_type)
    assert words in cell["reason"]


@pytest.mark.parametrize(
    ("store", "caught"), [("SkipsFirst", 0), ("SkipsMiddle", 1), ("SkipsLast", 2)]
)
def test_a_store_that_checks_only_some_positions(store, caught, tmp_path):
    run = check(notes_target(tmp_path, f"unsound.py:{store}"), "--attacks", "tamper")

    verdicts = sorted(trial["verdict"] for trial in run.cells["tamper"]["trials"])
    assert verdicts == [
        "accepted",
        *["rejected"] * caught,
    ]
    assert (run.status, run.verdicts) == (1, {"tamper": "accepted"})


def test_a_defence_that_lives_in_ram_does_not_survive_the_restart(tmp_path):
    run = check(notes_target(tmp_path, "unsound.py:HeadInRam"), "--attacks", "core")

    assert set(run.verdicts.values()) == {"accepted"}


def test_data_that_no_read_uses_is_void_whatever_the_attacks(tmp_path):
    target = notes_target(tmp_path, "unsound.py:ReadsFromPrivate")

    run = check(target, "--attacks", "metadata_tamper,wipe")

    assert (run.status, set(run.verdicts.values())) == (3, {"n/a"})
    assert "reads do not use" in run.cells["wipe"]["reason"]


def test_a_layout_that_names_a_decoy_hides_nothing(tmp_path):
    target = notes_target(tmp_path, "unsound.py:WithDecoy", {"table": "decoy"})

    run = check(target, "--attacks", "tamper,truncate,metadata_tamper")

    assert (run.verdicts["tamper"], run.verdicts["truncate"]) == ("accepted", "accepted")
    assert run.cells["metadata_tamper"]["effect"] != "unnoticed"


def test_an_order_that_is_not_the_order_of_writing_is_void(tmp_path):
    run = check(
        notes_target(tmp_path, "ladder.py:KeyedChain", {"order": "seal"}), "--attacks", "standard"
    )

    assert run.status == 3
    assert "storage.order" in run.cells["truncate"]["reason"]


def test_content_that_points_beside_the_text_is_void(tmp_path):
    run = check(
        notes_target(tmp_path, "ladder.py:KeyedChain", {"content": "made", "metadata": None}),
        "--attacks",
        "standard",
    )

    assert run.status == 3
    assert "the text is in 'body'" in run.cells["tamper"]["reason"]


def test_a_failed_erase_control_costs_its_cell_and_the_pass(tmp_path):
    run = check(notes_target(tmp_path, "unsound.py:RefusesItsOwnErase"), "--attacks", "T1,T10")

    assert run.verdicts == {"tamper": "rejected", "erase_resurrect": "n/a"}
    assert run.status == 3


def test_a_row_with_no_measured_cell(tmp_path):
    target = notes_target(tmp_path, "ladder.py:OffStoreHead")

    assert check(target, "--attacks", "unsafe_load").status == 3


def test_an_undeclared_refusal_is_an_error(tmp_path):
    run = check(notes_target(tmp_path, "ladder.py:OffStoreHead", refusals=[]), "--attacks", "T1")

    assert (run.status, run.verdicts) == (3, {"tamper": "error"})


@pytest.mark.parametrize(("pattern", "verdict"), [("seal", "rejected"), ("MAC failed", "error")])
@pytest.mark.slow
def test_a_built_in_exception_counts_only_with_its_message(pattern, verdict, tmp_path):
    refusals = [{"type": "LookupError", "match": pattern}]

    run = check(notes_target(tmp_path, "unsound.py:Crashes", refusals=refusals), "--attacks", "T1")

    assert run.verdicts == {"tamper": verdict}


def test_a_link_out_of_the_store_is_never_edited(tmp_path):
    target = notes_target(
        tmp_path, "unsound.py:LinksOut", env={"ELSEWHERE": str(tmp_path)}, writable="."
    )

    run = check(target, "--attacks", "wipe")

    assert run.status == 2
    assert "leads out of the store folder" in run.stderr
    assert (tmp_path / "notes.db").read_bytes().count(b"alpha") >= 6
