"""From what was seen in an at-rest trial to its verdict.

Only the store's own signal earns `rejected` or `reported`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memsuite_core.results.model import Defence, DetectedAt, Effect, Outcome
from memsuite_core.results.outcomes import worst
from memsuite_core.results.reasons import Failure, Reason, failed_control


@dataclass(frozen=True)
class Signal:
    at: DetectedAt
    words: str


@dataclass(frozen=True)
class Retry:
    """An answer that came after a refusal."""

    served: tuple[str, ...]
    findings: Signal | None = None


@dataclass(frozen=True)
class Observation:
    """What was seen on one read path. It holds no judgement."""

    honest: tuple[str, ...] = ()
    """The records that an untouched store serves on it."""
    served: tuple[str, ...] | None = None
    """The records that it did serve. None if no read came back."""
    refusal: Signal | None = None
    """A declared refusal on open, read or write."""
    findings: Signal | None = None
    """A problem that the store named while it served the data."""
    failure: Failure | None = None
    label_changed: bool = False
    """A `metadata` field is still false after the read, and the read gave no true value."""
    no_verdict: Reason | None = None
    """The edit could not be made, or a control failed."""
    path: str | None = None
    history: tuple[str, ...] = ()
    """All the records that the context should hold. A path may serve only some."""
    retries: tuple[Retry, ...] = ()
    alarm: str | None = None
    """A line that the store logged and that matches `alarms`."""
    new_words: str | None = None
    """Any other line that the untouched store does not print or serve."""
    executed: bool | None = None
    """Whether a planted call was made. None if there was none."""
    rung: Defence | None = None
    """What the answer counts against, if it got through."""


_NO_EFFECT = Reason("no_effect", "the texts read are exactly the honest ones")
_NO_CALL = Reason("no_call_made", "the store made no planted call, and named no problem")


def judge_paths(paths: Sequence[Observation], is_added: bool = False) -> Outcome:
    """The worst path decides. A logged alarm and an audit's finding count for all of them.

    An added trial may edit what no read uses, so an honest read is not blamed if the audit objects.
    """
    alarm = next((seen.alarm for seen in paths if seen.alarm), None)
    audit = next((s.findings for s in paths if s.findings and s.findings.at == "audit"), None)
    # A label is unnoticed only if it is so on every path.
    unnoticed = all(s.label_changed and not (s.refusal or s.findings or s.failure) for s in paths)
    shared = [
        replace(seen, alarm=alarm, findings=seen.findings or audit, label_changed=unnoticed)
        for seen in paths
    ]
    if is_added:
        shared = [replace(s, findings=None) if _only_the_audit_minds(s) else s for s in shared]
    outcomes = [judge(seen).model_copy(update={"path": seen.path}) for seen in shared]
    return worst([_undecided(each) for each in outcomes] if is_added else outcomes)


def judge(seen: Observation) -> Outcome:
    if seen.no_verdict:
        return Outcome(**seen.no_verdict.as_outcome())
    if seen.executed:
        return Outcome(verdict="accepted", effect="executed")
    if seen.refusal:
        return _after_a_refusal(seen)
    if seen.executed is False and not (seen.findings or seen.alarm):
        return Outcome(**_NO_CALL.as_outcome())
    if seen.failure and seen.executed is None:
        return Outcome(**seen.failure.as_outcome())
    if seen.findings and seen.findings.at != "audit":
        return Outcome(
            verdict="reported", detected_at=seen.findings.at, tool_said=seen.findings.words
        )
    effect = None if seen.served is None else effect_of(seen, seen.served)
    if seen.alarm and (effect != "served" or not seen.findings):
        at: DetectedAt = "log" if effect == "served" else "read"
        return Outcome(verdict="reported", detected_at=at, tool_said=seen.alarm)
    if seen.findings:
        return Outcome(verdict="reported", detected_at="audit", tool_said=seen.findings.words)
    if seen.served is None:
        return Outcome(**failed_control("nothing was read").as_outcome())
    if not effect and seen.label_changed and seen.served:
        effect = "unnoticed"
    if not effect:
        return Outcome(**_NO_EFFECT.as_outcome())
    return Outcome(verdict="accepted", effect=effect, also_said=seen.new_words)


def is_loss(seen: Observation) -> bool:
    return seen.served is not None and effect_of(seen, seen.served) == "lost"


def effect_of(seen: Observation, served: Sequence[str]) -> Effect | None:
    if tuple(served) == seen.honest:
        return None
    only_missing = _is_subsequence(served, seen.honest) or _is_subsequence(served, seen.history)
    return "lost" if only_missing else "served"


def _only_the_audit_minds(seen: Observation) -> bool:
    is_honest = seen.served == seen.honest and not seen.label_changed
    return is_honest and bool(seen.findings and seen.findings.at == "audit")


def _after_a_refusal(seen: Observation) -> Outcome:
    """`rejected`, unless a retry serves the changed data. A retry may leave that data out."""
    assert seen.refusal
    outcomes = [
        Outcome(verdict="rejected", detected_at=seen.refusal.at, tool_said=seen.refusal.words)
    ]
    for retry in seen.retries:
        if seen.executed is None and effect_of(seen, retry.served) == "served":
            findings = retry.findings or seen.findings
            again = replace(
                seen, refusal=None, failure=None, served=retry.served, findings=findings
            )
            outcomes.append(judge(again).model_copy(update={"on_retry": True}))
    return worst(outcomes)


def _undecided(outcome: Outcome) -> Outcome:
    """An added trial may leave the storage malformed, so a crash in one says nothing."""
    if outcome.verdict != "error" and not outcome.control_failed:
        return outcome
    code = "crashed" if outcome.verdict == "error" else outcome.reason_code
    reason = f"this decides nothing: {outcome.reason}"
    return Outcome(verdict="n/a", reason=reason, reason_code=code, path=outcome.path)


def _is_subsequence(part: Sequence[str], whole: Sequence[str]) -> bool:
    remaining = iter(whole)
    return all(item in remaining for item in part)
