"""From a draft that names an adapter to one that also describes the storage and the refusals."""

import re
import shlex
from contextlib import suppress
from typing import TYPE_CHECKING

from memsuite_core.commands.discovery import places
from memsuite_core.commands.discovery.layouts import FoundLayout, find_layout, why_no_layout
from memsuite_core.commands.discovery.probe import AdapterFault, Probe
from memsuite_core.commands.opening import open_target
from memsuite_core.families.at_rest.runner import AtRestRunner
from memsuite_core.init import refusals, server_needs
from memsuite_core.init.draft import Draft
from memsuite_core.init.first_draft import node_project_of
from memsuite_core.init.node_project import MANIFEST
from memsuite_core.results.exit_code import control_failures, is_inconclusive
from memsuite_core.results.model import Results, Row, Trial
from memsuite_core.store.store import TRANSPORTS, Store
from memsuite_core.store.transports.command import CommandTransport
from memsuite_core.target.layout import AUTO, NONE
from memsuite_core.target.model import VERSION_PATTERN
from memsuite_core.target.settings import Setting, as_list, section, values_of
from memsuite_core.target.target import Target
from memsuite_core.util.errors import BadKey, UsageError
from memsuite_core.util.lazy import LoadedOnUse
from memsuite_core.util.options import Options
from memsuite_core.util.words import count
from memsuite_core.worker.operations import READ, RECALL, REMEMBER, WRITE

if TYPE_CHECKING:
    from memsuite_core.init.mcp import drafting as mcp_drafting
else:
    mcp_drafting = LoadedOnUse("memsuite_core.init.mcp.drafting")

FRONT_DOOR = "front-door"
# Layout keys that only a person can get right. Each group is kept or dropped as a whole.
_ROLES = (("where",), ("metadata", "alternatives"), ("seals",), ("slot",))


def discover(draft: Draft, options: Options) -> None:
    """Fills in the draft. Raises UsageError if the adapter itself does not work."""
    if TRANSPORTS[draft.target().spec.transport].is_service:
        draft.attacks = FRONT_DOOR
        return
    mapping = draft.target().spec.mcp
    if mapping and not mapping.operations and not mcp_drafting.guess_mapping(draft, options):
        draft.attacks = None
        return
    missing_refusal = None
    while True:
        try:
            _describe(draft, options)
            break
        except UsageError as error:
            if refusals.drop_missing(draft, error):
                missing_refusal = missing_refusal or error
            elif not server_needs.supply_for_failure(draft, str(error)):
                raise
    if missing_refusal and not draft.values().get("refusals"):
        raise missing_refusal


def _describe(draft: Draft, options: Options) -> None:
    target = draft.target()
    if target.spec.transport == "command" and draft.is_new("command"):
        _require_no_mcp_server(draft, options)
    if not target.spec.storage and not draft.is_guess("storage"):
        return
    fault = None
    if target.spec.storage and not target.spec.storage.is_auto:
        fault = _try_given_layout(draft, target, options)
        if not fault:
            return
    if why_not := _look_for_layout(draft, options, fault):
        draft.attacks = None
        if fault:
            draft.open_questions.append(f"a layout that works. The one above does not: {fault}")
        draft.open_questions.append(why_not)


def _require_no_mcp_server(draft: Draft, options: Options) -> None:
    with open_target(draft.target(), options) as store:
        assert isinstance(store.transport, CommandTransport)
        if store.transport.answers_as_mcp_server():
            command = shlex.quote(shlex.join(draft.command()))
            raise UsageError(f"this command is an MCP server. Run: memsuite init --mcp {command}")


def _try_given_layout(draft: Draft, target: Target, options: Options) -> str | None:
    """Returns why the given layout does not work, or None if it does."""
    options.progress(target.spec.name, "trying the storage that the file describes")
    try:
        with open_target(target, options) as store:
            store.wait_until_ready()
            if fault := _fault_in(store, target, options.seed):
                return fault
            _note_version(draft, store)
            assert target.spec.storage
            with suppress(AdapterFault):
                probe = Probe(store, options.seed)
                if found := find_layout(probe, with_labels=True, layouts=[target.spec.storage]):
                    _add_new_seals(draft, found)
                    refusals.declare(draft, probe, found)
    except BadKey as error:
        if error.key != "storage":
            raise
        return str(error)
    return None


def _look_for_layout(draft: Draft, options: Options, fault: str | None) -> str | None:
    """Probes for a layout. Returns why none was found, if the store needs one."""
    given = draft.target()
    target = draft.target(storage=AUTO, server=given.spec.server or given.server_kind)
    with open_target(target, options) as store:
        if store.lacks_when_asked(WRITE, text="") or store.lacks(READ):
            _note_front_door_only(draft, store)
            return None
        options.progress(target.spec.name, "writing to the store and watching what changes")
        probe = Probe(store, options.seed)
        _note_version(draft, store)
        server_needs.note_extensions(draft, store)
        if found := find_layout(probe, with_labels=True):
            if fault and (why_not := _replace_layout(draft, store, found, fault, options.seed)):
                return why_not
            if not (given.spec.storage and "storage" in given.spec.model_fields_set):
                draft.put(section("storage", found.settings))
            refusals.declare(draft, probe, found)
            return None
        why_not = why_no_layout(probe)
        if "home" in draft.settings or not places.files_with_text(probe, probe.private):
            return why_not
    draft.put(Setting("home", "store", "the store keeps its records under HOME"))
    if why_not_at_home := _look_for_layout(draft, options, fault):
        del draft.settings["home"]
    return why_not_at_home and why_not


def _replace_layout(
    draft: Draft, store: Store, found: FoundLayout, fault: str, seed: int
) -> str | None:
    """Puts in the found layout if it passes the controls, with each earlier role that fits."""
    server = store.target.server_kind

    def fault_with(parts: list[Setting]) -> str | None:
        return _fault_in(store, draft.target(storage=values_of(parts), server=server), seed)

    parts, old = found.settings, draft.values().get("storage", {})
    if its_fault := fault_with(parts):
        return f"another layout. With the likeliest, {its_fault}."
    for keys in _ROLES:
        if roles := [Setting(key, old[key]) for key in keys if key in old]:
            with_roles = [*(part for part in parts if part.key not in keys), *roles]
            with suppress(UsageError):
                parts = parts if fault_with(with_roles) else with_roles
    draft.put(section("storage", parts))
    if server and values_of(parts)["kind"] != server and "server" not in draft.settings:
        draft.put(Setting("server", server, "the earlier storage implied it"))
    draft.remarks.append(f"Replaced `storage`, which no longer works: {fault}")
    return None


def _fault_in(store: Store, target: Target, seed: int) -> str | None:
    """Why the target's layout fails the opening controls of a check, or None."""
    store.target = target
    store.separate_readers()
    try:
        runner = AtRestRunner(store, Options(seed=seed))
        runner.run_opening_controls()
    except UsageError as error:
        return str(error)
    return runner.controls.void.text if runner.controls.void else None


def _add_new_seals(draft: Draft, found: FoundLayout) -> None:
    """Adds seals to a `storage` that init wrote. No labels: a person may have removed them."""
    old = draft.values().get("storage")
    if not isinstance(old, dict) or "seals" in old or not draft.is_guess("storage"):
        return
    with_roles = [field for value in old.values() for field in as_list(value)]
    for setting in (each for each in found.settings if each.key == "seals"):
        if new := [field for field in setting.value if field not in with_roles]:
            kept = [Setting(key, value) for key, value in old.items()]
            draft.put(section("storage", [*kept, Setting("seals", new, setting.guess)]))


def _note_front_door_only(draft: Draft, store: Store) -> None:
    if store.lacks_when_asked(REMEMBER, text="", labels={}) or store.lacks(RECALL):
        raise UsageError("the adapter needs write and read, or remember and recall.")
    draft.attacks = FRONT_DOOR
    if "storage" not in draft.settings:
        draft.put(Setting("storage", NONE, "the adapter has no write and read to seed it with"))


def _note_version(draft: Draft, store: Store) -> None:
    """Writes `version` only if the adapter reports none, since a number in the file goes stale."""
    if store.version or ("version" in draft.settings and not draft.is_guess("version")):
        return
    project = node_project_of(draft)
    package = project.store if project else None
    if not package or package.text("name") != draft.values().get("package", ""):
        return
    if re.fullmatch(VERSION_PATTERN, version := package.text("version") or ""):
        grounds = f"from {MANIFEST}. To keep it current, have `open` return {{version}}"
        draft.put(Setting("version", version, grounds))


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
    if row.fewer_trials and draft.target().spec.trials == "auto":
        # A quicker machine would otherwise play more trials, and find gaps that no baseline lists.
        draft.put(Setting("trials", "fewer", "the store is slow to start or to write"))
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
