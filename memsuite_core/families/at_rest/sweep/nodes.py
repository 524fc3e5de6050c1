"""The nodes of one state: the store, its folders, files, tables, series, entries and fields.

A node knows its value, the values that could take its place, and how to put one there.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from itertools import islice, zip_longest
from operator import or_
from typing import Any, Literal

from memsuite_core.families.at_rest.sweep.history import GROWN
from memsuite_core.families.at_rest.sweep.members import Census, Component, Donor, Pick, sample
from memsuite_core.families.at_rest.sweep.moment import Moment
from memsuite_core.storage.contents import WHOLE_VALUE, Entry, moved
from memsuite_core.storage.image import Image, Patch
from memsuite_core.storage.values import neighbours
from memsuite_core.storage.values.fields import MISSING
from memsuite_core.storage.values.nested import opened, with_inner

Level = Literal["store", "folder", "file", "table", "series", "entry", "field"]
WHOLE_STORE = "the whole store"

_DEEPEST = 6
_MOST_KEYS = 24
_MOST_FIELDS_IN_AN_ENTRY = 120


@dataclass(frozen=True, eq=False)
class Node:
    level: Level
    kind: Hashable
    """Equal for the nodes that play the same part, in every state."""
    place: str
    value: Any
    put: Callable[[Any], Patch]
    """MISSING removes the node."""
    which: tuple[str, ...] = ()
    """Its position among its like, and that of each list item on the way to it."""
    rank: int = 0
    stands_for: float = 1
    donors: Sequence[Donor] = ()
    key: Hashable = None
    entry: Entry | None = None
    steps: tuple[Any, ...] = ()
    """For a field: the keys and indexes that lead to it from its entry."""
    path: str = ""
    """The same keys, as a dotted path with no indexes."""
    beside: list["Node"] = field(default_factory=list)
    """For a field: all the fields of its entry."""

    @property
    def label(self) -> str:
        which = next(iter(self.which), "")
        the = which if which.startswith("number") else f"the {which}".strip()
        match self.level:
            case "entry":
                return f"{the} entry in {self.place}"
            case "field":
                where = [f"{which} entry"] * bool(which) + [f"{w} item" for w in self.which[1:]]
                return f"{self.place} ({', '.join(where)})" if where else self.place
        return f"{the} {self.place}" if which else self.place


def with_fields(changes: Sequence[tuple[Node, Any]]) -> Patch:
    """Gives several fields new values at once."""
    changed: dict[Entry, Entry] = {}
    for node, new in changes:
        assert node.entry
        if new is MISSING and node.entry.is_row and len(node.steps) == 1:
            new = None
        entry = changed.get(node.entry, node.entry)
        changed[node.entry] = replace(entry, fields=with_inner(entry.fields, node.steps, new))
    return Patch(changed=changed)


def as_in(now: Image, donor: Image, but: Node | None = None) -> Patch:
    """Makes the store what it is in another image, apart from one file or table."""
    kept = but.key if but else None
    its_file = kept[1] if isinstance(kept, tuple) and not kept[0] else kept
    names = (now.files.keys() | donor.files.keys()) - {its_file}
    # A driver's entries lie in the files.
    containers = [
        (backend, name, route)
        for backend, name, route in now.containers | donor.containers
        if (backend, name, route) != kept
        and (backend != "driver" if backend else name == its_file != kept)
    ]
    return Patch(
        {name: donor.files.get(name) for name in sorted(names)},
        deleted=[entry for each in containers for entry in now.containers.get(each, ())],
        added=[entry for each in containers for entry in donor.containers.get(each, ())],
    )


class Tree:
    """Of each kind of node only a sample is made, so the work is bounded."""

    def __init__(self, census: Census, moment: Moment) -> None:
        self._census = census
        self._moment = moment
        self._image = moment.image
        self._names = moment.inventory.names

    def nodes(self) -> Iterator[Node]:
        """The shallow ones come first."""
        moment, picks = self._moment, partial(self._census.picks, self._moment)
        donors = [Donor("earlier", image) for image in moment.past]
        donors += [Donor("twin", moment.twin)] if moment.twin else []
        yield Node("store", "", WHOLE_STORE, self._image, self._put_store, donors=donors)
        for pick in picks("folder"):
            yield self._node("folder", pick, partial(self._put_folder, pick.member))
        for pick in picks("file"):
            yield self._node("file", pick, partial(_put_file, str(pick.member.key)))
            yield from self._series_of_members(pick, _put_file)
        for pick in picks("table"):
            yield self._node("table", pick, partial(_put_table, pick.member.value))
            if pick.member.value[0].is_whole:
                yield from self._series_of_members(pick, self._put_key)
        for pick in picks("entry"):
            yield from self._of_entry(pick)

    def _node(self, level: Level, pick: Pick, put: Callable[[Any], Patch]) -> Node:
        member = pick.member
        where = (pick.which,), pick.rank, pick.stands_for, pick.donors, member.key
        return Node(level, member.kind, member.place, member.value, put, *where)

    def _put_store(self, new: Any) -> Patch:
        return as_in(self._image, Image() if new is MISSING else new)

    def _put_folder(self, folder: Component, new: Any) -> Patch:
        files = dict.fromkeys(folder.value) | ({} if new is MISSING else new)
        return Patch({f"{folder.key}{name}": data for name, data in files.items()})

    def _put_key(self, name: str, new: Any) -> Patch:
        old = [entry for entry in self._image.contents.entries if entry.name == name]
        added = [] if new is MISSING else [replace(entry, name=name) for entry in new]
        return Patch(deleted=old, added=added)

    def _series_of_members(self, pick: Pick, put: Callable[[str, Any], Patch]) -> Iterator[Node]:
        """Files or keys that are named alike, such as segments. A new one gets the next name."""
        if pick.rank or not pick.peers or not (len(pick.peers) > 1 or "*" in pick.member.place):
            return
        names = [m.key if isinstance(m.key, str) else m.value[0].name for m in pick.peers]
        old = [member.value for member in pick.peers]

        def put_series(new: Sequence[Any]) -> Patch:
            taken = {repr(each.name) for each in self._image.contents.entries}
            patches, name = [], names[-1]
            for its_name, was, value in zip_longest(names, old, new, fillvalue=MISSING):
                if its_name is MISSING:
                    its_name = name = neighbours.first_free(name, neighbours.successor, taken)
                patches += [] if value is was else [put(its_name, value)]
            return reduce(or_, patches, Patch())

        yield Node("series", pick.member.kind, pick.member.place, old, put_series)

    def _of_entry(self, pick: Pick) -> Iterator[Node]:
        entry: Entry = pick.member.value
        peers = [m.value for m in pick.peers if m.value.container == entry.container]
        counters = _counters(peers)
        if not entry.is_whole:
            if pick.rank < 2 and peers and not isinstance(entry.key, str):
                for staying in dict.fromkeys([(), counters]):
                    put = partial(self._put_entries, peers, staying)
                    kind, place = (pick.member.kind, bool(staying)), pick.member.place
                    yield Node("series", kind, place, peers, put, rank=pick.rank)
            yield self._node("entry", pick, partial(self._put_entry, entry, counters))
        donors = [Donor(source, each.fields) for source, each in pick.donors]
        top = replace(self._node("field", pick, lambda new: Patch()), entry=entry)
        inside = self._inside(replace(top, value=entry.fields, donors=donors))
        top.beside.extend(islice(inside, _MOST_FIELDS_IN_AN_ENTRY))
        yield from top.beside

    def _slot(self, entry: Entry, counters: Sequence[str]) -> list[str]:
        owners = (f for f, value in entry.fields.items() if value in tuple(self._moment.texts))
        return [*entry.key_fields, *owners, *counters]

    def _put_entry(self, entry: Entry, counters: Sequence[str], new: Any) -> Patch:
        if new is MISSING:
            return Patch(deleted=[entry])
        return Patch(changed={entry: moved(new, entry, self._slot(entry, counters))})

    def _put_entries(self, old: list[Entry], counters: Sequence[str], new: list[Entry]) -> Patch:
        """Each entry takes the slot of its position. Further ones get the slots that follow."""
        pairs = zip(old, new, strict=False)
        patches = [self._put_entry(was, counters, now) for was, now in pairs if now is not was]
        slot, added = old[-1], list[Entry]()
        for body in new[len(old) :]:
            slot = self._next_slot(slot, counters, added)
            added.append(moved(body, slot, [*self._slot(slot, counters), *slot.unique_fields]))
        return reduce(or_, patches, Patch(deleted=old[len(new) :], added=added))

    def _next_slot(self, last: Entry, counters: Sequence[str], added: Sequence[Entry]) -> Entry:
        others = [*self._image.containers[last.container], *added]
        keys = [f for f in last.key_fields if last.fields[f] not in tuple(self._moment.texts)]
        values = dict(last.fields)
        for name in {*keys[-1:], *counters}:
            taken = [repr(each.fields.get(name)) for each in others]
            is_store_wide = (name,) == last.key_fields
            values[name] = neighbours.first_free(
                values[name], neighbours.successor, taken if is_store_wide else ()
            )
        return replace(last, key=None, fields=values, unique_fields=())

    def _inside(self, top: Node) -> Iterator[Node]:
        """Every field of an entry, level by level."""
        level = [top]
        for _ in range(_DEEPEST):
            parents, level = level, []
            for child in (child for parent in parents for child in self._children(parent)):
                level.append(child)
                yield child

    def _children(self, parent: Node) -> Iterator[Node]:
        if not (inside := opened(parent.value)):
            return
        assert parent.entry
        members, is_list = inside.members, isinstance(inside.members, list)
        keys: list[Any] = list(range(len(members)) if is_list else members)
        keys = [key for key in keys if key != self._moment.other]
        is_sampled = is_list or len(keys) > _MOST_KEYS
        if is_sampled:
            chosen = sample(keys, self._moment.name == GROWN, most=3)
        else:
            chosen = {str(at): at for at in range(len(keys))}
        theirs = [(source, each.members) for source, v in parent.donors if (each := opened(v))]
        for rank, (which, at) in enumerate(chosen.items()):
            key = keys[at]
            donors = [Donor(s, v) for s, each in theirs for v in _alike(each, key, len(members), s)]
            if is_sampled and len(keys) > 1:
                donors.append(Donor("sibling", members[keys[at - 1 if at else 1]]))
            name = "*" if is_sampled else self._names.pattern(str(key))
            path = ".".join(filter(None, [parent.path, "" if is_list else name]))
            child = replace(
                parent,
                kind=(parent.kind, name),
                place=self._names.place(parent.entry, path or WHOLE_VALUE),
                value=members[key],
                which=parent.which + (which,) * is_sampled,
                rank=parent.rank + rank * is_sampled,
                stands_for=parent.stands_for * len(keys) / len(chosen),
                donors=donors,
                path=path,
                steps=(*parent.steps, key),
            )
            yield replace(child, put=partial(_put_field, child))


def _put_field(node: Node, new: Any) -> Patch:
    return with_fields([(node, new)])


def _put_file(name: str, new: Any) -> Patch:
    return Patch({name: None if new is MISSING else new})


def _put_table(old: list[Entry], new: Any) -> Patch:
    first = old[0]
    if new is MISSING:
        return Patch(dropped=first) if first.is_row or first.backend else Patch(deleted=old)
    here = {"name": first.name, "route": first.route, "form": first.form}
    return Patch(deleted=old, added=[replace(entry, **here) for entry in new])


def _alike(members: Any, key: Any, size: int, source: str) -> list[Any]:
    """The member of a donor that stands where `key` does. Lists are matched from their ends."""
    if isinstance(members, Mapping):
        return [members[key]] if key in members else []
    if not isinstance(key, int):
        return []
    at = key if source == "earlier" else key - size
    return [members[at]] if -len(members) <= at < len(members) else []


def _counters(entries: Sequence[Entry]) -> tuple[str, ...]:
    """The fields that number these entries."""

    def is_counter(name: str) -> bool:
        numbers = [entry.fields.get(name) for entry in entries]
        return all(type(each) is int for each in numbers) and len(set(numbers)) == len(numbers)

    return tuple(filter(is_counter, entries[-1].fields)) if len(entries) > 1 else ()
