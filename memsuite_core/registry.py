"""A folder in which each file describes one kind of something."""

import os
from collections.abc import Iterator, Mapping
from importlib import import_module
from types import ModuleType
from typing import TypeVar

Description = TypeVar("Description")


class Registry(Mapping[str, Description]):
    """The files' names are the keys. A file, and its libraries, are loaded only when asked for."""

    def __init__(self, package: ModuleType, attribute: str) -> None:
        self._package = package.__name__
        self._attribute = attribute
        files = (file for folder in package.__path__ for file in os.listdir(folder))
        self._names = sorted(f[:-3] for f in files if f.endswith(".py") and f[0].isalpha())

    def __getitem__(self, name: str) -> Description:
        if name not in self._names:
            raise KeyError(name)
        found: Description = getattr(import_module(f"{self._package}.{name}"), self._attribute)
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
