"""A checkout's git repository, read from its files: the machine may have no git."""

from pathlib import Path
from typing import NamedTuple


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
