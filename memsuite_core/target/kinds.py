"""What the target model must know of the storage and server kinds, which live above it.

They are handed to it as the context of a validation. Without them, it checks no rule of a kind.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from memsuite_core.util.errors import suggest
from memsuite_core.util.files.document import AnyCase


@dataclass(frozen=True, kw_only=True)
class StorageRules:
    required_keys: tuple[str, ...]
    title: str | None = None
    """For a row's `stored_in`, where there is no server to name."""
    own_keys: tuple[str, ...] = ()
    """Keys of the layout that mean nothing to most kinds."""
    server: str | None = None
    """The server kind that holds the data. None: `path` is in the store folder."""
    names_for_storage_order: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ServerRules:
    title: str | None = None
    """For a row's `stored_in`, where the kind's name will not do."""
    takes_extensions: bool = False


@dataclass(frozen=True)
class Kinds:
    storage: Mapping[str, StorageRules]
    servers: Mapping[str, ServerRules]


def kinds_of(info: ValidationInfo) -> Kinds | None:
    return info.context if isinstance(info.context, Kinds) else None


def known_storage_kind(name: str, info: ValidationInfo) -> str:
    return _one_of(name, kinds.storage) if (kinds := kinds_of(info)) else name


def known_server_kind(name: str, info: ValidationInfo) -> str:
    return _one_of(name, kinds.servers) if (kinds := kinds_of(info)) else name


def _one_of(name: str, known: Mapping[str, object]) -> str:
    if name not in list(known):
        raise ValueError(f"'{name[:80]}' is not allowed. {suggest(name, known)}")
    return name


StorageKindName = AnyCase[Annotated[str, AfterValidator(known_storage_kind)]]
ServerKindName = AnyCase[Annotated[str, AfterValidator(known_server_kind)]]
