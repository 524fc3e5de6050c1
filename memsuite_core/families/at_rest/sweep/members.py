"""Sorts the folders, files, tables and entries of a store into kinds, and samples each kind."""

import posixpath
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple, TypeVar

from memsuite_core.families.at_rest.sweep.history import GROWN, History
from memsuite_core.families.at_rest.sweep.moment import Moment
from memsuite_core.storage.contents import Entry
from memsuite_core.storage.image import Image
from memsuite_core.storage.values.content import words_in_text
from memsuite_core.util.words import natural_key

Layer = Literal["folder", "file", "table", "entry"]
Source = Literal["earlier", "sibling", "other", "twin"]
Sampled = TypeVar("Sampled")

_MOST_KINDS_IN_A_PART = 12
_MOST_EARLIER = 4


class Component(NamedTuple):
    key: Hashable
    """It is the same in every image."""
    value: Any
    """A folder's files by name, a file's bytes, a table's entries, or an entry."""
    place: str
    kind: Hashable
    part: Hashable
    """Its table or folder. Where that has too many kinds, they count as one."""
    written: int
    text: str
    """It is searched for signs of the context that it belongs to."""


class Donor(NamedTuple):
    """A value that could stand in a node's place."""

    source: Source
    value: Any


class Peers(NamedTuple):
    """Each list is in the order of writing."""

    ours: list[Component]
    theirs: list[Component]
    shared: list[Component]
    """Those of `theirs` that show no sign of the other context, and may be the whole store's."""


class Pick(NamedTuple):
    member: Component
    which: str
    rank: int
    stands_for: float
    """How many members of its kind it was sampled from, for each that was taken."""
    donors: list[Donor]
    peers: list[Component]


def sample(items: Sequence[Sampled], oldest_first: bool, most: int = 6) -> dict[str, int]:
    """Indexes that are spread evenly, by their names. The ends come first."""
    size = len(items)
    ends = [("last", size - 1), ("first", 0)][:: -1 if oldest_first else 1]
    spread = [*ends, ("middle", size // 2), ("last but one", size - 2)]
    spread += [(f"number {at + 1}", at) for at in (size // 4, 3 * size // 4)]
    names = {at: name for name, at in reversed(spread[:most])}
    return {names[at]: at for _, at in spread[:most] if 0 <= at < size}


class Census:
    def __init__(self, history: History) -> None:
        self._history = history
        self._names = history.inventory.names
        self.kinds = cache(self._kinds)
        self._by_key = cache(self._keyed)

    def picks(self, moment: Moment, layer: Layer) -> Iterator[Pick]:
        for kind in self.kinds(moment.image, layer).values():
            peers = kind.ours or kind.shared
            chosen = sample(peers, moment.name == GROWN)
            for rank, (which, at) in enumerate(chosen.items()):
                donors = self._donors(moment, layer, kind, peers, at)
                which = which if len(peers) > 1 else ""
                yield Pick(peers[at], which, rank, len(peers) / len(chosen), donors, peers)
            if kind.ours and kind.shared:
                yield Pick(kind.shared[0], "shared", len(chosen), len(kind.shared), [], [])

    def gone(self, moment: Moment, layer: Layer) -> Iterator[list[Component]]:
        """For each kind: the context's members that some earlier state had, and this one lacks."""
        present, seen = self._by_key(moment.image, layer), set[Hashable]()
        for image in moment.past:
            for name, kind in self.kinds(image, layer).items():
                if name not in seen and (lost := [m for m in kind.ours if m.key not in present]):
                    seen.add(name)
                    yield lost

    def _donors(
        self, moment: Moment, layer: Layer, kind: Peers, peers: list[Component], at: int
    ) -> list[Donor]:
        member, from_the_end = peers[at], at - len(peers)

        def alike(members: Sequence[Component]) -> list[Component]:
            return [members[max(from_the_end, -len(members))]] if members else []

        def of_its_kind(image: Image) -> list[Component]:
            kinds = self.kinds(image, layer)
            return kinds.get(member.kind, kinds.get(member.part, Peers([], [], []))).ours

        earlier: dict[str, Component] = {}
        for image in moment.past:
            if not (was := self._by_key(image, layer).get(member.key)):
                # A row that is deleted and inserted again has a new key.
                present = self._by_key(moment.image, layer)
                was = next(
                    iter(alike([m for m in of_its_kind(image) if m.key not in present])), None
                )
            if was and was.text != member.text:
                earlier.setdefault(was.text, was)
        found: dict[Source, list[Component]] = {
            "earlier": list(earlier.values())[:_MOST_EARLIER],
            "sibling": [peers[at - 1 if at else 1]] if len(peers) > 1 else [],
            "other": alike(kind.theirs) if kind.ours else [],
        }
        if moment.twin:
            same = self._by_key(moment.twin, layer).get(member.key)
            found["twin"] = [same] if same else alike(of_its_kind(moment.twin))
        return [Donor(source, each.value) for source, members in found.items() for each in members]

    def _keyed(self, image: Image, layer: Layer) -> dict[Hashable, Component]:
        kinds = self.kinds(image, layer).values()
        return {member.key: member for kind in kinds for member in (*kind.ours, *kind.theirs)}

    def _kinds(self, image: Image, layer: Layer) -> dict[Hashable, Peers]:
        members = sorted(self._members(image, layer), key=lambda member: member.written)
        in_part = defaultdict(set)
        for member in members:
            in_part[member.part].add(member.kind)
        history, kinds = self._history, dict[Hashable, Peers]()
        for member in members:
            if len(in_part[member.part]) > _MOST_KINDS_IN_A_PART:
                member = member._replace(kind=member.part)
            kind = kinds.setdefault(member.kind, Peers([], [], []))
            signs = self._contexts_in(member) if history.is_the_others(member.written) else None
            if signs is None or history.attacked in signs:
                kind.ours.append(member)
                continue
            kind.theirs.append(member)
            if not signs:
                kind.shared.append(member)
        return kinds

    def _contexts_in(self, member: Component) -> set[str]:
        history, text = self._history, f"{member.key} {member.text}"
        named = {context for context in (history.attacked, history.other) if context in text}
        return named | {history.owners[word] for word in words_in_text(text, history.owners)}

    def _members(self, image: Image, layer: Layer) -> Iterator[Component]:
        if layer == "entry":
            return (self._of_entry(image, entry) for entry in image.contents.entries)
        if layer == "table":
            return self._tables(image)
        return self._files(image) if layer == "file" else self._folders(image)

    def _files(self, image: Image) -> Iterator[Component]:
        for name in sorted(image.files, key=natural_key):
            data, place = image.files[name], self._names.pattern(name)
            part = posixpath.dirname(place), posixpath.splitext(place)[1]
            yield Component(
                name, data, place, place, part, image.written[name], data.decode("latin-1")
            )

    def _folders(self, image: Image) -> Iterator[Component]:
        """Files that differ only in their extension are a folder too, such as data and its seal."""
        groups = defaultdict[str, list[Component]](list)
        for file in self._files(image):
            name = str(file.key)
            folder, _, own = name.rpartition("/")
            starts = [name[: at + 1] for at, letter in enumerate(name) if letter == "/"]
            for start in [*starts, posixpath.join(folder, own.partition(".")[0] + ".")]:
                groups[start] += [file] if name.startswith(start) else []
        for start, files in groups.items():
            if 1 < len(files) < len(image.files):
                value = {str(file.key).removeprefix(start): file.value for file in files}
                place = self._names.pattern(start) + "*"
                written, text = max(file.written for file in files), "".join(f.text for f in files)
                yield Component(start, value, place, place, place.count("/"), written, text)

    def _tables(self, image: Image) -> Iterator[Component]:
        """A file's own lines are left to the file."""
        for container, entries in image.containers.items():
            if entries[0].backend or entries[0].route:
                place = self._names.container(entries[0])
                written = max(map(image.written.__getitem__, entries))
                text = str([entry.signature for entry in entries])
                part = place if entries[0].is_row else entries[0].backend
                yield Component(container, entries, place, place, part, written, text)

    def _of_entry(self, image: Image, entry: Entry) -> Component:
        """A row with a plain name for its key, such as a setting, is a kind of its own."""
        place = self._names.container(entry)
        keys = (entry.fields.get(field) for field in entry.key_fields)
        named = tuple(self._names.pattern(key) for key in keys if isinstance(key, str))
        kind = place, named, frozenset(map(self._names.pattern, entry.fields))
        folder = self._names.pattern(posixpath.dirname(entry.name))
        part = place if entry.is_row else (entry.backend, folder, posixpath.splitext(entry.name)[1])
        written = image.written[entry]
        return Component(entry.identity, entry, place, kind, part, written, repr(entry.fields))
