"""A property that is worked out once, and a module that is loaded when it is used."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class cached_property(Generic[Value]):
    """Python 3.11's has one lock for all instances, so parallel targets would wait in turn."""

    def __init__(self, work_out: Callable[[Any], Value]) -> None:
        self._work_out = work_out

    def __get__(self, instance: Any, owner: Any = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._work_out.__name__] = self._work_out(instance)
        return value


class LoadedOnUse:
    """Import the module under TYPE_CHECKING too, so that its types and its layer are checked."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._module), name)
