"""The commit of a checkout, read from git's own files: the Action's container has no git."""

import os
import re
from pathlib import Path

from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.git_folder import git_folder
from memsuite_core.util.files.text import read_bytes

_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_MOST_SYMBOLIC_REFS = 5  # as in git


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
