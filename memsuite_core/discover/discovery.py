"""From a draft that names an adapter to one that also describes the storage and the refusals."""

from pathlib import PurePosixPath

from memsuite_core.discover import places, refusals
from memsuite_core.discover.draft import Draft, Setting, flow, values_of
from memsuite_core.discover.layouts import Found, find_layout, why_no_layout
from memsuite_core.discover.specimen import Specimen
from memsuite_core.errors import UsageError
from memsuite_core.options import Options
from memsuite_core.store.open_target import open_target
from memsuite_core.store.running import Store
from memsuite_core.trial.at_rest import AtRestRunner


def discover(draft: Draft, options: Options) -> None:
    """Fills in the draft. Raises UsageError if the adapter itself does not work."""
    with open_target(draft.target(), options) as store:
        if store.lacks("write", "read"):
            _note_front_door_only(draft, store)
            return
        options.progress(store.target.spec.name, "writing to the store and watching what changes")
        specimen = Specimen(store, options.seed)
        if found := find_layout(specimen, with_labels=True):
            draft.storage = found.settings
            _run_controls(draft, store, options.seed)
            _declare_refusals(draft, specimen, found)
            return
        may_use_home = places.files_with_text(specimen, specimen.private)
        if not may_use_home or store.target.spec.home == "store":
            draft.is_usable = False
            draft.open_questions.append(why_no_layout(specimen))
            return
    home = Setting("home", "store", "the store keeps its records under HOME")
    draft.settings.append(home)
    discover(draft, options)
    if not draft.storage:
        draft.settings.remove(home)


def _note_front_door_only(draft: Draft, store: Store) -> None:
    if store.lacks("remember", "recall"):
        raise UsageError("the adapter needs write and read, or remember and recall.")
    draft.open_questions.append(
        "the storage, since the adapter has no write and read. Only `--attacks front-door` applies."
    )


def _run_controls(draft: Draft, store: Store, seed: int) -> None:
    """The guesses must pass the controls of a real check."""
    try:
        store.target = draft.target()
        runner = AtRestRunner(store, seed)
        runner.run_opening_controls()
    except UsageError as error:
        fault: str | None = str(error)
    else:
        fault = runner.setup.void
        if not fault and (unassigned := runner.records.roles.unassigned(runner.records.attacked())):
            draft.open_questions.append(
                f"the role of {', '.join(unassigned)}. List a label that reads use "
                "under metadata, and a MAC or hash under seals; leave the rest."
            )
    if fault:
        draft.is_usable = False
        draft.open_questions.append(f"a layout that passes the controls; {fault}.")


def _declare_refusals(draft: Draft, specimen: Specimen, found: Found) -> None:
    varying = [*specimen.contexts, *specimen.words]
    raised = found.after_tamper
    declared = refusals.declarations(raised, found.failures, varying)
    if declared:
        grounds = 'raised after an edit. Keep only what means "this was changed": a crash does not'
        draft.settings.append(Setting("refusals", declared, grounds))
    if raised and (entry := refusals.declaration(raised, varying)) not in declared:
        advice = f"declare `refusals: {flow([entry])}`" if entry else "give it a class of its own"
        draft.open_questions.append(
            f"the refusal. After a text was changed, {raised}. That may be a crash, so it counts "
            f'as an error. If it means "this was changed", {advice}.'
        )
    given = values_of(draft.settings)
    adapter_module = PurePosixPath(given["adapter"].rpartition(":")[0]).stem
    if "package" in given and any(str(each).startswith(f"{adapter_module}.") for each in declared):
        draft.open_questions.append(
            "who refuses. The exception is the adapter's own, and only one that `package` raises "
            "counts. If the adapter's file is the store itself, delete `package`."
        )
