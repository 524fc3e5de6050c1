"""What is worked out or loaded only when it is first used: properties, modules and kinds."""

import os
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class cached_property(Generic[Value]):
    """As in functools, without Python 3.11's lock, on which parallel targets would queue."""

    def __init__(self, work_out: Callable[[Any], Value]) -> None:
        self._work_out = work_out

    def __get__(self, instance: Any, owner: Any = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._work_out.__name__] = self._work_out(instance)
        return value


class LoadedOnUse:
    """A module imported on first use. Import it under TYPE_CHECKING too, for mypy and layers."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._module), name)


Description = TypeVar("Description")


class Registry(Mapping[str, Description]):
    """A package's plug-ins by name. Each, with its libraries, is loaded on first use.

    `pattern` says which file makes a plug-in, such as `{}.py` or `{}/server.py`. The name in place
    of the braces is its key. A name that starts with `_`, or is `interface`, is left out.
    """

    def __init__(self, package: ModuleType, attribute: str, pattern: str = "{}.py") -> None:
        self._attribute = attribute
        (folder,) = package.__path__
        names = sorted({entry.removesuffix(".py") for entry in os.listdir(folder)} - {"interface"})
        module = pattern.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        self._modules = {
            name: f"{package.__name__}.{module.format(name)}"
            for name in names
            if name[0].isalpha() and os.path.isfile(os.path.join(folder, pattern.format(name)))
        }

    def __getitem__(self, name: str) -> Description:
        found: Description = getattr(import_module(self._modules[name]), self._attribute)
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __len__(self) -> int:
        return len(self._modules)
