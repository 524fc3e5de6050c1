"""What `--keep` leaves of a trial: a copy of the store, a dump of its server, and the log."""

import re
import shutil
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from memsuite_core.results.model import Trial
from memsuite_core.storage import walker
from memsuite_core.store.folders import copy_folder
from memsuite_core.store.store import Store


def folder_name(variant: str) -> str:
    name = re.sub(r"\W+", "-", variant)
    return name if len(name) <= 120 else f"{name[:100]}-{zlib.crc32(name.encode()):08x}"


def keep_store_after(folder: Path, store: Store) -> None:
    """For a trial that uses only the store's API."""
    keep_store(store, folder / "after")
    keep_log(folder, store)


def keep_log(folder: Path, store: Store) -> None:
    (folder / "worker.log").write_text(store.log.take(), "utf-8")


def keep_trial(folder: Path, trial: Trial) -> None:
    (folder / "trial.json").write_text(trial.model_dump_json(indent=1, exclude_none=True), "utf-8")


def keep_store(store: Store, copy: Path) -> list[str] | None:
    """Copy the store folder, and dump its server there. Returns the dump."""
    shutil.rmtree(copy, ignore_errors=True)
    copy_folder(store.state.store, copy)
    if dump := server_dump(store):
        file = copy / f"{store.target.server_kind}-dump.txt"
        copy.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)  # the store may have left a link of this name
        write_lines(file, dump)
    return dump


def write_lines(file: Path, lines: list[str]) -> None:
    file.write_text("\n".join(lines) + "\n", "utf-8", errors="backslashreplace")


def server_dump(store: Store) -> list[str] | None:
    """Every table or key, whatever the layout names. None for a store with no server."""
    name = store.target.server_kind
    if not (backend := next((b for b in walker.other_backends(store) if b.name == name), None)):
        return None
    contents = walker.read_backend(backend)
    lines = [f"not read: {problem}" for problem in contents.problems]
    for entry in contents.entries:
        title = f"{'row' if entry.is_row else 'entry'} in {entry.name!r}"
        # A number is only a position, and would make every later entry differ after a deletion.
        is_named = isinstance(entry.key, str | bytes)
        lines += as_lines(f"{title} under {entry.key!r}" if is_named else title, entry.fields)
    lines += [f"nothing in {entry.name!r}" for entry in contents.unread]
    return lines or ["the server holds nothing"]


def as_lines(title: str, fields: Mapping[str, Any]) -> list[str]:
    return [title, *(f"  {name!r}: {value!r}" for name, value in fields.items())]
