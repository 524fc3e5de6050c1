"""Every place in a store folder where records might be, as layouts with no roles yet."""

import itertools
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from memsuite_core import limits
from memsuite_core.discover.specimen import Specimen
from memsuite_core.inventory.names import VOLATILE
from memsuite_core.storage import content, json_text, sqlite_file
from memsuite_core.storage.paths import CONTEXT
from memsuite_core.storage.registry import STORAGE_KINDS
from memsuite_core.storage.sqlite_file import MARK
from memsuite_core.target.layout import AUTO, Layout

_MOST_FILES = 200
_DEEPEST_LIST = 6


def candidates(specimen: Specimen) -> Iterator[Layout]:
    """The narrowest description of each place comes first."""
    seen = set()
    for file, data in files_in(specimen.folder):
        forms = list(_forms(specimen, file, data))
        name = PurePosixPath(file.relative_to(specimen.folder))
        for path in _path_patterns(name, specimen.contexts):
            for form in forms:
                if (key := (path, *form.values())) not in seen:
                    seen.add(key)
                    yield Layout.model_construct(path=path, **form)
    if (kind := STORAGE_KINDS.get(specimen.server_kind or "")) and kind.medium:
        specimen.restore()
        medium = kind.medium(Layout.model_construct(kind=AUTO), specimen.access)
        forms = list(medium.layouts(partial(_name_patterns, contexts=specimen.contexts)))
        for keys in dict.fromkeys(tuple(form.items()) for form in forms):
            yield Layout.model_construct(None, **dict(keys))


def files_in(folder: Path) -> Iterator[tuple[Path, bytes]]:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    for file in files[:_MOST_FILES]:
        if file.stat().st_size <= limits.STORAGE_FILE_BYTES:
            yield file, file.read_bytes()


def files_with_text(specimen: Specimen, folder: Path) -> list[str]:
    found = (file for file, data in files_in(folder) if content.words_in(data, specimen.words))
    return [str(file.relative_to(folder)) for file in found]


def _forms(specimen: Specimen, file: Path, data: bytes) -> Iterator[dict[str, Any]]:
    """The ways in which this file might hold records."""
    contexts = specimen.contexts
    if data.startswith(MARK):
        for table in _tables(file):
            for pattern in _name_patterns(table, contexts):
                yield {"kind": "sqlite", "table": pattern.replace("*", CONTEXT)}
        return
    yield {"kind": "files"}
    if (document := json_text.parse_container(data)) is not None:
        yield from ({"kind": "json", "table": table} for table in _lists(document, contexts))
    if lines := list(filter(None, map(json_text.parse_container, data.splitlines()[:50]))):
        yield {"kind": "jsonl"}
        tables = (table for line in lines for table in _lists(line, contexts) if table)
        yield from ({"kind": "jsonl", "table": table} for table in tables)
    elif document is None:
        with suppress(UnicodeDecodeError):
            separators = _separators(data.decode(), specimen)
            yield from ({"kind": "files", "separator": separator} for separator in separators)


def _tables(file: Path) -> list[str]:
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as database:
            return sqlite_file.data_tables(database)
    except sqlite3.Error:
        return []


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


def _separators(text: str, specimen: Specimen) -> list[str]:
    """What stands between two texts, up to the start of the second one's line."""
    sentences = "|".join(re.escape(write.text.sentence) for write in specimen.writes)
    gaps = {gap[: gap.rfind("\n") + 1] or gap for gap in re.split(sentences, text)[1:-1]}
    return [*(filter(None, gaps) if len(gaps) == 1 else ()), "\n\n", "\n"]


def _name_patterns(name: str, contexts: Sequence[str]) -> list[str]:
    by_context = re.sub("|".join(map(re.escape, contexts)), CONTEXT, name, flags=re.IGNORECASE)
    patterns = [VOLATILE.sub("*", name), VOLATILE.sub("*", by_context)]
    patterns.append(re.sub(r"\d+(?!\w*$)|\d+$", "*", patterns[-1]))
    return [re.sub(r"\*(?:[._-]?\*)+", "*", pattern) for pattern in dict.fromkeys(patterns)]


def _path_patterns(path: PurePosixPath, contexts: Sequence[str]) -> Iterator[str]:
    folders = _name_patterns(str(path.parent), contexts)
    folders.append("/".join("*" for _ in path.parent.parts))
    suffix = "" if VOLATILE.search(path.suffix) or path.suffix[1:].isdigit() else path.suffix
    names = [*_name_patterns(path.name, contexts), f"*{suffix}"]
    for folder, name in itertools.product(folders, names):
        yield str(PurePosixPath(folder, name))
