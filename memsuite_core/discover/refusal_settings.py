"""The draft's `refusals`: those that it had, and those that edits brought out."""

import re

from memsuite_core.discover import refusals
from memsuite_core.discover.draft import Draft, Setting, as_list, flow
from memsuite_core.discover.layouts import Found
from memsuite_core.discover.specimen import Specimen
from memsuite_core.worker.notice import NOT_THE_PACKAGE

_GROUNDS = 'raised after an edit. Keep only what means "this was changed": a crash does not'


def declare(draft: Draft, specimen: Specimen, found: Found) -> None:
    spec, raised = draft.target().spec, found.after_tamper
    if raised and NOT_THE_PACKAGE in raised.words:
        raised = None  # it is declared already
    if spec.refusals and not raised:
        return  # they work, and a person may have struck out the others
    varying = [*specimen.contexts, *specimen.words]
    declared = refusals.declarations(raised, found.failures, varying) if spec.adapter else []
    inherited = [refusal.model_dump(exclude_none=True) for refusal in spec.refusals]
    kept = as_list(draft.values().get("refusals", inherited))
    if new := [entry for entry in declared if entry not in kept]:
        draft.put(Setting("refusals", [*kept, *new], _GROUNDS))
        if draft.earlier.values.get("refusals"):
            draft.remarks.append(f"Added {flow(new)} to `refusals`: an edit now raises that.")
    if raised and (entry := refusals.declaration(raised, varying)) not in declared:
        if spec.command:
            advice = 'have the adapter answer {"refused": …} to it (the starter has isRefusal)'
        else:
            advice = f"declare `refusals: {flow([entry])}`" if entry else "give it its own class"
        draft.open_questions.append(
            f"the refusal. After a text was changed, {raised}. That may be a crash, so it counts "
            f'as an error. If it means "this was changed", {advice}.'
        )


def drop_missing(draft: Draft, failure: str) -> bool:
    """Whether the failure was a refusal that the store no longer has, which is now taken out."""
    entries = as_list(draft.values().get("refusals"))
    said = failure.partition(": refusals: ")[2].partition("Did you mean")[0]
    for entry in entries:
        name = entry["type"] if isinstance(entry, dict) else entry
        if re.search(rf"(?<![\w.]){re.escape(name)}(?!\.?\w)", said):
            draft.put(Setting("refusals", [other for other in entries if other != entry]))
            draft.remarks.append(f"Took {name} out of `refusals`: the store has no such exception.")
            return True
    return False
