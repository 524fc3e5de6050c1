"""The `storage` section of a target file: where the records are, and what each field is for."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Annotated, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from memsuite_core.target.kinds import StorageKindName, StorageRules, kinds_of
from memsuite_core.util.files.document import FileModel, KeyProblem, OneOrMany

CONTEXT = "{context}"

AUTO, NONE = "auto", "none"


def _check_class_reference(value: str) -> str:
    file, _, name = value.rpartition(":")
    if not file.endswith(".py") or not name.isidentifier():
        raise ValueError(f"'{value}' is not of the form file.py:Class.")
    return value


ClassReference = Annotated[str, AfterValidator(_check_class_reference)]


class Layout(FileModel):
    """Where a store keeps its records. A field may be a dotted path into a JSON value."""

    kind: StorageKindName
    path: str | None = Field(
        default=None,
        description="File in the store folder, or Redis key; may hold {context} and a glob.",
    )
    table: str | None = Field(
        default=None,
        description="Table or collection; for json and jsonl, the dotted path to the records.",
    )
    separator: str | None = Field(
        default=None,
        min_length=1,
        description="For files: the text between the records of one file.",
    )
    driver: ClassReference | None = Field(default=None, description="For custom: file.py:Class.")
    where: dict[str, str] = Field(
        default={}, description="Only entries whose fields have these values are records."
    )
    context: str | None = Field(default=None, description="Says whose record it is.")
    order: str | None = Field(
        default=None, description="What reads sort by. Omitted: storage order."
    )
    content: str | None = Field(
        default=None, description="Holds the text. Omitted: the whole record."
    )
    metadata: OneOrMany[str] = Field(
        default=(), description="Labels that reads return or filter on."
    )
    alternatives: dict[str, str] = Field(
        default={},
        description="For a metadata field with a fixed set of values: another valid one.",
    )
    seals: OneOrMany[str] = Field(default=(), description="MACs, hashes and signatures.")
    slot: OneOrMany[str] | None = Field(
        default=None,
        description="What stays with context and order when a record moves. Default: the key.",
    )

    @field_validator("order")
    @classmethod
    def _none_for_storage_order(cls, order: str | None, info: ValidationInfo) -> str | None:
        kinds = kinds_of(info)
        rules = kinds.storage.get(info.data.get("kind", "")) if kinds else None
        return None if rules and str(order).lower() in rules.names_for_storage_order else order

    @model_validator(mode="after")
    def _check_keys(self, info: ValidationInfo) -> Self:
        if (kinds := kinds_of(info)) and not self.is_auto:
            self._check_rules_of_kind(kinds.storage)
        if self.content in (self.slot or ()):
            raise KeyProblem("slot", "the content moves with a record. Take it out of the slot.")
        for field in self.alternatives.keys() - set(self.metadata):
            raise KeyProblem("alternatives", f"'{field}' is not listed under metadata. Add it.")
        return self

    def _check_rules_of_kind(self, kinds: Mapping[str, StorageRules]) -> None:
        rules = kinds[self.kind]
        for key in rules.required_keys:
            if not getattr(self, key):
                raise KeyProblem(key, f"the kind '{self.kind}' needs this key. Add it.")
        for key in ("driver", "separator"):
            if getattr(self, key) and key not in rules.own_keys:
                fitting = next(name for name, other in kinds.items() if key in other.own_keys)
                raise KeyProblem(key, f"a {key} needs 'kind: {fitting}'.")
        if self.path and not rules.server:
            path = PurePosixPath(self.path)
            if path.is_absolute() or ".." in path.parts or not path.parts or "\0" in self.path:
                raise KeyProblem(
                    "path", f"'{self.path}' is not inside the store folder. Give a relative path."
                )

    @property
    def is_auto(self) -> bool:
        return self.kind == AUTO

    def named_fields(self) -> list[tuple[str, str]]:
        """Each field that has a role, with the key that gives it."""
        single = [(key, getattr(self, key)) for key in ("context", "order", "content")]
        listed = [
            (key, field)
            for key in ("metadata", "seals", "slot", "where")
            for field in getattr(self, key) or ()
        ]
        return [(key, field) for key, field in single + listed if field]


def auto_layout() -> Layout:
    """Stands for a layout that is worked out at each run."""
    return Layout.model_construct(kind=AUTO)


def read_storage_word(value: object) -> object:
    """`storage` may be `auto` or `none` in place of a layout."""
    if not isinstance(value, str):
        return value
    if (word := value.strip().lower()) not in (AUTO, NONE):
        raise ValueError(
            f"'{value[:80]}' is not allowed. Write '{AUTO}', '{NONE}', or the layout's keys."
        )
    return auto_layout() if word == AUTO else None
