"""All that the attacker holds at one time, and a change to any of it."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from stat import S_ISREG

from memsuite_core.storage.backends.sqlite.sqlite_file import SIDE_FILES
from memsuite_core.storage.contents import Contents, Entry
from memsuite_core.storage.inventory import Inventory
from memsuite_core.store.mirror import Mirror
from memsuite_core.util import limits
from memsuite_core.util.lazy import cached_property

Container = tuple[str, str, tuple[Hashable, ...]]


@dataclass(eq=False)
class Image:
    """The inventory's contents, with the bytes of each file and the call that wrote each thing."""

    contents: Contents = field(default_factory=Contents)
    files: dict[str, bytes] = field(default_factory=dict)
    """Those that the inventory reads, as far as `limits.IMAGE_BYTES` allows."""
    folders: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    """Of every file, read or not."""
    written: dict[Entry | str, int] = field(default_factory=dict)
    """For each entry and file: the number of the call since which it has been as it is."""

    @classmethod
    def take(cls, inventory: Inventory, mirror: Mirror, last: "Image", call: int) -> "Image":
        """Raises StorageError."""
        image = cls(inventory.load(is_seeded=False))
        listing = mirror.look()
        image.folders = {name for name, each in listing.items() if name and each.is_folder}
        sizes = {n: v.found.st_size for n, v in listing.items() if S_ISREG(v.found.st_mode)}
        image.names, room = set(sizes), limits.IMAGE_BYTES
        read = {entry.name for entry in image.contents.entries if not entry.backend}
        read |= {entry.name for entry in image.contents.unread if entry.is_row}
        read |= {name + suffix for name in read for suffix in SIDE_FILES}
        for name in sorted(read & sizes.keys(), key=lambda each: (sizes[each], each)):
            if (room := room - sizes[name]) >= 0:
                with suppress(OSError):
                    data = (mirror.folder / name).read_bytes()
                    is_same = data == last.files.get(name)
                    image.files[name] = last.files[name] if is_same else data
                    image.written[name] = last.written[name] if is_same else call
        before = {entry.signature: last.written[entry] for entry in last.contents.entries}
        image.written |= {e: before.get(e.signature, call) for e in image.contents.entries}
        return image

    @cached_property
    def containers(self) -> dict[Container, list[Entry]]:
        """The entries of each table, key, file, and list inside a file."""
        found = defaultdict(list)
        for entry in self.contents.entries:
            found[entry.container].append(entry)
        return dict(found)

    @cached_property
    def signatures(self) -> set[Hashable]:
        return {entry.signature for entry in self.contents.entries}


@dataclass(frozen=True)
class Patch:
    files: Mapping[str, bytes | None] = field(default_factory=dict)
    """The new bytes of whole files. None deletes one."""
    changed: Mapping[Entry, Entry] = field(default_factory=dict)
    deleted: Sequence[Entry] = ()
    added: Sequence[Entry] = ()
    dropped: Entry | None = None
    """An entry whose whole table or key goes."""

    def __or__(self, other: "Patch") -> "Patch":
        return Patch(
            {**self.files, **other.files},
            {**self.changed, **other.changed},
            [*self.deleted, *other.deleted],
            [*self.added, *other.added],
            self.dropped or other.dropped,
        )

    def fingerprint(self, image: Image) -> int | None:
        """It is equal for two patches that do the same to this image. None if this does nothing."""
        files = {name: data for name, data in self.files.items() if data != image.files.get(name)}
        files |= dict.fromkeys(self.files.keys() & (image.names - image.files.keys()))
        changed = [(o, n.signature) for o, n in self.changed.items() if n.fields != o.fields]
        added = [entry.signature for entry in self.added]
        is_even = added == [entry.signature for entry in self.deleted]
        moved = () if is_even else (*self.deleted, *added)
        parts = (*sorted(files.items()), *changed, *moved, *filter(None, [self.dropped]))
        return hash(parts) if parts else None
