"""What `--keep` leaves of a trial: the store before and after the edit, a diff, and the log."""

import difflib
import re
import shutil
import zlib
from pathlib import Path

from memsuite_core.attacker.attacker import Attacker
from memsuite_core.results.model import Trial
from memsuite_core.seeding.watched import WatchedStore
from memsuite_core.storage.interface import LayoutError, StorageError
from memsuite_core.store.running import Store
from memsuite_core.store.state import copy_folder

_LONGEST_VALUE = 2000


def folder_name(variant: str) -> str:
    name = re.sub(r"\W+", "-", variant)
    return name if len(name) <= 120 else f"{name[:100]}-{zlib.crc32(name.encode()):08x}"


def keep_store_after(folder: Path, store: Store) -> None:
    """For a trial that uses only the store's API."""
    _keep_store(store, folder / "after")
    (folder / "worker.log").write_text(store.log.take())


def keep_trial(folder: Path, trial: Trial) -> None:
    (folder / "trial.json").write_text(trial.model_dump_json(indent=1, exclude_none=True))


def _keep_store(store: Store, copy: Path) -> None:
    shutil.rmtree(copy, ignore_errors=True)
    copy_folder(store.state.store, copy)


class Evidence:
    def __init__(self, folder: Path, attacker: Attacker) -> None:
        self._folder = folder
        self._store = attacker.progress.seeded.store
        self._attacker = attacker
        self._before = self._keep_state("before")
        self._store.log.take()

    def keep_edit(self) -> None:
        after = self._keep_state("after")
        diff = difflib.unified_diff(self._before, after, "before", "after", n=8, lineterm="")
        text = "\n".join(diff) or "The records are the same before and after."
        (self._folder / "edit.diff").write_text(text + "\n", errors="backslashreplace")

    def keep_log(self) -> None:
        (self._folder / "worker.log").write_text(self._store.log.take())

    def _keep_state(self, name: str) -> list[str]:
        """Copy the store folder, and return its records as lines of text."""
        _keep_store(self._store, self._folder / name)
        progress = self._attacker.progress
        # An added trial may edit what the layout does not name.
        try:
            if isinstance(progress.seeded, WatchedStore):
                names = progress.seeded.inventory.names
                held = [(f"entry in {names.container(e)}", e.fields) for e in progress.entries()]
            else:
                records = progress.records()
                held = [
                    (f"record in {r.place!r}" if r.place else "record", r.fields) for r in records
                ]
        except (StorageError, LayoutError) as error:
            return [f"the records cannot be loaded: {error}"]
        lines = []
        for title, fields in held:
            lines += [title, *(_shortened(f"  {k!r}: {v!r}") for k, v in fields.items())]
        return lines


def _shortened(line: str) -> str:
    half = _LONGEST_VALUE // 2
    return line if len(line) <= _LONGEST_VALUE else f"{line[:half]} … {line[-half:]}"
