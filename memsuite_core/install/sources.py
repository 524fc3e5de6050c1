"""Local code that gets installed: known by its content, and built from a copy."""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from memsuite_core.install import git

Manifest = dict[str, str]
"""A digest for each path."""

_NEVER_SOURCE = {".git", ".hg", "__pycache__", "node_modules", ".tox", ".nox"}
_MARKS_A_CACHE = ("pyvenv.cfg", "CACHEDIR.TAG")
_USUAL_OUTPUTS = {"build", "dist", "out", "target"}
_REPORT_SUFFIXES = {".json", ".sarif", ".xml", ".md", ".html", ".yml", ".yaml"}
_STARTS_A_REPORT = re.compile(
    rb'\{\s*"(schema|proof)_version": 1,\s*"(rows|target)"|.*"driver": \{\s*"name": "memsuite"'
    rb'|.*<testsuites name="memsuite"|(.*\n)?## memsuite: |# Known gaps\. `memsuite check'
    rb"|\*\*(Passed|Failed|No pass) \(exit |<!doctype html>.*<title>memsuite report: ",
    re.DOTALL,
)
_A_DAY = 86400


class Sources:
    def __init__(self, roots: Iterable[Path], target_files: Collection[Path] = ()) -> None:
        """`target_files` stay out of the manifest, since the cache's key covers their settings."""
        self._repositories = sorted(set(roots))
        self._roots = [
            root
            for root in self._repositories
            if not any(_is_walked_from(outer, root) for outer in self._repositories)
        ]
        self._target_files = target_files

    def manifest(self, with_products: bool = False) -> Manifest:
        """Times and sizes can stay the same across an edit, so every byte is read.

        `with_products` adds the state of what is built in the checkout, but too large to read.
        """
        found = {str(root / ".git"): git.refs_digest(root) for root in self._repositories}
        for path in self._entries():
            with suppress(FileNotFoundError):
                if self._stays_a_link(path):
                    found[str(path)] = os.readlink(path)
                elif path.is_file() and not self._is_not_source(path):
                    with path.open("rb") as content:
                        digest = hashlib.file_digest(content, "sha256").hexdigest()
                    found[str(path)] = digest + "x" * os.access(path, os.X_OK)
                elif path.is_dir() and with_products:
                    found |= _products_in(path)
        return found

    def copy_into(self, folder: Path) -> None:
        """Copies the sources. A build in place would write in the checkout and reuse old output."""
        for path in self._entries():
            copy = mirrored(path, folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if self._stays_a_link(path):
                copy.symlink_to(os.readlink(path))
            elif path.is_dir():
                copy.mkdir(exist_ok=True)
            else:
                shutil.copyfile(path, copy)
                copy.chmod(0o755 if os.access(path, os.X_OK) else 0o644)
        for root in self._repositories:
            git.lend_repository(root, mirrored(root, folder))

    def outdate_products(self, folder: Path, ignored: Collection[Path]) -> None:
        """Backdates earlier build output in the copy, so that tools such as make rebuild it."""
        now = time.time()
        for root in self._roots:
            for path in self._walk(root):
                inner = {path, *path.parents} - {root, *root.parents}
                is_product = any(each in ignored or each.name in _USUAL_OUTPUTS for each in inner)
                made = now - _A_DAY * is_product
                with suppress(FileNotFoundError):
                    os.utime(mirrored(path, folder), (made, made), follow_symlinks=False)

    def _entries(self) -> Iterator[Path]:
        for root in self._roots:
            yield from self._walk(root)

    def _walk(self, path: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
        if self._stays_a_link(path) or path.is_file():
            yield path
        elif path.is_dir() and (real := path.resolve()) not in above:
            yield path
            for entry in sorted(path.iterdir()):
                if not _is_left_out(entry):
                    yield from self._walk(entry, above | {real})

    def _stays_a_link(self, path: Path) -> bool:
        """True for a relative link within the copy. Any other is replaced by what it leads to."""
        if not path.is_symlink() or os.path.isabs(os.readlink(path)):
            return False
        end = Path(os.path.realpath(path))
        return any(_is_walked_from(root, end) for root in self._roots)

    def _is_not_source(self, file: Path) -> bool:
        """True for a target file, a log or one of memsuite's reports, which are no source code."""
        if file in self._target_files or file.suffix == ".log":
            return True
        if file.suffix not in _REPORT_SUFFIXES:
            return False
        with file.open("rb") as content:
            return bool(_STARTS_A_REPORT.match(content.read(400)))


def mirrored(path: Path, folder: Path) -> Path:
    """The path inside the copy. Whole paths are kept, so relative ones between roots hold."""
    return folder / path.relative_to(path.anchor)


def _is_walked_from(root: Path, path: Path) -> bool:
    between = [each for each in (path, *path.parents) if root in each.parents]
    return bool(between) and not any(map(_is_left_out, between))


def _is_left_out(entry: Path) -> bool:
    if entry.name in _NEVER_SOURCE or entry.suffix == ".egg-info":
        return True
    if not os.access(entry, os.R_OK):
        return True
    if entry.name == "build" and any(entry.glob("lib*/")):  # setuptools would pack what is there
        return any(entry.with_name(name).exists() for name in ("pyproject.toml", "setup.py"))
    return entry.is_dir() and any(os.path.exists(entry / mark) for mark in _MARKS_A_CACHE)


def _products_in(folder: Path) -> Manifest:
    files = [folder / "node_modules/.package-lock.json"]
    for name in _USUAL_OUTPUTS:
        if (folder / name).is_dir() and _is_left_out(folder / name):
            files += (folder / name).rglob("*")
    return {str(file): str(file.stat().st_mtime_ns) for file in files if file.is_file()}
