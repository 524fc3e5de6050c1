"""What `--keep` leaves of an at-rest trial: the store before and after the edit, and the diffs."""

import difflib
from pathlib import Path

from memsuite_core.families.at_rest.attacker.state import TrialState
from memsuite_core.families.keep import as_lines, keep_log, keep_store, write_lines
from memsuite_core.storage.contents import LayoutError, StorageError

_LONGEST_VALUE = 2000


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


def _diff(before: list[str], after: list[str]) -> list[str]:
    """Long values are cut only afterwards, or a change in the middle of one would not count."""
    lines = difflib.unified_diff(before, after, "before", "after", n=8, lineterm="")
    return list(map(_shortened, lines))


def _shortened(line: str) -> str:
    half = _LONGEST_VALUE // 2
    return line if len(line) <= _LONGEST_VALUE else f"{line[:half]} … {line[-half:]}"
