"""Candidate layouts: where a store's records might be, with no roles for their fields yet."""

import itertools
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from memsuite_core.commands.discovery.probe import Probe
from memsuite_core.storage import walker
from memsuite_core.storage.backends.sqlite.backend import HEADER
from memsuite_core.storage.contents import WHOLE_VALUE
from memsuite_core.storage.folder.files import pattern_for
from memsuite_core.storage.names import STARS, VOLATILE, Names
from memsuite_core.storage.values import content, json_text
from memsuite_core.target.layout import CONTEXT, Layout
from memsuite_core.util import limits

_MOST_LINES = 50
_LIKELIEST = 100
_DEEPEST_LIST = 6


def candidates(probe: Probe) -> Iterator[Layout]:
    """Every layout that might find the records. For each file, the narrowest comes first."""
    seen = set()
    for name in suspects(probe):
        forms = list(_forms(probe, name))
        for path in _path_patterns(PurePosixPath(name), probe.contexts):
            for form in forms:
                if (key := (path, *form.values())) not in seen:
                    seen.add(key)
                    yield Layout.model_construct(path=path, **form)
    for backend in walker.other_backends(probe.store):
        probe.restore()
        contents = walker.read_backend(backend)
        probe.unread |= dict.fromkeys(contents.problems)
        layouts = (
            tuple(keys.items())
            for entry in {each.name: each for each in contents.entries}.values()
            for pattern in _name_patterns(entry.name, probe.contexts)
            for keys in backend.layouts(entry, pattern)
        )
        for keys in dict.fromkeys(layouts):
            yield Layout.model_construct(None, kind=backend.name, **dict(keys))


def likeliest(probe: Probe, layouts: Sequence[Layout]) -> list[Layout]:
    """In a store of many files: those of the first layouts that match few files. Else none."""
    names = probe.listing(-1)
    if len(names) <= limits.WALK_FILES or probe.server_kind:
        return []

    def is_narrow(layout: Layout) -> bool:
        matches = map(pattern_for(str(layout.path)).fullmatch, names)
        return sum(map(bool, matches)) <= limits.WALK_FILES

    return list(filter(is_narrow, layouts[:_LIKELIEST]))


def files_with_text(probe: Probe, folder: Path) -> list[str]:
    """The first few files in `folder` that hold one of the probe's texts."""
    found = (name for name in walker.file_names(folder) if holds_text(probe, folder / name))
    return list(itertools.islice(found, 5))


def _forms(probe: Probe, name: str) -> Iterator[dict[str, Any]]:
    """The ways in which this file might hold records."""
    contexts, contents = probe.contexts, walker.read_file(probe.folder, name, in_full=True)
    probe.unread |= dict.fromkeys(contents.problems)
    if not (contents.entries and contents.entries[0].is_whole):
        for route in dict.fromkeys(e.route for e in contents.entries if e.route != HEADER):
            for pattern in _name_patterns(str(route[0]), contexts):
                yield {"kind": "sqlite", "table": pattern.replace("*", CONTEXT)}
        return
    data = contents.entries[0].fields[WHOLE_VALUE]
    yield {"kind": "files"}
    if (document := json_text.parse_container(data)) is not None:
        yield from ({"kind": "json", "table": table} for table in _lists(document, contexts))
    every_line = data.splitlines()
    # The records may come after a long header, or before a long footer.
    ends = [*every_line[:_MOST_LINES], *every_line[_MOST_LINES:][-_MOST_LINES:]]
    if lines := list(filter(None, map(json_text.parse_container, ends))):
        yield {"kind": "jsonl"}
        lists = (table for line in lines for table in _lists(line, contexts) if table)
        yield from ({"kind": "jsonl", "table": table} for table in lists)
    elif document is None:
        with suppress(UnicodeDecodeError):
            separators = _separators(data.decode(), probe)
            yield from ({"kind": "files", "separator": separator} for separator in separators)


def _lists(document: Any, contexts: Sequence[str]) -> Iterator[str | None]:
    """The dotted path of each array and object, the outermost first."""
    level: list[tuple[tuple[str, ...], Any]] = [((), document)]
    for _ in range(_DEEPEST_LIST):
        yield from dict.fromkeys(".".join(route) or None for route, _ in level)
        level = [
            ((*route, _step(key, contexts)), child)
            for route, value in level
            for key, child in (value.items() if isinstance(value, dict) else enumerate(value))
            if isinstance(child, dict | list)
        ]


def _step(key: str | int, contexts: Sequence[str]) -> str:
    if isinstance(key, str) and any(name.casefold() in key.casefold() for name in contexts):
        return CONTEXT
    return "*" if isinstance(key, int) or VOLATILE.search(key) or "." in key else key


def _separators(text: str, probe: Probe) -> list[str]:
    """What stands between two texts, up to the start of the second one's line."""
    sentences = "|".join(re.escape(each.sentence) for each in probe.texts)
    gaps = {gap[: gap.rfind("\n") + 1] or gap for gap in re.split(sentences, text)[1:-1]}
    return [*(filter(None, gaps) if len(gaps) == 1 else ()), "\n\n", "\n"]


def _name_patterns(name: str, contexts: Sequence[str]) -> list[str]:
    by_context = re.sub("|".join(map(re.escape, contexts)), CONTEXT, name, flags=re.IGNORECASE)
    patterns = [VOLATILE.sub("*", name), VOLATILE.sub("*", by_context)]
    patterns.append(re.sub(r"\d+(?!\w*$)|\d+$", "*", patterns[-1]))
    return [STARS.sub("*", pattern) for pattern in dict.fromkeys(patterns)]


def _path_patterns(path: PurePosixPath, contexts: Sequence[str]) -> Iterator[str]:
    folders = _name_patterns(str(path.parent), contexts)
    folders.append("/".join("*" for _ in path.parent.parts))
    suffix = "" if VOLATILE.search(path.suffix) or path.suffix[1:].isdigit() else path.suffix
    names = [*_name_patterns(path.name, contexts), f"*{suffix}"]
    for folder, name in itertools.product(folders, names):
        yield str(PurePosixPath(folder, name))


def suspects(probe: Probe) -> list[str]:
    """The files that the writes changed. If too many, the likeliest, with a note in `unread`."""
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
    """The files that still exist, with each SQLite log or journal replaced by its database."""
    found = {walker.main_file(name, probe.listing(-1)) for name in names}
    files = sorted(probe.folder / name for name in found)
    kept = (file for file in files if file.is_file() and not file.is_symlink())
    return [str(file.relative_to(probe.folder)) for file in kept]
