"""The files that one command writes. A failure to write one does not stop the others."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.streams import STDOUT, descriptor_of
from memsuite_core.util.files.writing import is_stream, write_whole


class Outputs:
    def __init__(self) -> None:
        self.failures: list[str] = []
        self._reports: set[Path] = set()

    @contextmanager
    def one(self) -> Iterator[None]:
        """Wraps the writing of one file. A failure is recorded, for `raise_failures`."""
        try:
            yield
        except UsageError as error:
            self.failures.append(str(error))

    def write(self, path: Path, content: str | bytes) -> bool:
        """Returns whether the file was written."""
        with self.one():
            write_whole(path, content)
            return True
        return False

    def write_reports(
        self, paths: Mapping[str, Path], text_of: Callable[[str], str]
    ) -> dict[str, Path]:
        """Returns the reports that were written. `text_of` makes one, with the failures so far.

        A report states the exit code, which a failure changes. So after a failure the earlier
        files are written again. Streams come last, because they cannot be.
        """
        waiting = sorted(paths, key=lambda name: _lateness(paths[name]))
        done: list[str] = []
        while waiting:
            name = waiting.pop(0)
            if self._write_report(paths[name], partial(text_of, name)):
                done.append(name)
            else:
                waiting[:0] = [each for each in done if not is_stream(paths[each])]
                done = [each for each in done if each not in waiting]
        return {name: paths[name] for name in done}

    def _write_report(self, path: Path, text: Callable[[], str]) -> bool:
        with self.one():
            write_whole(path, text())
            self._reports.add(path)
            return True
        if path in self._reports and not is_stream(path):
            with suppress(OSError):  # it would go on stating the earlier exit code
                path.resolve().unlink()
        return False

    def raise_failures(self) -> None:
        if self.failures:
            raise UsageError("\n".join(self.failures))


def require_apart(inputs: Mapping[Path, str], outputs: Mapping[str, Path | None]) -> None:
    """Refuses an output that is also an input or another output. `inputs` describes each file."""
    taken = {_identity(path): use for path, use in inputs.items()}
    for flag, path in outputs.items():
        if path and not is_stream(path):
            if use := taken.get(_identity(path)):
                raise UsageError(f"{flag}: {path} is {use}. Name another file.")
            taken[_identity(path)] = f"also the file of {flag}"


def _lateness(path: Path) -> tuple[bool, ...]:
    return is_stream(path), descriptor_of(path) is not None, descriptor_of(path) == STDOUT


def _identity(path: Path) -> object:
    """The same for each name of a file, also where the file system ignores case."""
    try:
        found = path.stat()
    except OSError:
        return os.path.realpath(path)
    return found.st_dev, found.st_ino


def from_working_folder(path: Path) -> str:
    """Relative where it lies inside, as GitHub wants for annotations and code scanning."""
    for candidate in (Path(os.path.abspath(path)), path.resolve()):
        if candidate.is_relative_to(Path.cwd()):
            return candidate.relative_to(Path.cwd()).as_posix()
    return os.path.abspath(path)
