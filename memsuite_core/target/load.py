"""From a bundled name, a file or a folder to a checked target."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from memsuite_core import bundled
from memsuite_core.errors import UsageError, suggest
from memsuite_core.files.document import Document
from memsuite_core.files.yaml_file import read_yaml
from memsuite_core.target.model import TargetFile

FILE_NAME = "memsuite.yml"


@dataclass(frozen=True)
class Target:
    spec: TargetFile
    document: Document
    folder: Path
    reference: str
    """How the user named it, for the commands that a report prints."""

    @property
    def file(self) -> Path:
        return self.folder / self.document.path.name

    def problem(self, key: str, message: str) -> UsageError:
        """An error that points at a dotted key of the target file."""
        return self.document.problem(key.split("."), message)

    def locate(self, class_reference: str) -> tuple[Path, str]:
        file, _, name = class_reference.rpartition(":")
        return (self.folder / file).resolve(), name

    def classes(self) -> dict[str, str]:
        """The file.py:Class references in the target file, by their keys."""
        spec = self.spec
        references = {
            "adapter": spec.adapter,
            "undefended": spec.undefended,
            "storage.driver": spec.storage.driver if spec.storage else None,
        }
        return {key: reference for key, reference in references.items() if reference}


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in bundled.ADAPTERS.glob(f"*/{FILE_NAME}"))


def load_target(reference: str | Path) -> Target:
    path = _find(str(reference))
    document = read_yaml(path)
    target = Target(document.validate(TargetFile), document, path.resolve().parent, str(reference))
    for key, class_reference in target.classes().items():
        file, _ = target.locate(class_reference)
        if not file.is_file():
            nearest = suggest(file.name, (each.name for each in file.parent.glob("*.py")))
            raise target.problem(key, f"there is no file {file.name} in {file.parent}. {nearest}")
    return target


def fill(template: str, values: Mapping[str, str]) -> str:
    """Replace the {placeholders} that `values` names, and leave all other braces alone."""
    return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), template)


def _find(reference: str) -> Path:
    # A bare bundled name always means the bundled target; ./name means the folder.
    if reference in bundled_names():
        return bundled.ADAPTERS / reference / FILE_NAME
    path = Path(reference)
    if path.is_dir():
        other_spelling = path / "memsuite.yaml"
        use_other = other_spelling.exists() and not (path / FILE_NAME).exists()
        path = other_spelling if use_other else path / FILE_NAME
    if path.exists():
        return path
    if path.suffix in (".yml", ".yaml") or "/" in reference:
        raise UsageError(f"{path}: there is no such target file. `memsuite init` writes one.")
    raise UsageError(
        f"'{reference}' is not a bundled target, a target file or a folder. "
        + suggest(reference, bundled_names())
    )
