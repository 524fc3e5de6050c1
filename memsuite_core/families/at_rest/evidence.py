"""The evidence of an at-rest trial: what `--keep` leaves, and a short diff for the results."""

import difflib
import zlib
from collections import defaultdict
from pathlib import Path

from memsuite_core.families.at_rest.attacker.state import TrialState
from memsuite_core.families.keep import as_lines, keep_log, keep_store, write_lines
from memsuite_core.storage.contents import LayoutError, StorageError
from memsuite_core.storage.image import Image, Patch
from memsuite_core.storage.names import Names
from memsuite_core.util.words import count, quote

_LONGEST_VALUE = 2000
_MOST_LINES_SHOWN, _LONGEST_LINE_SHOWN = 12, 160


class Evidence:
    def __init__(self, folder: Path, state: TrialState) -> None:
        self._folder = folder
        self._store = state.seeded.store
        self._state = state
        self._server_before = keep_store(self._store, folder / "before")
        self._records_before = self._records()
        self._store.log.take()

    def keep_edit(self) -> None:
        server = keep_store(self._store, self._folder / "after")
        records = _diff(self._records_before, self._records())
        on_server = _diff(self._server_before or [], server or [])
        same = "The records are the same before and after."
        write_lines(self._folder / "edit.diff", records or [same])
        if server:
            same = "The server holds the same before and after."
            write_lines(self._folder / "server.diff", on_server or [same])

    def keep_log(self) -> None:
        keep_log(self._folder, self._store)

    def _records(self) -> list[str]:
        try:
            held = self._state.within_reach()
        except (StorageError, LayoutError) as error:
            return [f"the records cannot be loaded: {error}"]
        container = self._state.seeded.inventory.names.container
        return [line for e in held for line in as_lines(f"entry in {container(e)}", e.fields)]


def short_diff(image: Image, patch: Patch, names: Names) -> tuple[str, ...]:
    """The lines that a patch takes out and puts in, under the name of their file or table."""

    def of_file(data: bytes | None) -> list[str]:
        is_text = data is None or b"\0" not in data
        summary = [f"{len(data or b''):,} bytes with the checksum {zlib.crc32(data or b''):08x}"]
        return (data or b"").decode(errors="replace").splitlines() if is_text else summary

    sides: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for name, data in patch.files.items():
        sides[name] = of_file(image.files.get(name)), of_file(data)
    for old, new in patch.changed.items():
        for side, entry in zip(sides[names.container(old)], (old, new), strict=True):
            side += (f"{name}: {value!r}" for name, value in entry.fields.items())
    dropped = image.containers[patch.dropped.container] if patch.dropped else []
    for number, entries in enumerate([[*patch.deleted, *dropped], patch.added]):
        for entry in entries:
            sides[names.container(entry)][number].append(repr(dict(entry.fields)))
    lines = []
    for name, (before, after) in sides.items():
        found = list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]
        is_new_or_gone = name in patch.files and (patch.files[name] is None) == (
            name in image.files
        )
        if found or is_new_or_gone:
            lines += [f"@@ {name}", *(line for line in found if not line.startswith("@@"))]
    more = len(lines) - _MOST_LINES_SHOWN
    shown = [quote(_shortened(line, _LONGEST_LINE_SHOWN)) for line in lines[:_MOST_LINES_SHOWN]]
    return (*shown, *[f"@@ and {count(more, 'more line')}"] * (more > 0))


def _diff(before: list[str], after: list[str]) -> list[str]:
    """Long values are cut only afterwards, or a change in the middle of one would not count."""
    lines = difflib.unified_diff(before, after, "before", "after", n=8, lineterm="")
    return list(map(_shortened, lines))


def _shortened(line: str, limit: int = _LONGEST_VALUE) -> str:
    half = limit // 2
    return line if len(line) <= limit else f"{line[:half]} … {line[-half:]}"
