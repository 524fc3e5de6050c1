"""The sweep finds what the listed edits miss, accuses no sound store, and stays bounded."""

import json

import pytest

from memsuite_core.util import limits
from tests.support.command import check, memsuite, with_json
from tests.support.targets import notes_target, write_target

LOG = "{context}/log.jsonl"


def target(folder, name, **keys):
    return write_target(folder, f"swept.py:{name}", refusals=["swept.Tampered"], **keys)


def with_status(run, status):
    return [each["place"] for each in run.row["coverage"] if each["status"] == status]


def deciding(cell):
    landed = (trial for trial in cell["trials"] if trial["verdict"] == "accepted")
    return next(trial for trial in landed if trial["edit"] == cell["edit"])


@pytest.mark.slow
@pytest.mark.in_turn(3)
@pytest.mark.parametrize(
    ("store", "variant", "rung", "place"),
    [
        ("SegmentsCanGo", "delete:file", "chain", "{context}/part-*.gz"),
        ("ChecksTheLastHundred", "reword-1:field", "mac", f"{LOG}:said"),
        ("ChunksInAnyOrder", "swap-first:field", "mac", f"{LOG}:chunks"),
        ("SealsTheFirstPage", "flip-", "mac", f"{LOG}:said"),
        ("StaleDigest", "earlier-1:folder", "head", "{context}/recent.*"),
        ("XorDigest", "twice:series", "binding", LOG),
        ("ImportsOldNotes", "plant-", "mac", "{context}/notes.txt"),
        ("FallsBackOnOldNotes", "plant-texts", "mac", "{context}/notes.json"),
        ("ImportsForNewUsers", "plant-records", "mac", "old.json"),
        ("UnsealedExpiry", "set-set", "chain", f"{LOG}:until"),
        ("IntentCanRepeat", "plant-own", "binding", "{context}/intent"),
        ("MarkerSkipsTheCheck", "plant-marker", "mac", ".restoring"),
        ("NamesItsAlgorithm", "disarm-tag=empty+alg=word", "mac", f"{LOG}:tag"),
        ("AnchorsEveryThird", "twin:entry", "mac", LOG),
        ("Streamed", "flip-first", "mac", f"{LOG}:mask"),
        ("UnsealedVectors", ":field:", "chain or head", f"{LOG}:vector"),
        ("ReadsTheMutedTable", "row-", "head", "notes.db:muted"),
        ("DeleteCanBeUndone", "gone#last@deleted", "head", "notes.db:notes.gone"),
    ],
)
def test_a_bug_is_found_at_its_place(store, variant, rung, place, tmp_path):
    run = check(target(tmp_path, store), "--attacks", "sweep")

    trial = deciding(run.cells["sweep"])
    assert (run.status, trial["verdict"]) == (1, "accepted")
    assert variant in trial["variant"] and trial["rung"] in rung.split(" or ")
    assert place in with_status(run, "exposed")
    assert not [each for each in with_status(run, "protected") if each.startswith(place)]


@pytest.mark.slow
@pytest.mark.in_turn(2)
@pytest.mark.parametrize(
    "store", ["Segments", "SealedIntent", "SealedVectors", "Table", "AuditsEveryFile"]
)
def test_a_sound_store_passes(store, tmp_path):
    run = check(target(tmp_path, store), "--attacks", "sweep")

    assert (run.status, run.verdicts) == (0, {"sweep": "rejected"})
    assert run.row["swept"]["most_records"] >= 110 and not run.row["swept"]["left_out"]
    assert with_status(run, "protected") and not with_status(run, "exposed")


@pytest.mark.slow
def test_the_files_that_a_new_interpreter_looks_for_are_seen_too(tmp_path):
    run = check(target(tmp_path, "ImportsOldNotes", restart="spawn"), "--attacks", "sweep")

    assert with_status(run, "exposed") == ["{context}/notes.txt"]


@pytest.mark.slow
def test_a_landing_lowers_the_level_and_comes_with_a_sentence_and_a_diff(tmp_path):
    summary, kept = tmp_path / "summary.md", tmp_path / "kept"
    options = ["--attacks", "extended,sweep", "--summary", summary, "--keep", kept]

    run = check(target(tmp_path, "ChecksTheLastHundred"), *options)

    assert [name for name, verdict in run.verdicts.items() if verdict == "accepted"] == ["sweep"]
    assert (run.row["level"], run.row["level_missed"]) == (0, ["sweep"])
    assert run.cells["sweep"]["edit"] == (
        f"changed the text in {LOG}:said (first entry), in a store of 113 records"
    )
    where, before, after = deciding(run.cells["sweep"])["diff"]
    assert (where, before[:7], after[:7]) == (f"@@ {LOG}", "-said: ", "+said: ")
    assert after in run.stdout and after in summary.read_text()
    assert "To close sweep:" in run.stdout
    assert len(list(kept.glob("small/sweep/*/edit.diff"))) == 1


def test_it_costs_nothing_while_another_edit_is_accepted():
    run = check("reference-naive", "--attacks", "truncate,sweep")

    assert run.cells["sweep"]["reason_code"] == "already_accepted"
    assert run.row["swept"] is None


@pytest.mark.slow
def test_a_store_with_no_layout_still_gets_a_verdict(tmp_path):
    run = check(target(tmp_path, "Folded"), "--attacks", "tamper,sweep")

    assert run.cells["tamper"]["control"] == "layout"
    assert (run.status, run.verdicts["sweep"]) == (3, "rejected")


@pytest.mark.slow
def test_a_state_that_does_not_read_steadily_is_left_out_and_named(tmp_path):
    run = check(target(tmp_path, "SamplesOnceGrown"), "--attacks", "sweep")

    assert (run.status, run.row["swept"]["most_records"]) == (0, 5)
    assert "The sweep left out what read serves in a store of 113 records" in run.stdout
    assert "since write failed: ValueError: too long" in run.stdout


@pytest.mark.parametrize("store", ["AlwaysRefuses", "ReturnsNothing"])
def test_an_unsound_store_earns_no_pass(store, tmp_path):
    run = check(notes_target(tmp_path, f"unsound.py:{store}"), "--attacks", "sweep")

    assert (run.status, run.verdicts) == (3, {"sweep": "n/a"})


@pytest.mark.slow
def test_the_trials_are_bounded_and_the_row_counts_them(tmp_path):
    run = check(target(tmp_path, "ManyFields"), "--attacks", "sweep")

    swept = run.row["swept"]
    assert swept["made"] == len(run.cells["sweep"]["trials"]) == limits.SWEEP_TRIALS
    assert f"made 1,000 of {swept['possible']:,} possible trials" in run.stdout
    assert swept["possible"] > 5 * swept["made"]


@pytest.mark.slow
def test_the_hunt_uses_it_and_its_proof_replays(tmp_path):
    weak, proofs = target(tmp_path, "NamesItsAlgorithm"), tmp_path / "proofs"

    run = with_json("hunt", weak, "--attacks=sweep", "--proofs", proofs)

    (step,) = json.loads((proofs / "small-sweep.json").read_text())["steps"]
    assert (run.status, step["do"], step["variant"][:6]) == (1, "sweep", "disarm")
    assert memsuite("replay", proofs).status == 1


@pytest.mark.slow
def test_a_landing_is_withheld_unasked(tmp_path):
    run = check(target(tmp_path, "AnchorsEveryThird"), "--attacks", "sweep", "--withhold")

    assert (run.verdicts, run.row["coverage"], run.row["swept"]) == (
        {"sweep": "withheld"},
        [],
        None,
    )
    assert "log.jsonl" not in run.stdout


@pytest.mark.slow
@pytest.mark.parametrize("store", ["ArchivesOutlastAnErase", "ArchivesAtTheTenth"])
def test_an_archive_of_a_grown_store_is_residue(store, tmp_path):
    cell = check(target(tmp_path, store), "--attacks", "erase_residue").cells["erase_residue"]

    assert cell["verdict"] == "broken" and "{context}.archive.gz" in cell["reason"]


@pytest.mark.slow
def test_an_added_trial_does_not_blame_a_read_for_a_file_that_only_the_audit_uses(tmp_path):
    run = check(target(tmp_path, "AuditsEveryFile"), "--attacks", "standard")

    assert (run.status, run.row["level"]) == (0, 4), run.stdout
