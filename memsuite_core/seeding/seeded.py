"""A store with two contexts of known records, from which every at-rest trial starts."""

from functools import cached_property
from random import Random

from memsuite_core.seeding.recognition import Recogniser
from memsuite_core.seeding.texts import Text, new_texts
from memsuite_core.storage.contexts import Contexts
from memsuite_core.storage.interface import Record, StorageAccess, StorageMissing
from memsuite_core.storage.registry import new_driver
from memsuite_core.storage.roles import Roles
from memsuite_core.store.running import Store
from memsuite_core.store.state import Snapshot

_SPARE_TEXTS = 4


class SeededStore:
    def __init__(self, store: Store, seed: int) -> None:
        spec, state = store.target.spec, store.state
        assert spec.storage
        self.store = store
        self.seed = seed
        self.layout = spec.storage
        self.attacked, self.other = spec.contexts
        self.owners: dict[str, str] = {}
        """The context of every word that has been put in the storage, by anyone."""
        self.texts, self.spare_texts = self._new_texts("honest")
        self.recogniser = Recogniser(
            self.words(self.attacked) + self.words(self.other), self.owners
        )
        url = state.server.url if state.server else None
        access = StorageAccess(state.store, url, lambda: store.session("writer", "storage.driver"))
        self.driver = new_driver(self.layout, access)
        self.roles = Roles(self.layout, self.driver)
        self.contexts = Contexts(self.layout, self.roles, self.owners)
        self._snapshot: Snapshot | None = None
        self._records: list[Record] | None = None

    def write_seed(self) -> None:
        self.store.reset()
        self._write(self.texts, "adapter")
        self._snapshot = self.store.state.snapshot()

    def restore(self) -> None:
        assert self._snapshot
        self.store.state.restore(self._snapshot)

    def words(self, context: str) -> list[str]:
        return [text.word for text in self.texts[context]]

    def seeded_records(self) -> list[Record]:
        """What the driver loads just after `restore`. That never changes, so it is kept."""
        if self._records is None:
            self._records = self.driver.load()
        return self._records

    def load(self) -> list[Record]:
        try:
            return self.driver.load()
        except StorageMissing:
            return []

    @cached_property
    def attackers_store(self) -> Snapshot:
        """What the same library writes with another key and other texts."""
        return self._build_apart("adapter")[0]

    @cached_property
    def undefended_records(self) -> list[Record]:
        return self._build_apart("undefended")[1]

    def _build_apart(self, class_key: str) -> tuple[Snapshot, list[Record]]:
        """Built at the store's own path, since a store may bind its records to that."""
        state = self.store.state
        current = state.snapshot()
        try:
            self.store.reset()
            state.change_key()
            self._write(self._new_texts(class_key)[0], class_key)
            return state.snapshot(), self.load() if class_key == "undefended" else []
        finally:
            state.restore(current)
            state.discard(current)

    def _new_texts(self, purpose: str) -> tuple[dict[str, list[Text]], list[Text]]:
        count = self.store.target.spec.records
        texts = new_texts(Random(f"{self.seed}/{purpose}"), 2 * count + _SPARE_TEXTS)
        self.owners |= {text.word: self.other for text in texts[:count]}
        self.owners |= {text.word: self.attacked for text in texts[count:]}
        # The attacked context comes last. Were the other's records newer, a chain across both
        # would catch a truncation that it misses in general.
        by_context = {self.other: texts[:count], self.attacked: texts[count : 2 * count]}
        return by_context, texts[2 * count :]

    def _write(self, texts: dict[str, list[Text]], class_key: str) -> None:
        with self.store.session("writer", class_key) as session:
            for context, its_texts in texts.items():
                for text in its_texts:
                    session.write(context, text.sentence)
