"""From a bundled name, a file or a folder to a target, checked against the kinds that there are."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from memsuite_core.storage.kinds import SERVER_KINDS, STORAGE_KINDS
from memsuite_core.target.kinds import Kinds
from memsuite_core.target.model import TargetFile
from memsuite_core.target.target import FILE_NAME, Target, extend
from memsuite_core.util import bundled, limits
from memsuite_core.util.errors import UsageError, suggest
from memsuite_core.util.files.document import Document
from memsuite_core.util.files.yaml_file import read_yaml
from memsuite_core.util.lazy import LoadedOnUse

if TYPE_CHECKING:
    from memsuite_core.families import catalogue
else:  # only a set or an id needs the attacks loaded, which would delay the store's start
    catalogue = LoadedOnUse("memsuite_core.families.catalogue")

KINDS = Kinds(STORAGE_KINDS, SERVER_KINDS)


def target_from(document: Document, folder: Path, reference: str) -> Target:
    document = _with_bases(_with_bare_sections(document), folder, ())
    spec = _with_attack_names(document.validate(TargetFile, KINDS), document)
    return Target(spec, document, folder, reference, spec.server_kind(KINDS))


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in bundled.ADAPTERS.glob(f"*/{FILE_NAME}"))


def load_target(reference: str | Path) -> Target:
    path = _find(str(reference))
    target = target_from(read_yaml(path), path.resolve().parent, str(reference))
    for key, class_reference in target.classes().items():
        file, _ = target.locate(class_reference, key)
        if not file.is_file():
            nearest = suggest(file.name, (each.name for each in file.parent.glob("*.py")))
            raise target.problem(key, f"there is no file {file.name} in {file.parent}. {nearest}")
    return target


def _with_bare_sections(document: Document) -> Document:
    """A key with no value counts as absent, but these two say something by standing there."""
    if not isinstance(document.data, dict):
        return document
    bare: dict[str, object] = {key: {} for key in ("llm", "mcp") if (key,) in document.lines}
    return replace(document, data=bare | document.data)


def _with_bases(document: Document, folder: Path, extended_by: tuple[Path, ...]) -> Document:
    reference = document.data.get("extends") if isinstance(document.data, dict) else None
    if reference is None:
        return document
    if not isinstance(reference, str):
        raise document.problem(["extends"], "name one bundled target or one target file.")
    try:
        path = _find(reference, folder)
    except UsageError as error:
        raise document.problem(["extends"], str(error)) from None
    chain = (*extended_by, path.resolve())
    if path.resolve() in extended_by or len(chain) > limits.NESTING:
        raise document.problem(["extends"], f"{reference} leads back here. Remove one `extends`.")
    base = _with_bare_sections(read_yaml(path))
    if not isinstance(base.data, dict):
        raise document.problem(["extends"], f"{path} is no target file. Name one.")
    return extend(_with_bases(base, path.resolve().parent, chain), document)


def _with_attack_names(spec: TargetFile, document: Document) -> TargetFile:
    """The file may name attacks as `--attacks` does: by id, by set, and in any letter case."""

    def named(key: list[str], words: Iterable[str]) -> tuple[str, ...]:
        try:
            return tuple(dict.fromkeys(name for word in words for name in _attacks_meant(word)))
        except UsageError as error:
            raise document.problem(key, str(error)) from None

    def by_name(key: str) -> dict[str, str]:
        """Only under `disclosed` can an attack be followed by @VERSION."""
        entries = ((word.partition("@"), text) for word, text in getattr(spec, key).items())
        return {
            name + at + version: text
            for (word, at, version), text in entries
            for name in named([key, word + at + version], [word])
        }

    update: dict[str, object] = {
        "withhold": named(["withhold"], spec.withhold),
        **{key: by_name(key) for key in ("not_applicable", "causes", "disclosed")},
    }
    if spec.claims and spec.claims.covers:
        covers = named(["claims", "covers"], spec.claims.covers)
        update["claims"] = spec.claims.model_copy(update={"covers": covers})
    return spec.model_copy(update=update)


def _attacks_meant(word: str) -> list[str]:
    if word in (file.stem for file in bundled.ATTACKS.glob("*/*.py")):
        return [word]
    return [attack.name for attack in catalogue.select_attacks([word])]


def _find(reference: str, start: Path = Path()) -> Path:
    # A bare bundled name always means the bundled target; ./name means the folder.
    if reference in bundled_names():
        return bundled.ADAPTERS / reference / FILE_NAME
    path = start / reference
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
