"""Stores that keep no record for each write: one for a context, one for all, or only the newest."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from memsuite_core.commands.discovery.probe import Probe, Reading
from memsuite_core.commands.discovery.roles import checked_seals, newest_changed, place_settings
from memsuite_core.families.at_rest.changes import is_digest
from memsuite_core.storage.contents import WHOLE_VALUE, Entry, value_of
from memsuite_core.storage.kinds import STORAGE_KINDS
from memsuite_core.storage.values import content, fields
from memsuite_core.target.layout import Layout
from memsuite_core.target.settings import Setting


def rewritten_settings(
    probe: Probe, layouts: Sequence[Layout]
) -> tuple[list[Setting], Reading] | None:
    """The `storage` section, and the read after a text was changed. Tries readable ones first."""
    found = [(layout, each) for layout in layouts if (each := _last_written(probe, layout))]
    found.sort(key=lambda each: not content.words_in(each[1][0].fields, probe.words))

    def tampered(old: Any) -> Any:
        new = probe.with_word_altered(old)
        return new if new != old else content.with_byte_flipped(old)

    for layout, (ours, theirs, position) in found:
        if not (field := _content(probe, ours)):
            continue
        reading = probe.read_after(layout, [position], newest_changed(field, tampered))
        if reading and probe.shows_a_tamper(reading):
            read_after = partial(probe.read_after, layout, [position])
            checked = partial(checked_seals, probe, after_tamper=reading, read_after=read_after)
            return _settings(probe, layout, ours, theirs, field, checked), reading
    return None


def _last_written(probe: Probe, layout: Layout) -> tuple[Entry, Entry, int] | None:
    """The records that each context's last write made or changed, and the first one's position."""
    before, between, final = (probe.load(layout, write) for write in (-3, -2, -1))
    if before is None or between is None or final is None:
        return None
    ours, theirs = _new(between, before), _new(final, between)
    if not ours or not theirs:
        return None
    if len(final) == 1:
        return final[0], final[0], 0
    lasting = [record for record in final if not _new([record], ours)]
    return (lasting[-1], theirs[-1], final.index(lasting[-1])) if lasting else None


def _new(records: Sequence[Entry], known: Sequence[Entry]) -> list[Entry]:
    seen = {record.signature for record in known}
    return [record for record in records if record.signature not in seen]


def _content(probe: Probe, record: Entry) -> str:
    """The field with the most texts in it; or else the longest."""
    sized = {f: v for f, v in record.fields.items() if isinstance(v, str | bytes | list | dict)}
    sizes = {f: (len(content.words_in(v, probe.words)), len(str(v))) for f, v in sized.items()}
    return max(sizes, key=lambda field: sizes[field], default="")


def _settings(
    probe: Probe,
    layout: Layout,
    ours: Entry,
    theirs: Entry,
    field: str,
    checked: Callable[[list[str]], list[str]],
) -> list[Setting]:
    leaves = fields.leaves(ours.fields)
    others = {f: v for f, v in leaves if not fields.lies_in(ours.fields, f, field)}
    differing = [f for f, value in others.items() if value != value_of(theirs, f)]
    naming = [f for f in differing if probe.contexts[0].casefold() in str(others[f]).casefold()]
    has_own_place = ours.owner is not None or (ours.is_whole and not ours.backend)
    context = None if has_own_place else next(iter(naming or differing), None)
    seals = checked([f for f, value in others.items() if is_digest(value) and f != context])
    is_implied = field == WHOLE_VALUE and "content" not in STORAGE_KINDS[layout.kind].required_keys
    settings = [
        *place_settings(layout, "each write changed this"),
        Setting("context", context, "it differs between the contexts"),
        Setting("content", None if is_implied else field, "changing it changed the read"),
        Setting("seals", seals, "they look like MACs, hashes or signatures"),
    ]
    return [setting for setting in settings if setting.value]
