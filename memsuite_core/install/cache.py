"""The cache of environments, safe to share between runs and to interrupt.

A slot is one way of installing one target. It holds builds, of which the newest is kept. A build
counts only once its marker is written, and is removed only when no run holds it.
"""

import fcntl
import hashlib
import json
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from memsuite_core.util.errors import UsageError

_READY = "ready"
_TAG, _SIGNATURE = "CACHEDIR.TAG", b"Signature: 8a477f597d28d172789f06886806bc55\n"

Fits = Callable[[Path], bool]


def cache_root() -> Path:
    if chosen := os.environ.get("MEMSUITE_CACHE"):
        return Path(chosen).absolute()
    return (users_cache() or _cache_without_a_home()) / "memsuite"


def home() -> Path | None:
    """A container's user may have no HOME, and no entry in /etc/passwd."""
    found = Path(os.path.expanduser("~"))
    return found if found.is_absolute() else None


def users_cache() -> Path | None:
    if chosen := os.environ.get("XDG_CACHE_HOME"):
        return Path(chosen).absolute()
    folder = home()
    is_usable = folder and ((folder / ".cache").is_dir() or os.access(folder, os.W_OK))
    return folder / ".cache" if folder and is_usable else None


def _cache_without_a_home() -> Path:
    folder = Path(tempfile.gettempdir(), f"memsuite-cache-{os.getuid()}")
    folder.mkdir(mode=stat.S_IRWXU, exist_ok=True)
    found = folder.lstat()
    # Whoever can write in the cache chooses the code that a run executes.
    if (found.st_uid, found.st_mode) != (os.getuid(), stat.S_IFDIR | stat.S_IRWXU):
        raise UsageError(
            f"{folder} is not a folder of this user's alone, and there is no home folder to keep "
            "the cache in. Set MEMSUITE_CACHE to a folder."
        )
    return folder


def short_hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:16]


class CacheSlot:
    def __init__(self, name: str, *identity: object) -> None:
        self.folder = cache_root() / f"{name}-{short_hash(*identity)}"

    def find(self, holder: ExitStack, fits: Fits = lambda build: True) -> Path | None:
        """A finished build, which stays until `holder` closes."""
        for marker in sorted(self.folder.glob(f"*/{_READY}"), reverse=True):
            with suppress(FileNotFoundError):
                if _programs_still_exist(marker.parent) and fits(marker.parent):
                    holder.enter_context(_locked(marker, fcntl.LOCK_SH))
                    if marker.exists():
                        return marker.parent
        return None

    def build(
        self, holder: ExitStack, fill: Callable[[Path], None], fits: Fits = lambda build: True
    ) -> Path:
        mark_as_cache(self.folder.parent)
        self.folder.mkdir(exist_ok=True)
        with _locked(self.folder, fcntl.LOCK_EX):
            if finished_meanwhile := self.find(holder, fits):
                return finished_meanwhile
            build = self.folder / f"{time.time_ns():x}"
            build.mkdir()
            try:
                mark_as_cache(build)  # the root has no mark if it also holds the user's files
                fill(build)
                (build / _READY).touch()
            except BaseException:
                shutil.rmtree(build, ignore_errors=True)
                raise
            holder.enter_context(_locked(build / _READY, fcntl.LOCK_SH))
            self._remove_unused()
        return build

    def _remove_unused(self) -> None:
        for build in self.folder.iterdir():
            with suppress(BlockingIOError):
                with (
                    suppress(FileNotFoundError),
                    _locked(build / _READY, fcntl.LOCK_EX | fcntl.LOCK_NB),
                ):
                    (build / _READY).unlink()
                shutil.rmtree(build, ignore_errors=True)


@contextmanager
def _locked(path: Path, mode: int) -> Iterator[None]:
    fd = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(fd, mode)
        yield
    finally:
        os.close(fd)


def _programs_still_exist(build: Path) -> bool:
    links = (build / "venv/bin/python", build / "bin/node")
    return all(link.exists() for link in links if link.is_symlink())


def mark_as_cache(folder: Path) -> None:
    """Backups skip such a folder, and so does the copy from which a local path is built.

    So only an empty folder is marked: any other may hold the user's files.
    """
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        (folder / _TAG).write_bytes(_SIGNATURE)


def is_free_or_marked(folder: Path) -> bool:
    """Whether memsuite may replace whatever it finds there."""
    if not folder.is_dir():
        return not os.path.lexists(folder)
    tag = folder / _TAG
    return tag.read_bytes() == _SIGNATURE if tag.is_file() else not any(folder.iterdir())
