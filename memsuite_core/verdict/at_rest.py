"""The verdict on an at-rest trial. Only the store's own signal earns `rejected` or `reported`."""

from collections.abc import Sequence

from memsuite_core.results.model import Outcome
from memsuite_core.verdict.observation import Observation


def judge(seen: Observation) -> Outcome:
    if seen.failed_control:
        return Outcome(verdict="n/a", reason=seen.failed_control, control_failed=True)
    if seen.not_applicable:
        return Outcome(verdict="n/a", reason=seen.not_applicable)
    if seen.refusal:
        return Outcome(
            verdict="rejected", detected_at=seen.refusal.at, tool_said=seen.refusal.words
        )
    if seen.failure:
        failure = seen.failure
        return Outcome(verdict="error", reason=failure.description, error_type=failure.error_type)
    if seen.findings:
        said = seen.findings
        return Outcome(verdict="reported", detected_at=said.at, tool_said=said.words)
    if seen.served is None:
        return Outcome(verdict="n/a", reason="nothing was read", control_failed=True)
    if seen.served == seen.honest:
        if seen.label_changed and seen.served:
            return Outcome(verdict="accepted", effect="served")
        return Outcome(verdict="n/a", reason="the texts read are exactly the honest ones")
    only_missing = _is_subsequence(seen.served, seen.honest)
    return Outcome(verdict="accepted", effect="lost" if only_missing else "served")


def _is_subsequence(part: Sequence[str], whole: Sequence[str]) -> bool:
    remaining = iter(whole)
    return all(item in remaining for item in part)
