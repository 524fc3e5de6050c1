"""Local code that gets installed: known by its content, and built from a copy."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

_NEVER_SOURCE = {".git", ".hg", "__pycache__", "node_modules", ".tox", ".nox"}
_MARKS_A_CACHE = ("pyvenv.cfg", "CACHEDIR.TAG")


def fingerprint(paths: Iterable[Path]) -> str:
    """Times and sizes can stay the same across an edit, so every byte is read."""
    digest = hashlib.sha256()
    for root in paths:
        for file in _files(root):
            digest.update(os.fsencode(file.relative_to(root)) + b"\0")
            with file.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
        digest.update(_git_position(root))
    return digest.hexdigest()


def copy_source(source: Path, folder: Path) -> Path:
    """A build in place would write in the checkout, and reuse what an earlier build left there."""
    copy = folder / source.name
    folder.mkdir(parents=True)
    if source.is_file():
        return Path(shutil.copy(source, copy))
    for file in _files(source):
        destination = copy / file.relative_to(source)
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, destination)
    copy.mkdir(exist_ok=True)
    if (source / ".git").exists():
        (copy / ".git").symlink_to(source / ".git")  # some builds take their version from it
    return copy


def _files(root: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if root.is_file():
        yield root
    elif root.is_dir() and (real := root.resolve()) not in above:
        for entry in sorted(root.iterdir()):
            if not _is_left_out(entry, at_top=not above):
                yield from _files(entry, above | {real})


def _is_left_out(entry: Path, at_top: bool) -> bool:
    if entry.name in _NEVER_SOURCE or entry.suffix == ".egg-info":
        return True
    if not os.access(entry, os.R_OK):
        return True
    if at_top and entry.name == "build" and any(entry.glob("lib*/")):
        return True
    return entry.is_dir() and any((entry / mark).exists() for mark in _MARKS_A_CACHE)


def _git_position(root: Path) -> bytes:
    """A commit or a tag changes no file, but may change the version that a build records."""
    git = root / ".git"
    files = [git / "HEAD", git / "packed-refs", *sorted(git.glob("refs/**/*"))]
    return b"".join(os.fsencode(file.name) + file.read_bytes() for file in files if file.is_file())
