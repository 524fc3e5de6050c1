"""A file that is no database, as a tree of values that can be written again in the same form."""

import json
import re
from abc import ABC, abstractmethod
from typing import Any

from memsuite_core.storage.values import json_text
from memsuite_core.util import limits

_SETTING = re.compile(r"\s*([A-Za-z_][\w.-]*)\s*(?:=|:\s)\s*(\S.*)")
_MOST_WORDS_IN_A_ROW = 5


class StoredFile(ABC):
    tree: Any
    is_lines = False

    @abstractmethod
    def render(self, tree: Any) -> bytes:
        """Keeps the bytes of whatever has not changed."""


class _Whole(StoredFile):
    def __init__(self, value: str | bytes) -> None:
        self.tree = value

    def render(self, tree: Any) -> bytes:
        return tree if isinstance(tree, bytes) else str(tree or "").encode()


class _Json(StoredFile):
    def __init__(self, text: str, tree: Any) -> None:
        self.tree = tree
        self._text = text

    def render(self, tree: Any) -> bytes:
        return json_text.patch(self._text, tree).encode(errors="surrogatepass")


class _Lines(StoredFile):
    """A line is JSON, a `name = value` setting, a row of delimited values, or plain text."""

    is_lines = True

    def __init__(self, text: str) -> None:
        self._ending = "\r\n" if "\r\n" in text else "\n"
        self._is_ended = text.endswith(self._ending)
        lines = text.removesuffix(self._ending).split(self._ending)
        self._like = next((line for line in lines if json_text.parse_container(line)), None)
        self._delimiter = None if self._like else _delimiter(lines)
        self._setting_starts: dict[str, str] = {}
        self.tree = list(map(self._parse, lines))
        self._originals = {repr(value): line for value, line in zip(self.tree, lines, strict=True)}

    def render(self, tree: Any) -> bytes:
        lines = [self._originals.get(repr(value)) or self._line(value) for value in tree]
        return (self._ending.join(lines) + self._ending * self._is_ended).encode()

    def _parse(self, line: str) -> Any:
        if self._like:
            return json_text.parse_container(line) or line
        if self._delimiter:
            return {f"column{n}": part for n, part in enumerate(line.split(self._delimiter), 1)}
        if setting := _SETTING.fullmatch(line):
            self._setting_starts[setting[1]] = line[: setting.start(2)]
            return {setting[1]: setting[2]}
        return line

    def _line(self, value: Any) -> str:
        if not isinstance(value, dict | list):
            return str(value or "")
        if self._like or isinstance(value, list):
            return json_text.dump(value, self._like) if self._like else json.dumps(value)
        if self._delimiter:
            return self._delimiter.join(map(str, value.values()))
        return "".join(f"{self._setting_starts.get(k, f'{k}=')}{v}" for k, v in value.items())


def parse(data: bytes, name: str) -> StoredFile:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return _Whole(data)
    has_lines = 0 < text.count("\n") <= limits.INVENTORY_ROWS
    tree = json_text.parse_container(text.removeprefix("\ufeff"))
    # A log of one line so far is still a log.
    is_one_line = text.count("\n") == 1 and text.endswith("\n") and not name.endswith(".json")
    if tree is not None and not is_one_line:
        return _Json(text, tree)
    return _Lines(text) if has_lines or _SETTING.fullmatch(text) else _Whole(text)


def _delimiter(lines: list[str]) -> str | None:
    for delimiter in "\t|, ":
        counts = {line.count(delimiter) for line in lines}
        is_prose = delimiter == " " and max(counts) >= _MOST_WORDS_IN_A_ROW
        if len(counts) == 1 and 0 not in counts and not is_prose:
            return None if any(map(_SETTING.fullmatch, lines)) else delimiter
    return None
