"""Why a trial gave no verdict: a code for programs and reports, beside a sentence for people."""

from dataclasses import dataclass
from typing import Any, Literal

Code = Literal[
    # The target or its store lacks what the attack needs.
    "not_applicable", "no_storage", "no_methods", "no_erase", "no_filter", "no_metadata",
    "no_seals", "no_loader", "no_place", "no_other_value", "nothing_noticed", "one_record",
    "too_few_records", "locked_while_running", "call_not_stored", "no_ids", "no_owner",
    "no_plain_path", "no_change_seen", "no_file", "no_users",
    # The attack has nothing to add.
    "already_accepted",
    # This machine lacks what the attack needs.
    "no_interception",
    # The attack would not be safe here.
    "service", "unconfined", "writes_elsewhere",
    # The attack was made, and decided nothing.
    "no_effect", "no_call_made", "unreached_record", "nothing_erased", "container_erased",
    "signal_for_content", "no_defence_seen", "over_limit", "text_unseen", "not_searched",
    "no_write_taken", "incomplete_reads", "own_record_unread", "erase_raised", "write_denied",
    "not_repeated", "point_missed", "crashed", "earlier_time_outs",
    # The measurement did not work.
    "control_failed", "edit_failed",
    # For an error: the adapter raised a declared refusal, and no installed code did.
    "adapter_refused",
]  # fmt: skip


@dataclass(frozen=True)
class Reason:
    code: Code
    text: str
    control: str | None = None
    """The name of the control that failed, if it is one of the row's."""

    def __str__(self) -> str:
        return self.text

    def as_outcome(self) -> dict[str, Any]:
        """The fields of an `n/a` outcome that has this reason."""
        return {
            "verdict": "n/a",
            "reason": self.text,
            "reason_code": self.code,
            "control": self.control,
            "control_failed": self.code in ("control_failed", "edit_failed"),
        }


def failed_control(detail: object, name: str | None = None) -> Reason:
    """With no name, the control belongs to one trial."""
    which = f"the {name}" if name else "a"
    return Reason("control_failed", f"{which} control failed: {detail}", name)


@dataclass(frozen=True)
class Failure:
    error_type: str
    description: str
    code: Code | None = None

    def as_outcome(self) -> dict[str, Any]:
        return {
            "verdict": "error",
            "reason": self.description,
            "reason_code": self.code,
            "error_type": self.error_type,
        }
