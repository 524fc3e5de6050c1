"""What git tells a build: the commit and the tags, from which many take their version."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from memsuite_core.util.files.git_folder import GitFolder, git_folder

_ABOUT_THE_FORMAT = {
    "core": "repositoryformatversion|filemode|autocrlf|ignorecase|symlinks",
    "extensions": "objectformat|refstorage",
}


def position(checkout: Path) -> str:
    """A commit or a tag changes no file, but may change the version that a build records."""
    digest = hashlib.sha256()
    if git := git_folder(checkout):
        for name, file in _references(git):
            digest.update(os.fsencode(name) + b"\0" + file.read_bytes())
    return digest.hexdigest()


def lend_repository(checkout: Path, copy: Path) -> None:
    """The copy borrows the objects. So a build changes no hook or index, and sees no token."""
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
