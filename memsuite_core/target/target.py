"""A checked target file, laid over those that it extends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memsuite_core.target.model import TRANSPORT_KEYS, TargetFile
from memsuite_core.util.errors import BadKey
from memsuite_core.util.files.document import Document, KeyPath

FILE_NAME = "memsuite.yml"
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
    dropped += ("mcp",) * ("adapter" in own.data or "url" in own.data)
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
    """Whether to merge a key with the inherited one: `env`, `mcp`, and `storage` with no `kind`."""
    if not (isinstance(inherited, dict) and isinstance(given, dict)):
        return False
    return key in ("env", "mcp") or (key == "storage" and "kind" not in given)


@dataclass(frozen=True)
class Target:
    spec: TargetFile
    document: Document
    folder: Path
    reference: str
    """How the user named it, for the commands that a report prints."""
    server_kind: str | None

    @property
    def file(self) -> Path:
        return self.folder / self.document.path.name

    @property
    def files(self) -> list[Path]:
        """Its own file, then each that it extends."""
        return [self.file, *(base.path.resolve() for base in bases_of(self.document))]

    def folder_of(self, key: str) -> Path:
        """Where the paths under a key start: beside the file that gives the key."""
        given_by = origin(self.document, key.split("."))
        return self.folder if given_by is self.document else given_by.path.resolve().parent

    def is_nearer(self, key: str, than: str) -> bool:
        """Whether the file that gives `key` extends the one that gives `than`."""
        return origin(self.document, [than]) in bases_of(origin(self.document, [key]))

    def problem(self, key: str, message: str) -> BadKey:
        """An error that points at a dotted key of the target file."""
        return self.document.problem(key.split("."), message)

    def locate(self, class_reference: str, key: str = "adapter") -> tuple[Path, str]:
        file, _, name = class_reference.rpartition(":")
        return (self.folder_of(key) / file).resolve(), name

    def classes(self) -> dict[str, str]:
        """The file.py:Class references in the target file, by their keys."""
        spec = self.spec
        references = {
            "adapter": spec.adapter,
            "undefended": spec.undefended,
            "storage.driver": spec.storage.driver if spec.storage else None,
        }
        return {key: reference for key, reference in references.items() if reference}

    def class_files(self) -> list[Path]:
        return [self.locate(reference, key)[0] for key, reference in self.classes().items()]
