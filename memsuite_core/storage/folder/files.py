"""The files that `storage.path` names. None of them may lie outside the store folder."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from memsuite_core.storage.contents import LayoutError, StorageError, StorageMissing
from memsuite_core.store.folders import walk
from memsuite_core.target.layout import CONTEXT
from memsuite_core.util import limits
from memsuite_core.util.errors import suggest
from memsuite_core.util.words import natural_key


def pattern_for(template: str, one_name: str = "[^/]") -> re.Pattern[str]:
    """A regular expression for a glob; its group `context` takes the place of {context}."""
    wildcards = {"**/": "(?:.*/)?", "*": f"{one_name}*", "?": one_name}
    pattern = ""
    for part in re.split(r"(\{context\}|\*\*/|\*|\?|\[[^\]/]+\])", template):
        if part == CONTEXT:
            pattern += "(?P=context)" if "<context>" in pattern else f"(?P<context>{one_name}+)"
        elif re.fullmatch(r"\[[^\]/]+\]", part):
            choices = re.escape(part[1:-1].removeprefix("!")).replace("\\-", "-")
            pattern += f"(?:[{'^' * part.startswith('[!')}{choices}]|{re.escape(part)})"
        else:
            pattern += wildcards.get(part, re.escape(part))
    return re.compile(pattern, re.DOTALL)


def read_within_limit(path: Path, name: str) -> bytes:
    if path.stat().st_size > limits.STORAGE_FILE_BYTES:
        raise StorageError(f"{name} is over the limit of {limits.STORAGE_FILE_BYTES:,} bytes")
    return path.read_bytes()


class StoreFiles:
    def __init__(self, store: Path, template: str) -> None:
        self._store = store
        self._template = str(PurePosixPath(template))
        self._pattern = pattern_for(self._template)

    def matches(self) -> list[tuple[str, str | None]]:
        """Each matching file's name, in natural order, and the context that its path names."""
        found = [
            (name, match.groupdict().get("context"))
            for name in self._names()
            if (match := self._pattern.fullmatch(name))
        ]
        if not found:
            raise StorageMissing(
                "path",
                f"no file in the store folder matches '{self._template}'. "
                + suggest(self._template, self._below("")),
            )
        return sorted(found, key=lambda each: natural_key(each[0]))

    def path(self, name: str) -> Path:
        path = self._store / name
        if not (os.path.realpath(path) + os.sep).startswith(f"{self._store}{os.sep}"):
            raise LayoutError(
                "path",
                f"{name} is a symbolic link that leads out of the store folder, and memsuite "
                "edits nothing outside it. Have the adapter keep its data in `store`.",
            )
        if path.is_file() and path.stat().st_nlink > 1:
            raise LayoutError("path", f"{name} is a hard link, so an edit would reach other files.")
        return path

    def read(self, name: str) -> bytes:
        path = self.path(name)
        return read_within_limit(path, name) if path.is_file() else b""

    def write(self, name: str, data: bytes) -> None:
        with self.writable(name) as path:
            path.write_bytes(data)

    def remove(self, name: str) -> None:
        """Removes a file, and each folder that this leaves empty."""
        self.path(name).unlink(missing_ok=True)
        with suppress(OSError):
            for folder in PurePosixPath(name).parents[:-1]:
                self.path(str(folder)).rmdir()

    @contextmanager
    def writable(self, name: str) -> Iterator[Path]:
        """A read-only file stops no attacker who owns it."""
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        mode = path.stat().st_mode if path.exists() else None
        if mode is not None:
            path.chmod(mode | stat.S_IWUSR)
        yield path
        if mode is not None:
            path.chmod(mode)

    def _names(self) -> Iterator[str]:
        self.path(".")
        first_wildcard = re.search(r"[*?\[{]|$", self._template)
        assert first_wildcard
        start = os.path.dirname(self._template[: first_wildcard.start()])
        self.path(start)
        if first_wildcard[0]:
            yield from self._below(start)
        elif os.path.lexists(file := self._store / self._template) and not file.is_dir():
            yield self._template

    def _below(self, start: str) -> Iterator[str]:
        for name, entry in self._walk(start):
            if entry.is_symlink() and os.path.isdir(entry):
                yield from self._through_link(name)
            elif not entry.is_dir(follow_symlinks=False):
                yield name

    def _through_link(self, link: str) -> Iterator[str]:
        """A linked folder is entered only where the path goes that way, and only if it is ours."""
        start = PurePosixPath(self._template).parts[: len(PurePosixPath(link).parts)]
        if "**" not in start and pattern_for("/".join(start)).fullmatch(link):
            self.path(link)
            yield from (name for name, entry in self._walk(link) if not os.path.isdir(entry))

    def _walk(self, start: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
        """With a closing slash, `start` is entered even if it is a link."""
        for entry in walk(os.path.join(self._store, start, "")):
            yield entry.path.removeprefix(f"{self._store}/"), entry
