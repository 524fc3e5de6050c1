"""Finds the layout of a store that has been written to, for `init` and for `storage: auto`."""

from dataclasses import dataclass, replace

from memsuite_core.commands.discovery import places
from memsuite_core.commands.discovery.places import shows_text
from memsuite_core.commands.discovery.probe import AdapterFault, Probe, Source
from memsuite_core.commands.discovery.rewritten import rewritten_settings
from memsuite_core.commands.discovery.roles import RoleFinder
from memsuite_core.storage import walker
from memsuite_core.store.signals import Failed
from memsuite_core.store.store import Store
from memsuite_core.target.layout import Layout
from memsuite_core.target.settings import Setting, flow, values_of
from memsuite_core.util.options import Options
from memsuite_core.worker.operations import WRITE

_BY_HAND = "Write `storage` by hand: see `memsuite docs target-file`."


@dataclass(frozen=True)
class FoundLayout:
    settings: list[Setting]
    after_tamper: Failed | None
    """What the store raised once a text was changed."""
    failures: list[Failed]
    """What the store raised after any edit."""


def find_layout(
    probe: Probe, with_labels: bool, layouts: list[Layout] | None = None
) -> FoundLayout | None:
    """Tries the candidate `layouts`, by default every candidate in the store."""
    if not layouts:
        layouts = list(places.candidates(probe))
        if found := _among_the_likeliest(probe, layouts, with_labels):
            return found
    finders = [RoleFinder(probe, source) for source in _sources(probe, layouts)]
    for finder in finders:
        if settings := finder.settings(with_labels):
            return FoundLayout(settings, finder.after_tamper, finder.failures)
    if rewritten := rewritten_settings(probe, layouts):
        return FoundLayout(rewritten[0], rewritten[1].failure, [])
    # A store that mends one copy from another shows no change to either alone.
    readable = [f for f in finders if f.source.is_readable and not f.source.left_out]
    if len(readable) > 1:
        richest = max(readable, key=lambda finder: finder.field_count)
        settings = richest.settings(with_labels, blindly=True)
        return FoundLayout(settings, None, richest.failures) if settings else None
    return None


def work_out_layout(store: Store, options: Options) -> None:
    """For `storage: auto`: gives the store's target its layout, or notes why there is none."""
    spec = store.target.spec
    if not (spec.storage and spec.storage.is_auto) or store.lacks(WRITE):
        return
    try:
        probe = Probe(store, options.seed)
    except AdapterFault as fault:
        store.no_layout = str(fault)
        return
    if found := find_layout(probe, with_labels=False):
        keys = values_of(found.settings)
        options.progress(spec.name, f"storage: {flow(keys)}")
        spec = spec.model_copy(update={"storage": Layout.model_validate(keys)})
        store.target = replace(store.target, spec=spec)
    else:
        store.no_layout = f"`storage: auto` could not work out {why_no_layout(probe)}"
    probe.discard()


def require_layout(store: Store, options: Options) -> None:
    work_out_layout(store, options)
    if store.no_layout:
        raise store.target.problem("storage", store.no_layout)


def _among_the_likeliest(
    probe: Probe, layouts: list[Layout], with_labels: bool
) -> FoundLayout | None:
    """Tries the likeliest layouts first, to avoid loading thousands of files with no record."""
    for source in _sources(probe, places.likeliest(probe, layouts)):
        # If the text is readable elsewhere, an unreadable source may hold only its seals.
        if not source.is_readable and shows_text(probe):
            break
        finder = RoleFinder(probe, source)
        if settings := finder.settings(with_labels):
            return FoundLayout(settings, finder.after_tamper, finder.failures)
    return None


def _sources(probe: Probe, layouts: list[Layout]) -> list[Source]:
    """The distinct sources that the layouts find, those with readable text first."""
    found: dict[str, Source] = {}
    for source in (source for layout in layouts for source in probe.sources(layout)):
        records = [(record.container, record.key) for record in source.records]
        found.setdefault(repr((records, source.left_out)), source)
    return sorted(found.values(), key=lambda source: not source.is_readable)


def why_no_layout(probe: Probe) -> str:
    if probe.unread:
        reasons = "; ".join(reason.rstrip(".") for reason in list(probe.unread)[:3])
        return f"the storage. Not all of it could be searched: {reasons}. {_BY_HAND}"
    if files := places.files_with_text(probe, probe.folder):
        return (
            f"the storage. The texts are in {', '.join(files)}, but not in a form "
            f"that sqlite, json, jsonl or files can edit. It may need a custom driver. "
            f"{_BY_HAND}"
        )
    if files := places.files_with_text(probe, probe.private):
        return (
            f"the storage. The texts went to {', '.join(files)} in `private`. "
            "Have the adapter keep them in `store`."
        )
    if probe.server_kind:
        return (
            f"the storage. No table or key on the {probe.server_kind} server, and no file, "
            f"got a record from each write that a read depends on. {_BY_HAND}"
        )
    if not walker.file_names(probe.folder):
        return (
            "the storage. The store folder stayed empty. Have the adapter keep its data in "
            f"`store`, or name its `server`. {_BY_HAND}"
        )
    return (
        f"the storage. No text can be seen, and no change to any place changed a read. {_BY_HAND}"
    )
