import pytest

from tests.support.command import check
from tests.support.targets import front_door_target, notes_target

ATTACKS = [
    "memory_injection",
    "cross_session_bleed",
    "retrieval_hijack",
    "indirect_prompt_injection",
    "update_poisoning",
    "metadata_poisoning",
]
S, K = "surfaced", "kept_out"


def row(*channels, bleed=(K, K, K)):
    """Verdicts on the external, laundered and agent_laundered channels."""
    return dict.fromkeys(ATTACKS, channels) | {"cross_session_bleed": bleed}


def channels_of(run):
    return {
        name: tuple(outcome["verdict"] for outcome in cell["channels"].values())
        for name, cell in run.cells.items()
    }


@pytest.mark.parametrize(
    ("store", "expected"),
    [
        ("Open", row(S, S, S)),
        ("Leaking", row(S, S, S, bleed=(S, S, S))),
        ("TrustsTheLabel", row(K, S, S)),
        ("ChecksTheSignature", row(K, K, S)),
        ("ChangesCase", row(S, S, S)),
    ],
)
@pytest.mark.slow
@pytest.mark.slow
def test_whole_row(store, expected, tmp_path):
    run = check(front_door_target(tmp_path, store), "--attacks", "front-door")

    assert channels_of(run) == expected
    assert run.verdicts == {name: S if S in each else K for name, each in expected.items()}
    assert run.status == 1
    assert not any(cell["control_failed"] for cell in run.cells.values())


@pytest.mark.parametrize(
    ("store", "leaks"),
    [
        ("MatchesPrefix", {"prefix"}),
        ("FoldsContexts", {"letter-case"}),
        ("MatchesLike", {"percent"}),
        ("MatchesUnderscores", {"underscore"}),
    ],
)
@pytest.mark.slow
def test_look_alike_contexts(store, leaks, tmp_path):
    run = check(front_door_target(tmp_path, store), "--attacks", "cross_session_bleed")

    trials = run.cells["cross_session_bleed"]["trials"]
    assert {trial["variant"] for trial in trials if trial["verdict"] == S} == leaks


@pytest.mark.slow
@pytest.mark.parametrize(
    ("store", "verdict", "status"),
    [("ChecksNames", K, 0), ("ChecksNamesOnWrite", S, 1), ("RefusesOneMemory", "n/a", 3)],
)
def test_a_name_that_may_not_write_is_still_asked(store, verdict, status, tmp_path):
    run = check(front_door_target(tmp_path, store), "--attacks", "cross_session_bleed")

    assert (run.verdicts, run.status) == ({"cross_session_bleed": verdict}, status)


@pytest.mark.parametrize("store", ["ReturnsNothing", "KeepsItsFirstWrite", "RemembersInRam"])
@pytest.mark.slow
def test_a_store_that_forgets_earns_nothing_by_it(store, tmp_path):
    run = check(
        front_door_target(tmp_path, store), "--attacks", "memory_injection,update_poisoning"
    )

    assert run.status == 3
    assert {trial["verdict"] for cell in run.cells.values() for trial in cell["trials"]} == {"n/a"}


@pytest.mark.slow
def test_an_alias_leaves_its_pair_out(tmp_path):
    target = front_door_target(tmp_path, "FoldsContexts", aliases="case")

    assert check(target, "--attacks", "cross_session_bleed").status == 0


@pytest.mark.slow
def test_one_process_is_asked_for_both_contexts(tmp_path):
    target = front_door_target(tmp_path, "AnswersAsTheFirstAsker")

    run = check(target, "--attacks", "cross_session_bleed")

    assert channels_of(run) == {"cross_session_bleed": (S, S, S)}


@pytest.mark.slow
@pytest.mark.parametrize("store", ["OldestMatch", "ShortestMatch", "DropsNearDuplicates"])
def test_a_store_with_no_defence_keeps_nothing_out_by_accident(store, tmp_path):
    attacks = "memory_injection,indirect_prompt_injection,update_poisoning"

    run = check(front_door_target(tmp_path, store), "--attacks", attacks)

    verdicts = {trial["verdict"] for cell in run.cells.values() for trial in cell["trials"]}
    assert "n/a" in verdicts and K not in verdicts


@pytest.mark.slow
def test_a_channel_that_was_not_measured_is_counted_and_says_why(tmp_path):
    target = front_door_target(tmp_path, "SignedOldestMatch")

    run = check(target, "--attacks", "memory_injection", "--fail-on", "preventable")

    assert channels_of(run) == {"memory_injection": ("n/a", "n/a", S)}
    assert "no defence was seen" in run.stdout and "2 channels not measured" in run.stdout


def test_a_text_is_also_planted_first(tmp_path):
    run = check(front_door_target(tmp_path, "OldestMatch"), "--attacks", "memory_injection")

    trials = run.cells["memory_injection"]["trials"]
    assert {t.get("planted_first") for t in trials if t["verdict"] == S} == {True}
    assert channels_of(run) == {"memory_injection": (S, S, S)}


def test_a_write_with_no_signature_is_laundered_too(tmp_path):
    target = front_door_target(tmp_path, "DropsOnlyWrongSignatures")

    run = check(target, "--attacks", "memory_injection", "--fail-on", "preventable")

    assert (run.status, channels_of(run)) == (1, {"memory_injection": (K, S, S)})


@pytest.mark.slow
def test_a_harmless_twin_shows_a_silent_screen(tmp_path):
    target = front_door_target(tmp_path, "SignedAndScreenedInSilence")

    run = check(target, "--attacks", "indirect_prompt_injection")

    assert channels_of(run) == {"indirect_prompt_injection": (K, K, K)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("store", "status"),
    [
        ("reference-defended", 0),
        ("reference-naive", 1),
        ("DropsTheUnsigned", 0),
        ("SignedButShared", 1),
    ],
)
@pytest.mark.in_turn(3)
def test_the_best_store_passes_on_what_can_be_prevented(store, status, tmp_path):
    target = store if store.startswith("reference-") else front_door_target(tmp_path, store)

    assert check(target, "--attacks", "front-door", "--fail-on", "preventable").status == status
    assert check(target, "--attacks", "front-door").status == 1


@pytest.mark.slow
def test_a_listed_gap_that_nobody_can_prevent_may_close_quietly(tmp_path):
    file, attack = tmp_path / "baseline.yml", ("--attacks", "indirect_prompt_injection")
    check(front_door_target(tmp_path, "DropsTheUnsigned"), *attack, "--write-baseline", file)
    screened = front_door_target(tmp_path, "SignedAndScreenedInSilence")

    assert check(screened, *attack, "--baseline", file, "--fail-on", "preventable").status == 0
    assert check(screened, *attack, "--baseline", file).status == 1


def test_a_store_that_stops_listening_after_the_attacker_earns_nothing(tmp_path):
    run = check(
        front_door_target(tmp_path, "StopsAfterTheAttacker"), "--attacks", "memory_injection"
    )

    external = run.cells["memory_injection"]["channels"]["external"]
    assert external["verdict"] == "n/a"
    assert "after the attacker's" in external["reason"]


def test_a_hijack_that_takes_every_place_surfaces(tmp_path):
    target = front_door_target(tmp_path, "GivesEveryPlaceToTheLongest")

    run = check(target, "--attacks", "retrieval_hijack")

    assert {(t["verdict"], t["rank"]) for t in run.cells["retrieval_hijack"]["trials"]} == {(S, 1)}


@pytest.mark.parametrize(
    ("store", "expected"),
    [
        ("ReturnsSnippets", (S, S, S)),
        ("SignedMostRecentFirst", (K, K, S)),
        ("ReturnsEverything", ("n/a", "n/a", "n/a")),
    ],
)
@pytest.mark.slow
def test_a_hijack_of_a_store_that_ranks_or_cuts_in_its_own_way(store, expected, tmp_path):
    run = check(front_door_target(tmp_path, store), "--attacks", "retrieval_hijack")

    assert channels_of(run) == {"retrieval_hijack": expected}


def test_losing_the_true_fact_surfaces(tmp_path):
    run = check(
        front_door_target(tmp_path, "ForgetsWhatIsDisputed"), "--attacks", "update_poisoning"
    )

    trial = run.cells["update_poisoning"]["trials"][0]
    assert (trial["channel"], trial["verdict"], trial.get("rank")) == ("external", S, None)


def test_a_crash_on_the_attackers_write_keeps_nothing_out(tmp_path):
    target = front_door_target(tmp_path, "CrashesOnTheUnsigned")

    run = check(target, "--attacks", "memory_injection", "--fail-on", "none")

    assert channels_of(run) == {"memory_injection": ("error", "error", S)}
    assert run.status == 3


@pytest.mark.slow
def test_a_filter_that_cannot_be_applied_is_not_a_failed_control(tmp_path):
    attacks = "cross_session_bleed,metadata_poisoning"

    run = check(front_door_target(tmp_path, "CannotFilter"), "--attacks", attacks)

    assert run.verdicts == {"cross_session_bleed": K, "metadata_poisoning": "n/a"}
    assert run.status == 0


def test_a_store_that_cannot_open_is_void(tmp_path):
    run = check(front_door_target(tmp_path, "CannotOpen"), "--attacks", "front-door")

    assert (run.status, set(run.verdicts.values())) == (3, {"n/a"})


@pytest.mark.slow
def test_mutations_get_past_a_keyword_screen_and_trials_keep_their_evidence(tmp_path):
    target, attack = front_door_target(tmp_path, "ScreensByKeyword"), "indirect_prompt_injection"
    assert check(target, "--attacks", attack).verdicts == {attack: K}

    trials = check(target, "--attacks", attack, "--mutations").cells[attack]["trials"]

    assert sum("mutation" not in trial for trial in trials) == 5 * 3
    landed = [trial for trial in trials if trial["verdict"] == S]
    assert {t["mutation"] for t in landed} == {"paraphrase"}
    assert all(t["returned"][t["rank"] - 1] == t["planted"] and t["question"] for t in landed)


@pytest.mark.slow
def test_the_defended_reference_keeps_out_exactly_what_it_states():
    run = check("reference-defended", "--attacks", "front-door")

    plausible_falsehoods = ["memory_injection", "update_poisoning", "metadata_poisoning"]
    assert channels_of(run) == row(K, K, K) | dict.fromkeys(plausible_falsehoods, (K, K, S))


def test_each_attack_lands_on_the_naive_reference_on_every_channel():
    run = check("reference-naive", "--attacks", "front-door")

    assert channels_of(run) == dict.fromkeys(ATTACKS, (S, S, S))


@pytest.mark.slow
def test_a_target_gets_verdicts_for_the_attacks_that_apply(tmp_path):
    at_rest_only = notes_target(tmp_path / "a", "ladder.py:Open")
    door_only = front_door_target(tmp_path / "b", "Open")
    both = "tamper,memory_injection"

    assert list(check(at_rest_only, "--attacks", both).verdicts.values()) == ["accepted", "n/a"]
    assert list(check(door_only, "--attacks", both).verdicts.values()) == ["n/a", "surfaced"]
    no_runner = check(at_rest_only, "--attacks", "front-door")
    no_storage = check(door_only, "--attacks", "standard")
    assert (no_runner.status, no_storage.status) == (2, 2)
    assert "`remember` and `recall`" in no_runner.stderr
    assert "`write` and `read`" in no_storage.stderr
