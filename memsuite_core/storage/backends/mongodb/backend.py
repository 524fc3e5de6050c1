"""Documents of a collection in the throwaway MongoDB."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from bson.errors import BSONError
from pymongo import MongoClient
from pymongo.collection import Collection
from pymongo.errors import BulkWriteError, PyMongoError

from memsuite_core.storage.backends.mongodb import bson_values, mongodb_client
from memsuite_core.storage.backends.mongodb.mongodb_client import DATABASE
from memsuite_core.storage.driver_medium import DriverMedium
from memsuite_core.storage.interface import (
    Driver,
    LayoutError,
    Record,
    StorageAccess,
    StorageError,
    StorageKind,
    StorageMissing,
)
from memsuite_core.storage.medium import Contents, Entry
from memsuite_core.storage.paths import CONTEXT, pattern_for
from memsuite_core.storage.serialised import changed_places, to_bytes, to_text
from memsuite_core.target.layout import Layout
from memsuite_core.util.errors import suggest

_ID = "_id"
_REFUSED = "MongoDB would not take the edit"


class MongoDriver(Driver):
    """A record's place is `database.collection`, and its source is its BSON."""

    key_fields = (_ID,)

    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        assert layout.table and access.url
        self._table = layout.table
        self._pattern = pattern_for(layout.table, ".")
        self._url = access.url
        self.places: list[str] = []
        """Those of the last load, even if they are empty."""

    def load(self) -> list[Record]:
        records, self.places = [], []
        with self._connected("cannot read MongoDB") as client:
            for collection, owner in self._matching(client):
                place = collection.full_name
                self.places.append(place)
                self.unique_fields = _unique_fields(collection)
                for number, stored in enumerate(mongodb_client.documents(collection)):
                    fields = bson_values.plain(bson_values.decode(stored))
                    records.append(Record(fields, place, number, owner, to_text(stored)))
        return records

    def save(self, loaded: Sequence[Record], records: Sequence[Record]) -> None:
        """A written document goes to the end, so only writing them all keeps the storage order."""
        with self._connected(_REFUSED) as client:
            for place, held in changed_places(loaded, records).items():
                before = [_stored(record) for record in loaded if record.place == place]
                models = list(map(bson_values.decode, before))
                after = [_encoded(record, models) for record in held]
                collection = _collection(client, place)
                try:
                    _refill_past_unique_indexes(collection, after)
                except BulkWriteError:
                    mongodb_client.refill(collection, before)
                    raise

    def drop(self, place: Hashable) -> None:
        with self._connected(_REFUSED) as client:
            _collection(client, place).drop()

    def _matching(self, client: MongoClient[Any]) -> list[tuple[Collection[Any], str | None]]:
        found, others, views = [], [], []
        for collection, listed in mongodb_client.collections(client):
            spellings = [collection.name] * (collection.database.name == DATABASE)
            spellings.append(collection.full_name)
            if not (match := next(filter(None, map(self._pattern.fullmatch, spellings)), None)):
                others.append(_short(collection.full_name))
            elif listed["type"] == "view":
                views.append(listed["options"]["viewOn"])
            else:
                found.append((collection, match.groupdict().get("context")))
        if views and not found and self._table != "*":
            raise LayoutError(
                "table", f"'{self._table}' is a view of '{views[0]}'. Name that collection."
            )
        if not found:
            elsewhere = [name for name in others if name.partition(".")[2] == self._table]
            hint = suggest(elsewhere[0] if elsewhere else self._table, others)
            raise StorageMissing("table", f"there is no collection '{self._table}'. {hint}")
        return found

    @contextmanager
    def _connected(self, failure: str) -> Iterator[MongoClient[Any]]:
        try:
            with mongodb_client.connect(self._url) as client:
                yield client
        except (PyMongoError, BSONError, ArithmeticError, UnicodeError) as error:
            raise StorageError(f"{failure}: {mongodb_client.error_text(error)}") from None


def _collection(client: MongoClient[Any], place: Hashable) -> Collection[Any]:
    database, _, name = str(place).partition(".")
    return client[database][name]


def _short(place: str) -> str:
    """The database can go unsaid if it is the usual one, unless the rest would seem to name one."""
    database, _, name = place.partition(".")
    return name if database == DATABASE and "." not in name else place


def _stored(record: Record) -> bytes:
    assert record.source is not None
    return to_bytes(record.source)


def _encoded(record: Record, neighbours: list[dict[str, Any]]) -> bytes:
    if record.source is None:
        return bson_values.encode(record.fields, neighbours)
    original = bson_values.decode(_stored(record))
    if repr(bson_values.plain(original)) == repr(record.fields):
        return _stored(record)
    return bson_values.encode(record.fields, [original, *neighbours])


def _unique_indexes(collection: Collection[Any]) -> list[Any]:
    indexes = collection.list_indexes()
    return [index for index in indexes if index.get("unique") and list(index["key"]) != [_ID]]


def _unique_fields(collection: Collection[Any]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f for index in _unique_indexes(collection) for f in index["key"]))


def _refill_past_unique_indexes(collection: Collection[Any], documents: list[bytes]) -> None:
    """One that stands in the way is dropped, as whoever holds the database could do."""
    while True:
        try:
            return mongodb_client.refill(collection, documents)
        except BulkWriteError as error:
            keys = [each.get("keyPattern") for each in error.details["writeErrors"]]
            in_the_way = [index for index in _unique_indexes(collection) if index["key"] in keys]
            if not in_the_way:
                raise
            collection.drop_index(in_the_way[0]["name"])


class MongoMedium(DriverMedium):
    name = "mongodb"

    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        self._mongo = MongoDriver(Layout.model_construct(kind=self.name, table="*"), access)
        super().__init__(self._mongo)

    def load(self) -> Contents:
        contents = super().load()
        filled = {entry.form.place for entry in contents.entries}
        empty = (place for place in self._mongo.places if place not in filled)
        contents.unread += [self.entry(Record({_ID: None}, place)) for place in empty]
        return contents

    def entry(self, record: Record) -> Entry:
        name = _short(str(record.place))
        return Entry(self.name, name, (), record.handle, record.fields, (_ID,), form=record)

    def record(self, entry: Entry) -> Record:
        place = entry.name if "." in entry.name else f"{DATABASE}.{entry.name}"
        return replace(super().record(entry), place=place)

    def drop(self, loaded: Sequence[Entry], sample: Entry) -> None:
        self._mongo.drop(sample.form.place)

    def layouts(self, patterns: Callable[[str], list[str]]) -> Iterator[dict[str, str]]:
        for name in dict.fromkeys(entry.name for entry in self.load().entries):
            for table in patterns(name):
                by_context = table if CONTEXT in table else table.replace("*", CONTEXT, 1)
                yield {"kind": self.name, "table": by_context}


KIND = StorageKind(
    medium=MongoMedium, driver=MongoDriver, required_keys=("table", "content"), server="mongodb"
)
