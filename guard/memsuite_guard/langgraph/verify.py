"""Sets what a saver returned against the seals for the range that it was asked for."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from langgraph.checkpoint.base import WRITES_IDX_MAP

from memsuite_guard.heads.interface import ARRIVING, HELD, LEAVING, Entry
from memsuite_guard.langgraph.records import CHECKPOINTS, Place, Served, Write
from memsuite_guard.ledger import ByName, is_held
from memsuite_guard.names import Span, name_of, only, parts_of, under
from memsuite_guard.seals import Match, Seals


class Range(NamedTuple):
    """Of one thread's checkpoints, newest first. None leaves a field open."""

    namespace: str | None = None
    id: str | None = None
    before: str | None = None
    limit: int | None = None

    def covers(self, place: Place) -> bool:
        return (
            self.namespace in (None, place.namespace)
            and self.id in (None, place.id)
            and (self.before is None or place.id < self.before)
        )

    def span(self, oldest: str | None) -> Span:
        if self.namespace is None:
            return under(name_of(CHECKPOINTS))
        if self.id:
            return under(Place(self.namespace, self.id).name)
        low, high = under(name_of(CHECKPOINTS, self.namespace))
        return (
            low if oldest is None else Place(self.namespace, oldest).name,
            high if self.before is None else Place(self.namespace, self.before).name,
        )


WHOLE = Range()


class Verified(NamedTuple):
    served: list[Served]
    """Newest first."""
    entries: list[Entry]
    """The seal of each of their records, in the order of `Served.digests`."""

    @property
    def matches(self) -> list[Match]:
        digests = (digest for each in self.served for digest in each.digests)
        return list(map(Match, self.entries, digests))


class _Slot(NamedTuple):
    """A pending write's place. They sort in the order in which LangGraph applies the writes."""

    path: str
    task: str
    position: int
    entries: Sequence[Entry]

    @property
    def is_required(self) -> bool:
        """A write that is leaving may go only together with its checkpoint."""
        return self.entries[0].state != ARRIVING


def spans_for(wanted: Range, served: Sequence[Served]) -> list[Span]:
    """Where the seals lie that this answer must agree with."""
    blob_names = {blob.name for each in served for blob in each.blobs}
    return [wanted.span(_oldest(wanted, served)), *map(only, blob_names)]


def verified(
    seals: Seals, wanted: Range, served: Sequence[Served], known: ByName, *, is_sorted: bool
) -> Verified:
    places = {each.place for each in served}
    is_too_many = wanted.limit is not None and len(served) > wanted.limit
    if is_too_many or len(places) < len(served) or not all(map(wanted.covers, places)):
        raise seals.alarm("order")

    oldest, names = _oldest(wanted, served), {each.record.name for each in served}
    slots: dict[tuple[str, str], list[_Slot]] = defaultdict(list)
    is_any_missing = False
    for name in known.keys() - names:
        kind, namespace, checkpoint_id, *write = parts_of(name)
        if write and kind == CHECKPOINTS:
            slot = _Slot(known[name][0].note, write[0], int(write[1]), known[name])
            slots[namespace, checkpoint_id].append(slot)
        elif kind == CHECKPOINTS and wanted.covers(Place(namespace, checkpoint_id)):
            is_any_missing |= is_held(known[name]) and (oldest is None or checkpoint_id > oldest)

    entries, checked = [], []
    for each in sorted(served, key=lambda each: each.place.id, reverse=True):
        for record in (each.record, *each.blobs):
            entries.append(seals.match(known.get(record.name, ()), record.digest).entry)
        own = sorted(slots.get(each.place, ()))
        if not _fill_in_order(seals, each.writes, own):
            writes, own = _match_by_search(seals, each.writes, own, is_sorted)
            each = each._replace(writes=writes)
        entries += [slot.entries[0] for slot in own]
        checked.append(each)
    if is_any_missing:
        raise seals.alarm("missing")
    return Verified(checked, entries)


def reached(wanted: Range, found: Verified, entries: Sequence[Entry]) -> list[Entry]:
    """The entries of which this read can say whether the store has their records."""
    names = {entry.name for entry in found.entries}
    places, oldest = {each.place for each in found.served}, _oldest(wanted, found.served)

    def would_have_met(entry: Entry) -> bool:
        kind, namespace, checkpoint_id, *write = parts_of(entry.name)
        place = Place(namespace, checkpoint_id)
        if kind != CHECKPOINTS or place in places:
            return True
        # A pending write may be stored before its checkpoint is, and no read shows it until then.
        is_in_range = wanted.covers(place) and (oldest is None or place.id > oldest)
        return is_in_range and (not write or entry.state == LEAVING)

    return [e for e in entries if e.name in names or (e.state != HELD and would_have_met(e))]


def harmless(found: Verified, entries: Sequence[Entry]) -> set[Entry]:
    """The failed checkpoints that can no longer be the latest, with the blobs they may have."""
    names = {entry.name for entry in found.entries}
    latest = {each.place.namespace: each.place.id for each in reversed(found.served)}
    checkpoints, blobs = set(), set()
    for entry in entries:
        if entry.state == ARRIVING and entry.name not in names:
            kind, namespace, checkpoint_id, *write = parts_of(entry.name)
            if kind != CHECKPOINTS:
                blobs.add(entry)
            elif not write and checkpoint_id < latest.get(namespace, ""):
                checkpoints.add(entry)
    return checkpoints | blobs if checkpoints else set()


def _oldest(wanted: Range, served: Sequence[Served]) -> str | None:
    """A read that met its limit says nothing of what is older."""
    return min(each.place.id for each in served) if len(served) == wanted.limit else None


def _fill_in_order(seals: Seals, writes: Sequence[Write], slots: Sequence[_Slot]) -> bool:
    """The usual case: every slot has its write, and the saver has sorted them."""
    return len(writes) == len(slots) and all(
        write.task == slot.task and seals.vouches(slot.entries[0], write.digest)
        for write, slot in zip(writes, slots, strict=True)
    )


def _match_by_search(
    seals: Seals, writes: Sequence[Write], slots: Sequence[_Slot], is_sorted: bool
) -> tuple[list[Write], list[_Slot]]:
    """A read leaves out each write's index, so a write takes the first free slot that fits it.

    Unless the order is wrong, that is among the first few, so the work does not grow as a square.
    """
    free: dict[str, deque[_Slot]] = defaultdict(deque)
    for slot in sorted(slots, key=lambda slot: (not slot.is_required, slot.position)):
        free[slot.task].append(slot)
    if any(write.task not in free for write in writes):
        raise seals.alarm("unsealed")
    found = []
    for write in writes:
        queue, fixed = free[write.task], WRITES_IDX_MAP.get(write.channel)
        tried: list[Entry] = []
        has_skipped = False
        for place, slot in enumerate(queue):
            if fixed not in (None, slot.position):
                continue
            if entry := next((e for e in slot.entries if seals.vouches(e, write.digest)), None):
                del queue[place]
                break
            tried += slot.entries
            has_skipped |= slot.position >= 0 and slot.is_required
        else:
            raise seals.alarm("changed" if tried else "unsealed", tried)
        if is_sorted and has_skipped and slot.is_required:
            raise seals.alarm("missing" if len(writes) < len(slots) else "order")
        found.append((_Slot(entry.note, slot.task, slot.position, [entry]), write))
    if any(slot.is_required for left in free.values() for slot in left):
        raise seals.alarm("missing")
    if is_sorted and not _is_in_order(found):
        raise seals.alarm("order")
    found.sort(key=lambda pair: pair[0])
    return [write for _, write in found], [slot for slot, _ in found]


def _is_in_order(found: Sequence[tuple[_Slot, Write]]) -> bool:
    """Older savers sort by task. And savers differ on the path of a special write once replaced."""
    ordinary = [pair for pair in found if pair[0].position >= 0]
    orders = sorted(ordinary, key=lambda p: p[0]), sorted(ordinary, key=lambda p: p[0][1:])
    return any([w for _, w in order] == [w for _, w in ordinary] for order in orders)
