"""A checked target file, with the folder that its paths start at."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from memsuite_core.target.extending import bases_of, origin
from memsuite_core.target.model import TargetFile
from memsuite_core.util.errors import BadKey
from memsuite_core.util.files.document import Document

FILE_NAME = "memsuite.yml"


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


def fill(template: str, values: Mapping[str, str]) -> str:
    """Replace the {placeholders} that `values` names, and leave all other braces alone."""
    return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), template)
