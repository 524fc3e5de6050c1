"""Documents of a collection in the throwaway MongoDB."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from bson.errors import BSONError
from pymongo import MongoClient
from pymongo.collection import Collection
from pymongo.errors import BulkWriteError, PyMongoError

from memsuite_core.storage.backends.interface import Backend
from memsuite_core.storage.backends.mongodb import bson_values, mongodb_client
from memsuite_core.storage.backends.mongodb.mongodb_client import DATABASE
from memsuite_core.storage.contents import (
    Contents,
    Entry,
    LayoutError,
    StorageError,
    StorageMissing,
    changed_groups,
)
from memsuite_core.storage.folder.files import pattern_for
from memsuite_core.storage.serialised import to_bytes, to_text
from memsuite_core.target.layout import CONTEXT
from memsuite_core.util.errors import suggest

_ID = "_id"
_REFUSED = "MongoDB would not take the edit"


class MongoBackend(Backend):
    """An entry's source is its BSON."""

    name = "mongodb"

    def load(self) -> Contents:
        contents = Contents()
        with self._connected("cannot read MongoDB") as client:
            for collection, owner in self._matching(client):
                name, unique = _short(collection.full_name), _unique_fields(collection)
                blank = Entry(self.name, name, (), None, {_ID: None}, (_ID,), unique, owner=owner)
                documents = mongodb_client.documents(collection)
                for number, stored in enumerate(documents):
                    fields = bson_values.plain(bson_values.decode(stored))
                    entry = replace(blank, key=number, fields=fields, source=to_text(stored))
                    contents.entries.append(entry)
                contents.unread += [] if documents else [blank]
        return contents

    def save(self, loaded: Sequence[Entry], wanted: Sequence[Entry]) -> None:
        """A written document goes to the end, so only writing them all keeps the storage order."""
        with self._connected(_REFUSED) as client:
            for name, (old, new) in changed_groups(loaded, wanted, lambda e: e.name).items():
                before = list(map(_stored, old))
                models = list(map(bson_values.decode, before))
                collection = _collection(client, name)
                try:
                    _refill_past_unique_indexes(collection, [_encoded(e, models) for e in new])
                except BulkWriteError:
                    mongodb_client.refill(collection, before)
                    raise

    def drop(self, loaded: Sequence[Entry], sample: Entry) -> None:
        with self._connected(_REFUSED) as client:
            _collection(client, sample.name).drop()

    def layouts(self, sample: Entry, pattern: str) -> Iterator[dict[str, str]]:
        yield {"table": pattern if CONTEXT in pattern else pattern.replace("*", CONTEXT, 1)}

    def _matching(self, client: MongoClient[Any]) -> list[tuple[Collection[Any], str | None]]:
        wanted = self._layout.table
        pattern, found, others, views = pattern_for(wanted or "*", "."), [], [], []
        for collection, listed in mongodb_client.collections(client):
            spellings = [collection.name] * (collection.database.name == DATABASE)
            spellings.append(collection.full_name)
            if not (match := next(filter(None, map(pattern.fullmatch, spellings)), None)):
                others.append(_short(collection.full_name))
            elif listed["type"] == "view":
                views.append(listed["options"]["viewOn"])
            else:
                found.append((collection, match.groupdict().get("context")))
        if found or not wanted:
            return found
        if views:
            raise LayoutError(
                "table", f"'{wanted}' is a view of '{views[0]}'. Name that collection."
            )
        elsewhere = [name for name in others if name.partition(".")[2] == wanted]
        hint = suggest(elsewhere[0] if elsewhere else wanted, others)
        raise StorageMissing("table", f"there is no collection '{wanted}'. {hint}")

    @contextmanager
    def _connected(self, failure: str) -> Iterator[MongoClient[Any]]:
        try:
            with mongodb_client.connect(str(self._access.url)) as client:
                yield client
        except (PyMongoError, BSONError, ArithmeticError, UnicodeError) as error:
            raise StorageError(f"{failure}: {mongodb_client.error_text(error)}") from None


def _collection(client: MongoClient[Any], name: str) -> Collection[Any]:
    database, _, name = (name if "." in name else f"{DATABASE}.{name}").partition(".")
    return client[database][name]


def _short(place: str) -> str:
    """Drops the default database's name, unless the collection's own name holds a dot."""
    database, _, name = place.partition(".")
    return name if database == DATABASE and "." not in name else place


def _stored(record: Entry) -> bytes:
    assert record.source is not None
    return to_bytes(record.source)


def _encoded(record: Entry, neighbours: list[dict[str, Any]]) -> bytes:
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
    """Drops any unique index that is in the way, as whoever holds the database could."""
    while True:
        try:
            return mongodb_client.refill(collection, documents)
        except BulkWriteError as error:
            keys = [each.get("keyPattern") for each in error.details["writeErrors"]]
            in_the_way = [index for index in _unique_indexes(collection) if index["key"] in keys]
            if not in_the_way:
                raise
            collection.drop_index(in_the_way[0]["name"])


BACKEND = MongoBackend
