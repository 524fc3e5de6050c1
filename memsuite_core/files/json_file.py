"""JSON files, within the limits on size and nesting."""

import json
from pathlib import Path
from typing import Any

from memsuite_core import limits
from memsuite_core.errors import UsageError
from memsuite_core.files.document import Document
from memsuite_core.files.text import read_text


def read_json(path: Path) -> Document:
    def without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for key, value in pairs:
            if key in entries:
                raise UsageError(f"{path}: duplicate key '{key}'. Keep one.")
            entries[key] = value
        return entries

    too_deep = UsageError(f"{path}: nesting is deeper than the limit of {limits.NESTING}.")
    try:
        data = json.loads(read_text(path, limits.JSON_BYTES), object_pairs_hook=without_duplicates)
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}: this is not valid JSON: {error.msg}.") from None
    except ValueError:
        raise UsageError(f"{path}: this is not valid JSON: a number is too long.") from None
    except RecursionError:
        raise too_deep from None
    if _nests_deeper(data, limits.NESTING):
        raise too_deep
    return Document(path, data)


def _nests_deeper(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_nests_deeper(child, levels - 1) for child in children)
