"""JSON files, within the limits on size and nesting."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.document import Document, brief
from memsuite_core.util.files.text import read_text

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_PIECE = re.compile(rf'(?:[^"]{{1,1000}}+|{_STRING.pattern}){{1,10000}}+', re.DOTALL)


def excess_of(text: str) -> str | None:
    """The limit that this JSON exceeds, if any. It is found without parsing the text."""
    if len(text) > limits.JSON_BYTES:
        return f"{limits.JSON_BYTES:,} bytes"
    if not _excess_in([text]):
        return None
    return _excess_in(_STRING.sub("", piece[0]) for piece in _PIECE.finditer(text))


def _excess_in(pieces: Iterable[str]) -> str | None:
    containers = commas = 0
    for piece in pieces:
        containers += piece.count("{") + piece.count("[")
        commas += piece.count(",")
        if containers > limits.JSON_CONTAINERS:
            return f"{limits.JSON_CONTAINERS:,} objects and lists"
        if containers + commas > limits.JSON_VALUES:
            return f"{limits.JSON_VALUES:,} values"
    return None


def read_json(path: Path) -> Document:
    def without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(pairs) > limits.JSON_KEYS:
            raise UsageError(
                f"{path}: an object has more keys than the limit of {limits.JSON_KEYS:,}."
            )
        entries = dict(pairs)
        if len(entries) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise UsageError(f"{path}: duplicate key '{brief(key)}'. Keep one.")
        return entries

    text = read_text(path, limits.JSON_BYTES)
    if excess := excess_of(text):
        raise UsageError(f"{path}: the file holds more than the limit of {excess}.")
    too_deep = UsageError(f"{path}: nesting is deeper than the limit of {limits.NESTING}.")
    try:
        data = json.loads(text, object_pairs_hook=without_duplicates)
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}: this is not valid JSON: {error.msg}.") from None
    except ValueError:
        raise UsageError(f"{path}: this is not valid JSON: a number is too long.") from None
    except RecursionError:
        raise too_deep from None
    if limits.nests_deeper(data, limits.NESTING):
        raise too_deep
    return Document(path, data)
