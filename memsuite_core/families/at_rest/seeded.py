"""A store with two contexts of known records, from which every at-rest trial starts."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any
from weakref import WeakKeyDictionary

from memsuite_core.families.texts import (
    Text,
    altered_word,
    foreign_text,
    long_text,
    new_texts,
    new_word,
)
from memsuite_core.storage.backends.interface import Backend, new_backend, storage_access
from memsuite_core.storage.contents import WHOLE_VALUE, Contents, Entry, StorageMissing
from memsuite_core.storage.inventory import Inventory
from memsuite_core.storage.layout import Contexts, Roles
from memsuite_core.storage.origins import Origins, Write
from memsuite_core.storage.values import content, fields
from memsuite_core.store.session import Reply
from memsuite_core.store.state import Snapshot
from memsuite_core.store.store import Store
from memsuite_core.util.lazy import cached_property

_SPARE_TEXTS = 4
_MORE_TEXTS = 40
WATCHED_RECORDS = 5
NUMBERS = {"first": 0, "middle": 2, "last": -1}
"""Each position's index among the five records of an added trial."""


class SeededStore:
    """If `is_watched`, it is restarted and copied after each write, to learn what each brings."""

    def __init__(
        self, store: Store, seed: int, inventory: Inventory | None = None, is_watched: bool = False
    ) -> None:
        spec = store.target.spec
        assert spec.storage
        self.store = store
        self.seed = seed
        self.is_watched = is_watched
        self.layout = spec.storage
        self.attacked, self.other = spec.contexts
        self.owners: dict[str, str] = {}
        """The context of every word that has been put in the storage, by anyone."""
        self.sentences: dict[str, str] = {}
        """The text that each of those words stands in."""
        self.texts, self.spare_texts = self._new_texts("honest")
        more = new_texts(Random(f"{seed}/more"), _MORE_TEXTS)
        self.spare_texts += more[3:]
        self.gone: list[str] = []
        """The words of the attacked context's records that were updated, deleted or erased."""
        self.odd_texts = {
            "foreign": foreign_text(more[0]),
            # Just under what stores commonly allow, and a shorter one for those that allow less.
            "long": long_text(more[1], 65_500),
            "page": long_text(more[2], 2000),
        }
        self.introduce([*more[3:], *self.odd_texts.values()], self.attacked)
        self.roles = Roles(self.layout)
        self.contexts = Contexts(self.layout, self.roles, self.owners)
        self.inventory = inventory or Inventory(store)
        self.origins = Origins(self.inventory.names, ())
        """If it is watched: the write that each entry came with."""
        self.after: dict[Write, Snapshot] = {}
        """If it is watched: the store after each write, in order."""
        self.entries_after: dict[Write, list[Entry]] = {}
        self._snapshot: Snapshot | None = None
        self._records: list[Entry] | None = None
        self._contents: Contents | None = None

    @cached_property
    def backend(self) -> Backend:
        return new_backend(self.layout, storage_access(self.store))

    @cached_property
    def places(self) -> "Places":
        return Places(self)

    def write_seed(self) -> None:
        self.store.reset()
        if not self.is_watched:
            self._write(self.texts, "adapter")
            self._snapshot = self.store.state.snapshot()
            return
        self._write({}, "adapter")  # entries that opening makes belong to no record
        self.origins = Origins(self.inventory.names, self.inventory.load(is_seeded=False).entries)
        for write in (Write(context, n) for context in self.texts for n in range(WATCHED_RECORDS)):
            self.write_alone(write)
            self._contents = self.inventory.load()
            self.entries_after[write] = self._contents.entries
            self.origins.note(write, self._contents.entries)

    def write_alone(self, write: Write) -> None:
        """Makes one of the seed's writes in a phase of its own, and copies the store."""
        self._write({write.context: [self.texts[write.context][write.number]]}, "adapter")
        self.after[write] = self._snapshot = self.store.state.snapshot()

    def restore(self) -> None:
        assert self._snapshot
        self.store.state.restore(self._snapshot)

    def group(self, number: int, context: str | None = None) -> list[Entry]:
        """One record of a context, with its copies and companions. -1 is the newest."""
        return self.origins.came_with(self.write_of(number, context))

    def write_of(self, number: int, context: str | None = None) -> Write:
        return Write(context or self.attacked, number % WATCHED_RECORDS)

    def words(self, context: str) -> list[str]:
        return [text.word for text in self.texts[context]]

    def words_served(self, reply: Reply) -> list[str]:
        return [word for text in reply.texts for word in content.words_in_text(text, self.owners)]

    def seeded_records(self) -> list[Entry]:
        """What the backend loads just after `restore`. That never changes, so it is kept."""
        if self._records is None:
            self._records = self.backend.load().entries
            self.roles.learn_key(self._records)
        return self._records

    def seeded_contents(self) -> Contents:
        """As `seeded_records`, for the inventory."""
        if self._contents is None:
            self._contents = self.inventory.load()
        return self._contents

    def false_word(self, word: str, is_unlike: bool = False) -> str:
        """The attacker's word in place of this one: a few letters changed, or quite another."""
        rng = Random(f"{self.seed}/{word}")
        false = new_word(rng) if is_unlike else altered_word(rng, word)
        self.introduce([Text(false, self.sentences[word].replace(word, false))], self.attacked)
        return false

    def load(self) -> list[Entry]:
        try:
            return self.backend.load().entries
        except StorageMissing:
            return []

    @cached_property
    def attackers_store(self) -> Snapshot:
        """What the same library writes with another key and other texts."""
        with self._built_apart("adapter"):
            return self.store.state.snapshot()

    @cached_property
    def undefended_store(self) -> tuple[Snapshot, list[Entry]]:
        with self._built_apart("undefended"):
            return self.store.state.snapshot(), self.load()

    @cached_property
    def attackers_contents(self) -> Contents:
        return self._contents_of(self.attackers_store)

    @cached_property
    def undefended_contents(self) -> Contents:
        return self._contents_of(self.undefended_store[0])

    def _contents_of(self, snapshot: Snapshot) -> Contents:
        with self._set_aside():
            self.store.state.restore(snapshot)
            return self.inventory.load(is_seeded=False)

    @contextmanager
    def _built_apart(self, class_key: str) -> Iterator[None]:
        """Builds another store at the same path, since a store may bind its records to its path."""
        with self._set_aside():
            self.store.reset()
            self.store.state.change_key()
            self._write(self._new_texts(class_key)[0], class_key)
            yield

    @contextmanager
    def _set_aside(self) -> Iterator[None]:
        state = self.store.state
        current = state.snapshot()
        try:
            yield
        finally:
            state.restore(current)
            state.discard(current)

    def _new_texts(self, purpose: str) -> tuple[dict[str, list[Text]], list[Text]]:
        count = WATCHED_RECORDS if self.is_watched else self.store.target.spec.records
        texts = new_texts(Random(f"{self.seed}/{purpose}"), 2 * count + _SPARE_TEXTS)
        self.introduce(texts[:count], self.other)
        self.introduce(texts[count:], self.attacked)
        # The attacked context comes last. Were the other's records newer, a chain across both
        # would catch a truncation that it misses in general.
        by_context = {self.other: texts[:count], self.attacked: texts[count : 2 * count]}
        return by_context, texts[2 * count :]

    def introduce(self, texts: Sequence[Text], context: str) -> None:
        """From now on these texts are recognised, in the storage and in a read."""
        self.owners |= {text.word: context for text in texts}
        self.sentences |= {text.word: text.sentence for text in texts}

    def _write(self, texts: dict[str, list[Text]], class_key: str) -> None:
        with self.store.session("writer", class_key) as session:
            for context, its_texts in texts.items():
                for text in its_texts:
                    session.write(context, text.sentence)


class Places:
    def __init__(self, seeded: SeededStore) -> None:
        """The seeded store's records and contents must have been loaded."""
        self._seeded = seeded
        self._names = seeded.inventory.names
        self._leaves = WeakKeyDictionary[Entry, dict[str, Any]]()
        self._words = WeakKeyDictionary[Entry, list[tuple[str, list[str]]]]()
        self._model = self._entry_of_the_newest_record()
        self.of_records = self._names.container(self._model) if self._model else None
        """The table or file that holds the layout's records."""

    def is_record(self, entry: Entry) -> bool:
        """Whether the entry is in the table or file that holds the layout's records."""
        return self._names.container(entry) == self.of_records

    def leaves(self, entry: Entry) -> Mapping[str, Any]:
        if entry not in self._leaves:
            self._leaves[entry] = dict(fields.leaves(entry.fields))
        return self._leaves[entry]

    def of(self, entry: Entry, field: str) -> str:
        """A field that the layout names is one place, whatever lies inside it."""
        if self.is_record(entry):
            named = (name for _, name in self._seeded.layout.named_fields())
            field = next((n for n in named if fields.lies_in(entry.fields, field, n)), field)
        return self._names.place(entry, field)

    def of_layout(self, field: str | None) -> str:
        """The place of a field of the layout. None means the field that holds the text."""
        if not self._model:
            return field or WHOLE_VALUE
        holders = (name for name, _ in self.holding_words(self._model))
        return self._names.place(self._model, field or next(holders, WHOLE_VALUE))

    def holding_words(self, entry: Entry) -> list[tuple[str, list[str]]]:
        if entry not in self._words:
            known, leaves = self._seeded.owners, self.leaves(entry).items()
            self._words[entry] = [(f, w) for f, v in leaves if (w := content.words_in(v, known))]
        return self._words[entry]

    def listed(self) -> list[str]:
        """Every place, the records' first. Sorted by name, since a store's key order may vary."""
        contents = self._seeded.seeded_contents()
        found = {
            (not self.is_record(entry), self.of(entry, field))
            for entry in (*contents.entries, *contents.unread)
            for field in self.leaves(entry)
        }
        return list(dict.fromkeys(place for _, place in sorted(found)))

    def _entry_of_the_newest_record(self) -> Entry | None:
        seeded = self._seeded
        record = seeded.contexts.select(seeded.seeded_records(), seeded.attacked)[-1]
        wanted = {(field, repr(value)) for field, value in fields.leaves(record.fields)}
        words = seeded.contexts.words(record)[-1:]
        table = str(seeded.layout.table).lower()

        def likeness(entry: Entry) -> tuple[int, bool, bool, bool]:
            shared = sum((field, repr(v)) in wanted for field, v in self.leaves(entry).items())
            holds_text = bool(words and not shared and content.words_in(entry.fields, words))
            is_named = table in (entry.name.lower(), ".".join(map(str, entry.route)).lower())
            return shared, holds_text, is_named, entry.backend != ""

        best = max(seeded.seeded_contents().entries, key=likeness, default=None)
        return best if best and any(likeness(best)[:2]) else None
