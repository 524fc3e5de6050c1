"""A target file laid over the one that it extends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from memsuite_core.target.model import TRANSPORT_KEYS
from memsuite_core.util.errors import BadKey
from memsuite_core.util.files.document import Document, KeyPath

_NOT_INHERITED = ("history", "disclosed")


@dataclass(frozen=True)
class Extended(Document):
    """Its data holds the keys of all the files. A message names the one that gave a key."""

    bases: tuple[Document, ...] = ()
    """The files that it extends, the nearest first."""
    origins: Mapping[KeyPath, Document] = field(default_factory=dict)

    def problem(self, key: Sequence[str | int], message: str) -> BadKey:
        return Document.problem(origin(self, key), key, message)


def origin(document: Document, key: Sequence[str | int]) -> Document:
    origins = document.origins if isinstance(document, Extended) else {}
    return origins.get(tuple(key[:2])) or origins.get(tuple(key[:1])) or document


def bases_of(document: Document) -> tuple[Document, ...]:
    return document.bases if isinstance(document, Extended) else ()


def extend(base: Document, own: Document) -> Extended:
    dropped = _NOT_INHERITED + TRANSPORT_KEYS * any(key in own.data for key in TRANSPORT_KEYS)
    data = {key: value for key, value in base.data.items() if key not in dropped}
    origins: dict[KeyPath, Document] = {
        (key,): origin(base, [key]) for key in data if key not in own.data
    }
    for key, inherited in list(data.items()):
        given = own.data.get(key, {})
        if _merges(key, inherited, given):
            origins |= {(key, n): origin(base, [key, n]) for n in inherited if n not in given}
            data[key] = inherited | given
        elif key in own.data:
            data[key] = given
    return Extended(own.path, own.data | data, own.lines, (base, *bases_of(base)), origins)


def _merges(key: str, inherited: Any, given: Any) -> bool:
    """One more variable must not switch a store's telemetry back on. A new `kind` starts afresh."""
    if not (isinstance(inherited, dict) and isinstance(given, dict)):
        return False
    return key == "env" or (key == "storage" and "kind" not in given)
