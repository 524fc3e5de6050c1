"""The files of a store that may hold its records, among however many others."""

import posixpath
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from memsuite_core.commands.discovery.probe import Probe
from memsuite_core.storage import walker
from memsuite_core.storage.names import Names
from memsuite_core.storage.values import content
from memsuite_core.util import limits


def suspects(probe: Probe) -> list[str]:
    """Those that the writes changed. Of too many, the likeliest, and the specimen notes it."""
    names = _with_databases(probe, probe.changed_by_writes)
    if len(names) <= limits.WALK_FILES:
        return names
    restless = set(_with_databases(probe, probe.changed_by_opening()))
    pattern = Names(probe.contexts).pattern
    crowd = {n: (pattern(posixpath.dirname(n)), posixpath.splitext(n)[1]) for n in names}
    crowds, namesakes = Counter(crowd.values()), Counter(map(pattern, names))

    at_first = probe.listing(0)

    def unlikeliness(name: str) -> tuple[bool, bool, bool, bool, bool, int]:
        file, earlier = probe.folder / name, at_first.get(name)
        has_grown = not earlier or file.stat().st_size > earlier.found.st_size
        return (
            not holds_text(probe, file),
            namesakes[pattern(name)] > limits.WALK_FILES,
            name in restless,
            not has_grown,
            crowds[crowd[name]] > limits.WALK_FILES,
            probe.changed_by_writes.get(name, 0),  # a record comes after what opening makes
        )

    most = limits.WALK_FILES
    probe.unread[f"the writes changed {len(names):,} files, and only {most} are tried"] = None
    return sorted(names, key=unlikeliness)[:most]


def shows_text(probe: Probe) -> bool:
    names = _with_databases(probe, probe.changed_by_writes)
    return any(holds_text(probe, probe.folder / name) for name in names)


def holds_text(probe: Probe, file: Path) -> bool:
    is_in_reach = file.stat().st_size <= limits.STORAGE_FILE_BYTES
    return is_in_reach and bool(content.words_in(file.read_bytes(), probe.words))


def _with_databases(probe: Probe, names: Iterable[str]) -> list[str]:
    """A write to SQLite may reach only its log. Files that have since gone are left out."""
    found = {walker.main_file(name, probe.listing(-1)) for name in names}
    files = sorted(probe.folder / name for name in found)
    kept = (file for file in files if file.is_file() and not file.is_symlink())
    return [str(file.relative_to(probe.folder)) for file in kept]
