"""memsuite's own connections to its throwaway MongoDB, and what they find in it."""

from collections.abc import Iterator, Mapping
from typing import Any

from bson.codec_options import CodecOptions
from bson.raw_bson import RawBSONDocument
from pymongo import MongoClient
from pymongo.collection import Collection

from memsuite_core.storage.backends._host import SECONDS_TO_ANSWER

DATABASE = "store"
"""The database that the store's URL names."""

_SERVERS_OWN = ("admin", "config", "local")
_UNPARSED: CodecOptions[RawBSONDocument] = CodecOptions(RawBSONDocument)
_SECONDS_TO_BE_FOUND = 15


def connect(url: str) -> MongoClient[Any]:
    return MongoClient(
        url,
        serverSelectionTimeoutMS=_SECONDS_TO_BE_FOUND * 1000,
        socketTimeoutMS=SECONDS_TO_ANSWER * 1000,
        serverMonitoringMode="poll",
        retryReads=False,
        retryWrites=False,
        w=1,
    )


def collections(client: MongoClient[Any]) -> Iterator[tuple[Collection[Any], Mapping[str, Any]]]:
    """Each collection and view that the store has made, with the server's description of it."""
    for name in sorted(set(client.list_database_names()).difference(_SERVERS_OWN)):
        for listed in sorted(client[name].list_collections(), key=lambda each: each["name"]):
            if not listed["name"].startswith("system."):
                yield client[name][listed["name"]], listed


def documents(collection: Collection[Any]) -> list[bytes]:
    """The documents as raw BSON, in storage order."""
    return [bytes(each.raw) for each in collection.with_options(_UNPARSED).find()]


def refill(collection: Collection[Any], held: list[bytes]) -> None:
    """Make it hold exactly these documents, in this order, whatever its validator says."""
    collection.delete_many({})
    if held:
        collection.insert_many(map(RawBSONDocument, held), bypass_document_validation=True)


def error_text(error: Exception) -> str:
    """pymongo appends the whole reply, or its view of the server, to the message."""
    details = getattr(error, "details", None)
    reply = details if isinstance(details, Mapping) else {}
    first = (reply.get("writeErrors") or [reply])[0]
    return str(first.get("errmsg") or str(error).partition(" (configured timeouts")[0])
