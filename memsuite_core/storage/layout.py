"""A layout applied to records: the role of each field, and the context of each record."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from memsuite_core.storage.contents import (
    Entry,
    LayoutError,
    StorageError,
    moved,
    value_of,
    with_value,
)
from memsuite_core.storage.values import content, fields, json_text, neighbours
from memsuite_core.storage.values.fields import MISSING
from memsuite_core.target.layout import Layout
from memsuite_core.util.errors import suggest


class Roles:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._named = [field for _, field in layout.named_fields()]
        self._key_fields: tuple[str, ...] = ()

    def learn_key(self, records: Sequence[Entry]) -> None:
        """The primary key is part of the slot, and only the stored records show it."""
        self._key_fields = records[-1].key_fields if records else self._key_fields

    def content(self, record: Entry) -> Any:
        field = self._layout.content
        return value_of(record, field) if field else record.fields

    def with_content(self, record: Entry, content: Any) -> Entry:
        field = self._layout.content
        return with_value(record, field, content) if field else replace(record, fields=content)

    def is_selected(self, record: Entry) -> bool:
        wanted = self._layout.where.items()
        return self.content(record) is not MISSING and all(
            as_written(value_of(record, field)) == value for field, value in wanted
        )

    def absent(self, record: Entry, field: str) -> Any:
        """The value that takes a field out of a record: a column can only be null."""
        return None if record.is_row and field in record.fields else MISSING

    def slot(self) -> list[str]:
        layout = self._layout
        rest = layout.slot if layout.slot is not None else self._key_fields
        return self._fields([layout.context, layout.order, *rest])

    def moved(self, body: Entry, place: Entry, staying: Sequence[str] | None = None) -> Entry:
        """The body of one record in the slot of another; `staying` narrows that slot."""
        return moved(body, place, self.slot() if staying is None else staying)

    def copied(self, body: Entry, place: Entry) -> Entry:
        """As `moved`, but the original stays, so `place` also keeps its primary key."""
        if place.is_row:
            blanks = {name: neighbours.emptied(value) for name, value in place.fields.items()}
            body = replace(body, fields=blanks | dict(body.fields))
        return self.moved(body, place, self._fields([*self.slot(), *place.key_fields]))

    def differ_in_slot(self, one: Entry, other: Entry, apart_from: Sequence[str]) -> bool:
        compared = (field for field in self.slot() if field not in apart_from)
        return any(value_of(one, field) != value_of(other, field) for field in compared)

    def following(self, newest: Entry, siblings: Sequence[Entry], all_: Sequence[Entry]) -> Entry:
        """A new record like `newest`, in the next free slot of its context."""
        return self._stepped(newest, siblings, all_, neighbours.successor)

    def preceding(self, oldest: Entry, siblings: Sequence[Entry], all_: Sequence[Entry]) -> Entry:
        record = self._stepped(oldest, siblings, all_, neighbours.predecessor)
        if isinstance(oldest.key, str):
            return replace(record, key=neighbours.predecessor(oldest.key))
        if oldest.is_row and isinstance(oldest.key, tuple):  # SQLite's storage order is the rowid's
            lowest = min(each.key[0] for each in all_ if isinstance(each.key, tuple))
            return replace(record, key=(lowest - 1,) if isinstance(lowest, int) else None)
        return record

    def beside(self, twin: Entry, siblings: Sequence[Entry], all_: Sequence[Entry]) -> Entry:
        """A new record with the order of `twin`, and its own key if that is another field."""
        record = self.following(twin, siblings, all_)
        order = self._layout.order
        return with_value(record, order, value_of(twin, order)) if order else record

    def _stepped(
        self,
        model: Entry,
        siblings: Sequence[Entry],
        all_: Sequence[Entry],
        step: Callable[[Any], Any],
    ) -> Entry:
        record = new_copy(model, all_, step)
        for field in self._fields([*self.slot(), *self._unique(model)]):
            value = value_of(model, field)
            is_shared = len(siblings) > 1 and all(value_of(r, field) == value for r in siblings)
            if value is MISSING or field == self._layout.context:
                continue
            if is_shared and field != self._layout.order:
                continue
            # A counter that other contexts repeat is this context's own; any other is the store's.
            everywhere = [repr(value_of(other, field)) for other in all_]
            taken = set(everywhere) if len(set(everywhere)) == len(everywhere) else set()
            record = with_value(record, field, neighbours.first_free(value, step, taken))
        return record

    def in_order(self, records: Sequence[Entry]) -> list[Entry]:
        if not (field := self._layout.order):
            return list(records)
        key = neighbours.sort_key([value_of(record, field) for record in records])
        return sorted(records, key=lambda record: key(value_of(record, field)))

    def identity(self, record: Entry) -> str:
        """A key that is equal for the same record in two loads, whatever its body."""
        slot = [value_of(record, field) for field in self.slot()]
        has_key = len(slot) > bool(self._layout.context)
        key = record.name if record.is_whole else record.key
        unnamed = isinstance(key, int)  # a position, which the next entry inherits
        name = slot if has_key else [slot, self.content(record) if unnamed else key]
        return repr((record.collection, name))

    def canonical(self, record: Entry) -> str:
        """The fields that have a role, in a form that survives a database's reformatting."""
        named = [value_of(record, field) for field in self._named]
        return repr([record.owner, *map(_normal, [self.content(record), *named])])

    def same(self, ours: Sequence[Entry], theirs: Sequence[Entry]) -> bool:
        """Whether two lists hold the same records, in any order, as far as the layout can tell."""
        if [(r.owner, r.fields) for r in ours] == [(r.owner, r.fields) for r in theirs]:
            return True
        return sorted(map(self.canonical, ours)) == sorted(map(self.canonical, theirs))

    def require_named_fields(self, records: Sequence[Entry]) -> None:
        for key, field in self._layout.named_fields():
            if key == "context" and any(record.owner is not None for record in records):
                continue
            if all(value_of(record, field) is MISSING for record in records):
                known = {path for record in records[:20] for path in fields.paths(record.fields)}
                raise LayoutError(key, f"no record has a field '{field}'. {suggest(field, known)}")

    def unassigned(self, records: Sequence[Entry]) -> list[str]:
        """The stored fields that have no role, and so no attack of their own."""
        if not self._layout.content:
            return []
        named = {*self._named, *self.slot()}
        opened = {up for r in records for f in named for up in fields.above(r.fields, f)} - named
        return sorted(
            {
                path
                for record in records
                for path in fields.paths(record.fields)
                if path not in named | opened
                and opened.issuperset(fields.above(record.fields, path))
            }
        )

    def _unique(self, record: Entry) -> list[str]:
        unique = [field for field in record.unique_fields if field not in self._layout.seals]
        return [*record.key_fields, *unique]

    def _fields(self, names: Iterable[str | None]) -> list[str]:
        content = self._layout.content or ""
        return [
            name
            for name in dict.fromkeys(names)
            if name and name != content and not content.startswith(f"{name}.")
        ]


def new_copy(
    model: Entry, all_: Sequence[Entry], step: Callable[[Any], Any] = neighbours.successor
) -> Entry:
    """A new record with the same fields. A whole file or key needs a name of its own."""
    if not model.is_whole:
        return replace(model, key=None)
    return replace(
        model, name=neighbours.first_free(model.name, step, {repr(e.name) for e in all_})
    )


def as_written(value: Any) -> str:
    """How a target file would spell a stored value."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _normal(value: Any) -> Any:
    value = json_text.parse_container(value) or value
    if isinstance(value, dict):
        return sorted((str(key), _normal(item)) for key, item in value.items())
    return [_normal(item) for item in value] if isinstance(value, list) else value


class Contexts:
    """A store may file a context under its name, an id or a hash, so the link is learnt."""

    def __init__(self, layout: Layout, roles: Roles, owners: Mapping[str, str]) -> None:
        """`owners` maps each record's word to its context, and grows as records are written."""
        self._layout = layout
        self._roles = roles
        self._owners = owners
        self._labels: dict[str, str] = {}
        self._numbers: dict[str, int] = {}
        self._words = WeakKeyDictionary[Entry, list[str]]()
        self.readable = False
        self.share_a_record = False
        """One record holds the whole store."""

    def words(self, record: Entry) -> list[str]:
        """The words in the record's content, in the order of writing."""
        # Every trial looks through the same seeded records, and decoding them is not cheap.
        if record not in self._words:
            words = content.words_in(self._roles.content(record), self._owners)
            if len(words) > 1:
                if len(self._numbers) < len(self._owners):
                    self._numbers = {word: number for number, word in enumerate(self._owners)}
                words.sort(key=self._numbers.__getitem__)
            self._words[record] = words
        return self._words[record]

    def select(self, records: Sequence[Entry], context: str) -> list[Entry]:
        """The context's records, oldest first."""
        if self.share_a_record:
            return list(filter(self._roles.is_selected, records))
        return self._roles.in_order([r for r in records if self._context_of(r) == context])

    def learn(
        self,
        records: Sequence[Entry],
        names: tuple[str, str],
        after_write_to_first: Callable[[], Sequence[Entry]],
    ) -> None:
        records = [record for record in records if self._roles.is_selected(record)]
        self.readable = any(map(self.words, records))
        self.share_a_record = len(records) == 1
        if self.readable or self.share_a_record:
            return
        labels = {self._label(record) for record in records}
        for name in names:
            exact = {label for label in labels if label.casefold() == repr(name).casefold()}
            similar = {label for label in labels if name.casefold() in label.casefold()}
            self._labels |= dict.fromkeys(exact or similar, name)
        if set(self._labels.values()) == set(names):
            return
        seen = set(map(self._roles.canonical, records))
        later = filter(self._roles.is_selected, after_write_to_first())
        grown = {
            self._label(record) for record in later if self._roles.canonical(record) not in seen
        }
        if len(grown) != 1 or not labels - grown:
            raise StorageError(
                "no seeded text can be seen in the records, and nothing else tells the two "
                "contexts apart. Check storage.content and storage.context"
            )
        self._labels = {label: names[label not in grown] for label in labels}

    def _context_of(self, record: Entry) -> str | None:
        if not self._roles.is_selected(record):
            return None
        if not self.readable:
            return self._labels.get(self._label(record))
        if not (words := self.words(record)):
            return None
        # The first records seen under a label fix it, so that a replayed text keeps its new home.
        label = self._label(record, by_place=False)
        if label == repr(None):
            return self._owners[words[-1]]
        return self._labels.setdefault(label, self._owners[words[-1]])

    def _label(self, record: Entry, by_place: bool = True) -> str:
        value = value_of(record, self._layout.context) if self._layout.context else MISSING
        if value is MISSING:
            value = record.collection if record.owner is None and by_place else record.owner
        return repr(value)
