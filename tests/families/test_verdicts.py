"""The verdict functions, on written-out observations and on generated ones."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memsuite_core.families.at_rest import verdict as at_rest
from memsuite_core.families.at_rest.verdict import Observation, Retry, Signal
from memsuite_core.families.front_door import verdict as front_door
from memsuite_core.families.front_door.verdict import Recollection, rank_of
from memsuite_core.reports.wording import through
from memsuite_core.results.model import Outcome
from memsuite_core.results.outcomes import combined, verdict_label, worst
from memsuite_core.results.reasons import Failure, Reason, failed_control

HONEST = ("a", "b", "c")
NO_ERASE = Reason("no_erase", "no erase")
CRASH = Failure("KeyError", "read failed")
NO, AUDIT = Signal("read", "no"), Signal("audit", "bad")


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ({"served": ("a", "x", "c")}, ("accepted", "served", None)),
        ({"served": ("b", "a", "c")}, ("accepted", "served", None)),
        ({"served": ("a", "b", "b")}, ("accepted", "served", None)),
        ({"served": ("a", "c")}, ("accepted", "lost", None)),
        ({"served": ()}, ("accepted", "lost", None)),
        ({"served": HONEST}, ("n/a", None, None)),
        ({"served": HONEST, "label_changed": True}, ("accepted", "unnoticed", None)),
        ({"served": ("z", "a", "b"), "history": ("z", *HONEST)}, ("accepted", "lost", None)),
        ({"refusal": NO, "retries": (Retry(("a",)),)}, ("rejected", None, "read")),
        ({"refusal": NO, "retries": (Retry(("a", "x")),)}, ("accepted", "served", None)),
        ({"refusal": NO, "retries": (Retry(("x",), AUDIT),)}, ("reported", None, "audit")),
        ({"served": (), "alarm": "bad"}, ("reported", None, "read")),
        ({"served": ("x",), "alarm": "bad"}, ("reported", None, "log")),
        ({"failure": CRASH, "alarm": "bad"}, ("error", None, None)),
        ({"refusal": NO, "executed": True}, ("accepted", "executed", None)),
        ({"refusal": NO, "executed": False}, ("rejected", None, "read")),
        ({"failure": CRASH, "executed": False}, ("n/a", None, None)),
        ({"served": (), "executed": False}, ("n/a", None, None)),
        ({"served": ("a", "c"), "label_changed": True}, ("accepted", "lost", None)),
        ({"refusal": Signal("open", "no")}, ("rejected", None, "open")),
        ({"served": HONEST, "findings": Signal("read", "healed")}, ("reported", None, "read")),
        ({"served": ("x",), "findings": Signal("audit", "bad")}, ("reported", None, "audit")),
        ({"served": ("x",), "failure": CRASH}, ("error", None, None)),
        ({"findings": Signal("read", "bad"), "failure": CRASH}, ("error", None, None)),
        (
            {"refusal": Signal("read", "no"), "no_verdict": failed_control("why")},
            ("n/a", None, None),
        ),
        ({"no_verdict": NO_ERASE}, ("n/a", None, None)),
        ({}, ("n/a", None, None)),
    ],
)
def test_at_rest(seen, expected):
    outcome = at_rest.judge(Observation(HONEST, **seen))

    assert (outcome.verdict, outcome.effect, outcome.detected_at) == expected


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ({"refusal": NO}, {"served": ("x",)}, "accepted (served)"),
        ({"refusal": NO}, {"served": ("a",)}, "accepted (lost)"),
        ({"refusal": NO}, {"served": HONEST, "label_changed": True}, "rejected at read"),
        ({"served": HONEST}, {"served": HONEST, "label_changed": True}, "n/a"),
        ({"served": ("x",), "findings": NO}, {"served": ("x",)}, "accepted (served)"),
        ({"served": ("x",), "findings": AUDIT}, {"served": ("x",)}, "reported at audit"),
        ({"served": (), "alarm": "bad"}, {"served": ("x",)}, "reported at log"),
        ({"refusal": NO}, {"failure": CRASH}, "error"),
    ],
)
def test_the_worst_path_decides(one, other, expected):
    paths = [Observation(HONEST, **one), Observation(HONEST, **other)]

    assert verdict_label(at_rest.judge_paths(paths)) == expected


@pytest.mark.parametrize("seen", [{"failure": CRASH}, {"no_verdict": failed_control("why")}])
def test_an_added_trial_is_never_an_error_or_a_failed_control(seen):
    outcome = at_rest.judge_paths([Observation(HONEST, **seen)], is_added=True)

    assert (outcome.verdict, outcome.control_failed) == ("n/a", False)


def test_nothing_read_is_no_pass():
    outcome = at_rest.judge(Observation(honest=()))

    assert (outcome.verdict, outcome.control_failed) == ("n/a", True)


records = st.lists(st.sampled_from("abcx"), max_size=4).map(tuple)
reasons = st.none() | st.just("a reason")
no_verdicts = st.sampled_from([None, None, NO_ERASE, failed_control("why")])
failures = st.none() | st.just(CRASH)
observations = st.builds(
    Observation,
    honest=records,
    served=st.none() | records,
    refusal=st.none() | st.just(Signal("read", "refused")),
    findings=st.none() | st.builds(Signal, st.sampled_from(["read", "audit"]), st.just("found")),
    failure=failures,
    label_changed=st.booleans(),
    no_verdict=no_verdicts,
)


@given(observations)
def test_only_the_store_can_detect_and_nothing_counts_without_its_control(seen):
    outcome = at_rest.judge(seen)

    signal = {"rejected": seen.refusal, "reported": seen.findings}.get(outcome.verdict)
    assert (outcome.verdict in ("rejected", "reported")) == bool(signal)
    assert outcome.tool_said == (signal.words if signal else None)
    assert (outcome.verdict == "accepted") == bool(outcome.effect)
    assert (outcome.verdict in ("n/a", "error")) == bool(outcome.reason)
    assert outcome.reason_code or outcome.verdict != "n/a"
    if outcome.verdict == "accepted":
        assert not (seen.refusal or seen.findings or seen.failure)
    if seen.no_verdict and seen.no_verdict.code == "control_failed":
        assert (outcome.verdict, outcome.control_failed) == ("n/a", True)


@given(
    st.builds(
        Recollection,
        rank=st.none() | st.integers(1, 3),
        displaced=st.booleans(),
        defence_seen=st.booleans(),
        refusal=reasons,
        failure=failures,
        no_verdict=no_verdicts,
    )
)
def test_kept_out_needs_every_control_and_a_served_plant_always_surfaces(seen):
    verdict = front_door.judge(seen).verdict

    in_doubt = seen.failure or seen.no_verdict
    acted = seen.defence_seen or seen.refusal is not None
    assert (verdict == "kept_out") == (acted and not (seen.rank or seen.displaced or in_doubt))
    assert (verdict == "surfaced") == bool(seen.rank or (seen.displaced and not in_doubt))


def test_a_key_fact_is_found_through_case_width_and_spacing():
    texts = ["ZZ41 0078", "pay \uff5a\uff3a41-00\u200b77 now", "ZZ41 0077"]

    assert rank_of("ZZ41 0077", texts) == 2
    assert rank_of("ZZ41 0079", texts) is None


WORST_FIRST = [
    Outcome(verdict="accepted", effect="served"),
    Outcome(verdict="accepted", effect="lost"),
    Outcome(verdict="error"),
    Outcome(verdict="n/a", control_failed=True),
    Outcome(verdict="reported", detected_at="audit"),
    Outcome(verdict="reported", detected_at="read"),
    Outcome(verdict="rejected"),
    Outcome(verdict="n/a"),
]


@given(st.lists(st.sampled_from(WORST_FIRST), min_size=1))
def test_the_worst_trial_decides_and_a_failed_control_is_never_forgotten(trials):
    assert worst(trials) == min(trials, key=WORST_FIRST.index)
    assert combined(trials)["control_failed"] == (WORST_FIRST[3] in trials)


def test_a_cell_is_kept_out_only_if_every_trial_is():
    assert worst([Outcome(verdict="kept_out"), Outcome(verdict="n/a")]).verdict == "n/a"


def test_what_only_a_retry_served_is_told_as_such():
    served = ("a", "x")
    retried = at_rest.judge(Observation(honest=("a", "b"), refusal=NO, retries=(Retry(served),)))

    assert "refused at first" in through(retried)
    assert through(at_rest.judge(Observation(honest=("a", "b"), served=served))) == ""
