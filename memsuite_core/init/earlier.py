"""The target file that `init --force` starts from: its own keys, and where each stands."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memsuite_core.target.target import FILE_NAME
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.document import KeyPath
from memsuite_core.util.files.yaml_file import read_yaml, read_yaml_text

GUESS = "# guess: "


@dataclass(frozen=True)
class Earlier:
    path: Path
    text: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    """As written: no default, nothing inherited, and every scalar as text."""
    lines: Mapping[KeyPath, int] = field(default_factory=dict)
    fault: str | None = None
    """Why no key could be read from it."""

    def spans(self, parent: KeyPath = ()) -> dict[str, range]:
        """The lines, from 0, of each key under `parent`. Comments between keys belong to none."""
        rows = self.text.split("\n")
        end = self.spans(parent[:-1])[str(parent[-1])].stop if parent else len(rows)
        starts = {str(k[-1]): line - 1 for k, line in self.lines.items() if k and k[:-1] == parent}
        spans = {}
        for key, start in starts.items():
            stop = min([end, *(other for other in starts.values() if other > start)])
            while stop > start + 1 and _is_between_keys(rows[stop - 1], indent_of(rows[start])):
                stop -= 1
            spans[key] = range(start, stop)
        return spans

    def is_guess(self, key: str) -> bool:
        """True if `init` marked the key as a guess. A person may have corrected it since."""
        if not (span := self.spans().get(key)):
            return False
        rows = self.text.split("\n")
        has_grounds_above = span.start > 0 and rows[span.start - 1].startswith(GUESS)
        return has_grounds_above or any(GUESS in rows[number] for number in span)


def target_path() -> Path:
    """The file that `memsuite check .` would load."""
    usual = Path(FILE_NAME)
    other = usual.with_suffix(".yaml")
    return other if os.path.lexists(other) and not usual.exists() else usual


def read_earlier(path: Path) -> Earlier:
    if not path.exists():
        return Earlier(path)
    text = read_yaml_text(path)  # a file in another encoding is refused, not replaced
    try:
        document = read_yaml(path)
    except UsageError as error:
        return Earlier(path, fault=str(error))
    if not isinstance(document.data, dict):
        return Earlier(path, fault=f"{path}: expected keys with their values.")
    if len(text.splitlines()) != len(text.removesuffix("\n").split("\n")):
        return Earlier(path, text, document.data)  # YAML counts other line ends too
    return Earlier(path, text, document.data, document.lines)


def indent_of(row: str) -> str:
    return row[: len(row) - len(row.lstrip(" "))]


def _is_between_keys(row: str, indent: str) -> bool:
    is_comment = row.lstrip().startswith("#") and len(indent_of(row)) <= len(indent)
    return is_comment or row.strip() in ("", "...", "---")
