"""The checkout as the containers get it: a copy that their user can read, without its secrets.

A mount of the folder itself would fail where only its owner may read it, and in a `container:` job,
where the engine knows other paths.
"""

import os
import stat
import subprocess
import tarfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

# With more of its files closed to other users, a checkout is closed by the runner's umask.
_MOST_PRIVATE_SHARE = 1 / 3


def pack(checkout: Path, archive: Path, wanted: Collection[Path] = ()) -> list[Path]:
    """Returns the private files that it left out. Those that are `wanted` never are."""
    entries = dict(_entries(checkout, archive.parent))
    withheld = _secret_files(checkout, entries).difference(wanted)
    with tarfile.open(archive, "w") as tar:
        for path in entries:
            if path not in withheld:
                with suppress(FileNotFoundError, PermissionError):
                    _add(tar, path, path.relative_to(checkout))
    return sorted(withheld)


def _entries(folder: Path, scratch: Path, is_open: bool = True) -> Iterator[tuple[Path, bool]]:
    """Each file, link and folder, with whether it is a file that other users cannot read."""
    with suppress(FileNotFoundError, PermissionError):
        for entry in sorted(os.scandir(folder), key=lambda each: each.name):
            path, mode = Path(entry.path), entry.stat(follow_symlinks=False).st_mode
            is_public = is_open and bool(mode & stat.S_IROTH)
            if stat.S_ISDIR(mode) and path != scratch:
                yield path, False
                yield from _entries(path, scratch, is_public)
            elif stat.S_ISREG(mode) or stat.S_ISLNK(mode):
                yield path, stat.S_ISREG(mode) and not is_public


def _secret_files(checkout: Path, entries: dict[Path, bool]) -> set[Path]:
    """Such as credentials that an earlier step wrote: closed, untracked, and unlike the rest."""
    files = [p for p in entries if ".git" not in p.relative_to(checkout).parts and not p.is_dir()]
    private = {file for file in files if entries[file]}
    if not private or len(private) > len(files) * _MOST_PRIVATE_SHARE:
        return set()
    with suppress(OSError):
        listed = subprocess.run(["git", "-C", checkout, "ls-files", "-z"], capture_output=True)
        private -= {checkout / os.fsdecode(name) for name in listed.stdout.split(b"\0")}
    return private


def _add(tar: tarfile.TarFile, path: Path, name: Path) -> None:
    mode = path.lstat().st_mode
    info = tarfile.TarInfo(str(name))
    info.mtime = int(path.lstat().st_mtime)
    info.mode = 0o755 if mode & stat.S_IXUSR else 0o644
    if stat.S_ISLNK(mode):
        info.type, info.linkname = tarfile.SYMTYPE, os.readlink(path)
    elif stat.S_ISDIR(mode):
        info.type, info.mode = tarfile.DIRTYPE, 0o755
    elif not _may_hold_the_token(path, name):
        with path.open("rb") as content:
            info.size = os.fstat(content.fileno()).st_size
            return tar.addfile(info, content)
    return tar.addfile(info)


def _may_hold_the_token(path: Path, name: Path) -> bool:
    """actions/checkout may leave it in the settings of each repository and submodule."""
    return name.name == "config" and ".git" in name.parts and path.with_name("HEAD").exists()
