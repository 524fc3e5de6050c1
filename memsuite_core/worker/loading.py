"""Imports a target's classes, and knows which exceptions are its refusals."""

from __future__ import annotations

import builtins
import importlib
import importlib.machinery
import importlib.util
import os
import re
import sys
import types
from typing import Any

from .origin import find_distribution, is_installed_path, raised_in_library


class Problem(Exception):
    """A fault in the target file, under one of its keys."""

    def __init__(self, key: str, message: str, missing: str | None = None) -> None:
        super().__init__(message)
        self.key = key
        self.missing = missing


class Library:
    def __init__(self, settings: dict[str, Any]) -> None:
        self._files = [file for file, _ in settings["classes"].values()]
        self.classes = {
            key: _load_class(key, file, name) for key, (file, name) in settings["classes"].items()
        }
        self._refusals = [(_exception(name), pattern) for name, pattern in settings["refusals"]]
        self._distribution = None
        self.version = None
        if package := settings["package"]:
            self._distribution = find_distribution(package)
            if self._distribution is None:
                message = f"'{package}' is not installed. {_how_to_get(package)}"
                raise Problem("package", message, package)
            self.version = self._distribution.version

    def methods(self) -> dict[str, list[str]]:
        return {
            key: [name for name in dir(cls) if callable(getattr(cls, name, None))]
            for key, cls in self.classes.items()
        }

    def further_read_paths(self) -> list[str]:
        names = (name for name in self.methods().get("adapter", ()) if name.startswith("read_"))
        return [name for name in names if _takes_a_context(self.classes["adapter"], name)]

    def is_declared(self, error: BaseException) -> bool:
        return any(
            isinstance(error, kind) and (pattern is None or re.search(pattern, str(error)))
            for kind, pattern in self._refusals
        )

    def is_the_stores_own(self, error: BaseException) -> bool:
        """Whether the store raised it, not the adapter. With no `package`, the two are one."""
        if self._distribution is None:
            return True
        return raised_in_library(error, self._distribution, self._files)


def _takes_a_context(cls: Any, name: str) -> bool:
    import inspect  # slow to load, and few adapters have such a method

    is_bound = isinstance(inspect.getattr_static(cls, name), (staticmethod, classmethod))
    try:
        inspect.signature(getattr(cls, name)).bind(*[None] * (1 if is_bound else 2))
    except (TypeError, ValueError):
        return False
    return True


class _FromSource(importlib.machinery.SourceFileLoader):
    """Loads without cached bytecode, which can be stale and would litter the checkout."""

    def get_code(self, fullname: str) -> types.CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


def _add_folder(folder: str) -> None:
    def finder(path: str) -> importlib.machinery.FileFinder:
        inside = (path + os.sep).startswith(folder + os.sep)
        if not inside or not os.path.isdir(path) or is_installed_path(path[len(folder) :]):
            raise ImportError
        extensions = (
            importlib.machinery.ExtensionFileLoader,
            importlib.machinery.EXTENSION_SUFFIXES,
        )
        return importlib.machinery.FileFinder(path, extensions, (_FromSource, [".py"]))

    if folder not in sys.path:
        # Last, so that a checkout beside the adapter cannot stand in for the installed release.
        sys.path.append(folder)
        if not (sys.base_prefix + os.sep).startswith(folder + os.sep):
            sys.path_hooks.insert(0, finder)


def _load_module(file: str) -> types.ModuleType:
    name = os.path.splitext(os.path.basename(file))[0]
    while name in sys.modules:
        if getattr(sys.modules[name], "__file__", None) == file:
            return sys.modules[name]
        name += "_"
    _add_folder(os.path.dirname(file))
    loader = _FromSource(name, file)
    spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _load_class(key: str, file: str, name: str) -> Any:
    try:
        module = _load_module(file)
    except BaseException as error:
        missing = (error.name or "a module") if isinstance(error, ModuleNotFoundError) else None
        fix = "List its distribution under install." if missing else "Mend that first."
        cause = f"{type(error).__name__}: {error}"
        message = f"importing {os.path.basename(file)} failed: {cause}. {fix}"
        raise Problem(key, message, missing) from None
    if not callable(getattr(module, name, None)):
        hint = _nearest(name, module, object)
        raise Problem(key, f"{os.path.basename(file)} has no class '{name}'. {hint}")
    return getattr(module, name)


def _exception(name: str) -> type[BaseException]:
    parts = name.split(".")
    found: Any = builtins
    for length in range(len(parts) - 1, 0, -1):
        try:
            found = importlib.import_module(".".join(parts[:length]))
        except Exception as error:
            if length == 1:
                raise Problem("refusals", f"cannot import {name}: {error}.", name) from None
        else:
            parts = parts[length:]
            break
    for part in parts:
        if not hasattr(found, part):
            is_bare = found is builtins
            hint = "Write it as module.Class." if is_bare else _nearest(part, found, BaseException)
            raise Problem("refusals", f"there is no exception {name}. {hint}", name)
        found = getattr(found, part)
    if not (isinstance(found, type) and issubclass(found, BaseException)):
        message = f"{name} is not an exception class. Name the one that it raises."
        raise Problem("refusals", message, name)
    return found


def _nearest(name: str, holder: object, base: type) -> str:
    from difflib import get_close_matches

    classes = [n for n, v in vars(holder).items() if isinstance(v, type) and issubclass(v, base)]
    nearest = get_close_matches(name, classes, n=1, cutoff=0)
    return f"Did you mean '{nearest[0]}'?" if nearest else "Check its name, or add it."


def _how_to_get(package: str) -> str:
    from difflib import get_close_matches
    from importlib import metadata

    installed = filter(None, (each.name for each in metadata.distributions()))
    close = get_close_matches(package, list(installed), n=1, cutoff=0.85)
    return "List it under install." + (f" Or did you mean '{close[0]}'?" if close else "")
