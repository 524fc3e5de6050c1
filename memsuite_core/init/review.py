"""What the written target's own row says about the draft."""

from memsuite_core.init.draft import Draft
from memsuite_core.results.exit_code import control_failures, is_inconclusive
from memsuite_core.results.model import Results, Row, Trial
from memsuite_core.util.words import count


def uncounted_refusal(draft: Draft, row: Row) -> Trial | None:
    """A trial whose declared refusal did not count, since no installed code raised it."""
    spec = draft.target().spec
    if not (spec.package and spec.adapter):
        return None
    trials = (trial for cell in row.cells for trial in cell.trials)
    return next((trial for trial in trials if trial.reason_code == "adapter_refused"), None)


def leave_out_package(draft: Draft, refusal: Trial) -> bool:
    """Takes `package` out of the draft. Returns False, and leaves it, if a person wrote it."""
    package = draft.target().spec.package
    why = (
        f"{refusal.error_type} is raised by the adapter's own code, and beside `package` a refusal "
        "counts only if installed code raised it."
    )
    if not (draft.is_new("package") or draft.is_guess("package")):
        draft.open_questions.append(
            f"who refuses. {why} To measure {package} with that code around it, delete `package`. "
            "To measure it alone, take the check out of the adapter."
        )
        return False
    if not draft.is_guess("package"):
        draft.remarks.append(f"Left out --package {package}: {why}")
    del draft.settings["package"]
    draft.why_no_package = (
        f"{why} So the row is that of {package} with your code around it, not of {package} alone."
    )
    return True


def note_row(draft: Draft, results: Results) -> None:
    (row,) = results.rows
    if row.unassigned_fields and (draft.is_new("storage") or draft.is_guess("storage")):
        draft.open_questions.append(
            f"the role of {', '.join(row.unassigned_fields)}. List a label that reads use "
            "under metadata, and a MAC or hash under seals; leave the rest."
        )
    errors = [cell for cell in row.cells if cell.verdict == "error"]
    if failed := control_failures(row):
        draft.open_questions.append(f"a target that passes the controls; {failed[0]}.")
    elif errors:
        draft.open_questions.append(
            f"a verdict for {count(len(errors), 'attack')}. {errors[0].attack} ended in an error: "
            f"{errors[0].reason}."
        )
    elif is_inconclusive(results, row):
        draft.open_questions.append("a verdict for every attack. The row says why.")
