"""A checkout's git repository, read from its files, since the Action's container has no git."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.text import read_bytes

_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_MOST_SYMBOLIC_REFS = 5  # as in git
_ABOUT_THE_FORMAT = {
    "core": "repositoryformatversion|filemode|autocrlf|ignorecase|symlinks",
    "extensions": "objectformat|refstorage",
}


class GitFolder(NamedTuple):
    own: Path
    """Holds HEAD and the index."""
    shared: Path
    """Holds the objects and the refs. It differs from `own` in a linked worktree."""


def git_folder(checkout: Path) -> GitFolder | None:
    own = checkout / ".git"
    try:
        if own.is_file():
            own = checkout / own.read_text().removeprefix("gitdir:").strip()
        if not (own / "HEAD").is_file():
            return None
        link = own / "commondir"
        shared = own / link.read_text().strip() if link.is_file() else own
    except (OSError, ValueError):
        return None
    return GitFolder(own.resolve(), shared.resolve())


def checkout_root(folder: Path) -> Path | None:
    return next((f for f in (folder, *folder.parents) if os.path.lexists(f / ".git")), None)


def head_commit(folder: Path) -> str | None:
    """None outside a repository, before its first commit, or where its files cannot be read."""
    if not (root := checkout_root(folder)) or not (git := git_folder(root)):
        return None
    own, shared = git
    value = _text(own / "HEAD")
    for _ in range(_MOST_SYMBOLIC_REFS):
        if value.startswith("ref:"):
            name = value.removeprefix("ref:").strip()
            value = _text(own / name) or _text(shared / name) or _packed(shared, name)
    return value if _COMMIT.fullmatch(value) else None


def _packed(shared: Path, name: str) -> str:
    lines = _text(shared / "packed-refs").splitlines()
    return next((line.partition(" ")[0] for line in lines if line.endswith(f" {name}")), "")


def _text(file: Path) -> str:
    try:
        return os.fsdecode(read_bytes(file, limits.STORAGE_FILE_BYTES)).strip()
    except (UsageError, OSError, ValueError):
        return ""


def refs_digest(checkout: Path) -> str:
    """A digest of HEAD and the refs. A commit or a tag may change the version of a build."""
    digest = hashlib.sha256()
    if git := git_folder(checkout):
        for name, file in _references(git):
            digest.update(os.fsencode(name) + b"\0" + file.read_bytes())
    return digest.hexdigest()


def lend_repository(checkout: Path, copy: Path) -> None:
    """Gives the copy a repository that borrows the objects, with no hook and no token."""
    if not (git := git_folder(checkout)):
        return
    lent = copy / ".git"
    for folder in ("refs", "objects/info"):
        (lent / folder).mkdir(parents=True)
    (lent / "objects/info/alternates").write_bytes(os.fsencode(git.shared / "objects") + b"\n")
    indexes = [(file.name, file) for file in git.own.glob("*index*") if file.suffix != ".lock"]
    for name, file in [*_references(git), *indexes]:
        (lent / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, lent / name)
    config = git.shared / "config"
    settings = config.read_text(errors="replace") if config.is_file() else ""
    lines = []
    for section, keys in _ABOUT_THE_FORMAT.items():
        lines += [f"[{section}]", *re.findall(rf"(?im)^\s*(?:{keys})\s*=\s*\w+$", settings)]
    (lent / "config").write_text("\n".join(lines) + "\n")


def _references(git: GitFolder) -> Iterator[tuple[str, Path]]:
    yield "HEAD", git.own / "HEAD"
    for pattern in ("packed-refs", "shallow", "refs/heads/**/*", "refs/tags/**/*", "reftable/*"):
        for file in sorted(git.shared.glob(pattern)):
            if file.is_file():
                yield str(file.relative_to(git.shared)), file
