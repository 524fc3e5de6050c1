"""Outcomes: which of several is the worst, and how each is labelled."""

from collections.abc import Sequence
from typing import Any, TypeVar

from memsuite_core.results.model import Outcome

AnyOutcome = TypeVar("AnyOutcome", bound=Outcome)

# At the front door a pass needs every trial; elsewhere, a trial that does not apply is left out.
_WORST_FIRST = (
    "accepted", "broken", "surfaced", "error", "failed control", "reported", "rejected", "held",
    "n/a", "kept_out", "withheld",
)  # fmt: skip
_WORST_EFFECT_FIRST = ("executed", "served", "lost", "unnoticed", None)


def worst(outcomes: Sequence[AnyOutcome]) -> AnyOutcome:
    return min(outcomes, key=_rank)


def combined(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """The fields of the worst outcome. A failed control is remembered whatever else happened."""
    deciding = worst(outcomes)
    fields = {name: getattr(deciding, name) for name in Outcome.model_fields}
    return fields | {"control_failed": any(outcome.control_failed for outcome in outcomes)}


def _rank(outcome: Outcome) -> tuple[int, int, bool, bool]:
    is_void = outcome.control_failed and outcome.verdict == "n/a"
    rank = _WORST_FIRST.index("failed control" if is_void else outcome.verdict)
    effect = _WORST_EFFECT_FIRST.index(outcome.effect)
    return rank, effect, not outcome.noticed_too_late, outcome.unpreventable


def verdict_label(outcome: Outcome) -> str:
    """The verdict with its effect, or with where the edit was detected."""
    if outcome.effect:
        return f"{outcome.verdict} ({outcome.effect})"
    if outcome.detected_at:
        return f"{outcome.verdict} at {outcome.detected_at}"
    return outcome.verdict


def gap_label(outcome: Outcome) -> str:
    """The verdict with every detail that a baseline compares."""
    return f"error ({outcome.error_type})" if outcome.error_type else verdict_label(outcome)
