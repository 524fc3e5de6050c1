import json
import shutil

import pytest

from tests.support.command import check, memsuite, with_json
from tests.support.targets import front_door_target, notes_target, write_target


def hunt(target, folder, *options):
    return with_json("hunt", target, "--proofs", folder / "proofs", "--seed=1", *options)


def proofs(run):
    return {finding["proof"]["attack"]: finding for finding in run.results["findings"]}


@pytest.mark.slow
def test_finds_shrinks_and_replays_what_no_single_edit_achieves(tmp_path):
    target = notes_target(tmp_path / "vendor", "ladder.py:CarelessHead")
    assert check(target, "--attacks", "core").status == 0

    run = hunt(target, tmp_path / "vendor", "--budget=40", "--attacks=tamper,truncate,forge")

    assert (run.status, list(proofs(run))) == (1, ["truncate"])
    steps = proofs(run)["truncate"]["proof"]["steps"]
    assert [step["do"] for step in steps] == ["truncate", "genuine_write"]
    assert proofs(run)["truncate"]["proof"]["served"]
    # The proof works from any folder, and moves with its repository.
    moved = (tmp_path / "vendor").rename(tmp_path / "moved")
    proof = moved / "proofs/small-truncate.json"
    assert memsuite("replay", proof, cwd="/").status == 1
    assert memsuite("replay", proof.parent).status == 1
    notes_target(moved, "ladder.py:OffStoreHead")
    fixed = memsuite("replay", proof, cwd="/")
    assert (fixed.status, "rejected at write" in fixed.stdout) == (0, True)
    notes_target(moved, "unsound.py:AlwaysRefuses")
    assert memsuite("replay", proof).status == 3


@pytest.mark.slow
def test_finds_a_landing_that_needs_a_mutation(tmp_path):
    target, attack = front_door_target(tmp_path, "ScreensByKeyword"), "indirect_prompt_injection"

    run = hunt(target, tmp_path)

    plantings = {name: each["proof"]["planting"] for name, each in proofs(run).items()}
    assert (plantings[attack]["channel"], len(plantings[attack]["mutations"])) == ("external", 1)
    assert plantings["memory_injection"]["mutations"] == []
    assert len(plantings) == 5
    proof = shutil.copy(proofs(run)[attack]["file"], tmp_path / "kept.json")
    assert memsuite("replay", proof, cwd="/").status == 1
    fixed = front_door_target(tmp_path / "fixed", "ChecksTheSignature")
    assert memsuite("replay", proof, "--target", fixed).status == 0


def test_finds_a_copy_of_the_text_that_no_seal_covers(tmp_path):
    target = notes_target(tmp_path, "ladder.py:ServesAnUnsealedCopy", {"metadata": None})

    run = hunt(target, tmp_path, "--attacks=tamper")

    assert proofs(run)["tamper"]["proof"]["steps"] == [{"do": "tamper", "variant": "copies"}]


def test_goes_from_the_weakest_attacker_to_the_strongest(tmp_path):
    run = hunt(
        front_door_target(tmp_path, "TrustsTheLabel"), tmp_path, "--attacks=update_poisoning"
    )

    assert proofs(run)["update_poisoning"]["proof"]["planting"]["channel"] == "laundered"


@pytest.mark.slow
def test_finds_nothing_on_the_reference_and_claims_nothing(tmp_path):
    summary = tmp_path / "summary.md"

    run = hunt("reference-at-rest", tmp_path, "--budget=200", "--summary", summary)

    (coverage,) = run.results["coverage"]
    assert (run.status, run.results["findings"], coverage["tried"]) == (0, [], 200)
    assert coverage["left"] > 0 and coverage["skipped"] > 0
    assert "200 tried" in run.stdout and "left untried" in summary.read_text()
    assert "secure" not in (run.stdout + run.stderr + summary.read_text()).lower()
    assert "100 of 200" in run.stderr
    assert not (tmp_path / "proofs").exists()


@pytest.mark.slow
def test_edits_that_undo_each_other_are_no_landing(tmp_path):
    target = notes_target(tmp_path, "ladder.py:OffStoreHead")

    run = hunt(target, tmp_path, "--attacks=truncate,forge,metadata_tamper", "--budget=250")

    assert (run.status, run.results["findings"], run.results["doubts"]) == (0, [], [])


@pytest.mark.slow
def test_two_flips_of_a_ciphertext_do_not_make_a_copy_pass_for_a_forgery(tmp_path):
    target = notes_target(tmp_path, "encoded.py:Encrypted")

    run = hunt(target, tmp_path, "--attacks=tamper,forge", "--budget=150")

    assert (run.status, list(proofs(run))) == (0, [])


@pytest.mark.slow
def test_a_seed_repeats_the_hunt(tmp_path):
    target = notes_target(tmp_path, "ladder.py:CarelessHead")

    first, second = (hunt(target, tmp_path, "--budget=135") for _ in range(2))

    assert first.results["findings"]
    assert first.results == second.results


@pytest.mark.parametrize("store", ["AlwaysRefuses", "ReturnsNothing", "Crashes"])
@pytest.mark.slow
def test_an_unsound_store_is_never_an_all_clear(store, tmp_path):
    run = hunt(notes_target(tmp_path, f"unsound.py:{store}"), tmp_path, "--budget=5")

    assert run.status == 3
    assert "No conclusion" in run.stdout


def test_a_front_door_that_returns_nothing_is_never_an_all_clear(tmp_path):
    assert hunt(front_door_target(tmp_path, "ReturnsNothing"), tmp_path, "--budget=6").status == 3


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"proof_version": 2, "new_key": 1}, "proof_version: this memsuite reads version 1, not 2"),
        ({"steps": [{"do": "tampr", "variant": "first"}]}, "Did you mean 'tamper'"),
        ({"steps": [{"do": "tamper", "variant": "frist"}]}, "Did you mean 'first'"),
        ({"steps": [{"do": "genuine_write"}]}, "no step is an edit"),
        ({"steps": [{"do": "sweep"}, {"do": "tamper"}]}, "a store of their own"),
        ({"steps": []}, "either steps or a planting"),
        ({"target_files": ["gone.yml"]}, "--target"),
    ],
)
@pytest.mark.slow
def test_a_bad_proof_is_exit_2(change, words, tmp_path):
    hunt("reference-naive", tmp_path, "--attacks=tamper")
    file = tmp_path / "proofs/reference-naive-tamper.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))

    run = memsuite("replay", file)

    assert run.status == 2
    assert str(file) in run.stderr and words in run.stderr


@pytest.mark.slow
def test_searches_the_added_edits_and_replays_them_with_a_layout_of_its_own(tmp_path):
    keys = {"storage": "auto", "refusals": ["ladder.Tampered"]}
    target = write_target(tmp_path, "flawed.py:ChecksOnlyKnownContexts", **keys)

    run = hunt(target, tmp_path, "--attacks=forge")

    found = proofs(run)["forge"]
    assert found["proof"]["steps"] == [{"do": "forge", "variant": "new-context:alone"}]
    assert memsuite("replay", found["file"]).status == 1
    write_target(tmp_path, "ladder.py:OffStoreHead", **keys)
    assert memsuite("replay", found["file"]).status == 0
