"""A verdict in words."""

from memsuite_core.results.model import Outcome


def verdict_label(outcome: Outcome) -> str:
    """The verdict with what must always stand beside it."""
    if outcome.effect:
        return f"{outcome.verdict} ({outcome.effect})"
    if outcome.detected_at:
        return f"{outcome.verdict} at {outcome.detected_at}"
    return outcome.verdict


def gap_label(outcome: Outcome) -> str:
    """The verdict with all that a baseline compares."""
    return f"error ({outcome.error_type})" if outcome.error_type else verdict_label(outcome)
