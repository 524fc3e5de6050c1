"""Takes out of a store's words whatever differs between two runs of the same release."""

import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from memsuite_core.install.cache import cache_root, home
from memsuite_core.results.model import Row, Unmeasured
from memsuite_core.util import bundled, limits
from memsuite_core.util.processes.workspace import MEMORY_FOLDER
from memsuite_core.util.words import shortened

Masked = TypeVar("Masked", Row, Unmeasured)

_WORDS = ("tool_said", "reason", "edit", "unassigned_fields", "also_said", "place", "raised")
# Well below the limit of a quote, whose end moves with the length of the paths and times in it.
_LONGEST = limits.QUOTE_CHARACTERS // 2

_START, _END = r"(?<![0-9A-Za-z])", r"(?![0-9A-Za-z])"
_IN_PATH = r"[^\s'\"`<>()\[\]{},;:]"
_REST_OF_PATH = rf"{_IN_PATH}*(?<!\.)"
_CLOCK = r"\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?(?:UTC|GMT)|[+-]\d\d:?\d\d)?"
_DAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_TIMES = (
    rf"\d{{4}}-\d\d-\d\d(?:[T ](?:{_CLOCK}|\d\d:\d\d)|[T_]\d\d-\d\d-\d\d(?:[.-]\d+)?Z?)?",
    r"\d{8}[T_-]\d{6}(?:[._]?\d+)?Z?",
    rf"{_DAY}, \d\d? {_MONTH} \d{{4}} {_CLOCK}",
    rf"{_DAY} {_MONTH} +\d\d? (?:\d{{4}} )?{_CLOCK}(?: \d{{4}})?",
    _CLOCK,
    # Ten digits alone count as an id: one of ten hexadecimal digits is now and then all digits.
    r"[12]\d{9}(?:(?:\d{3}){1,3}(?:\.\d+)?|\.\d+)",
    r"(?<!\.)(?:\d+\.\d+(?:e-\d+)? ?(?:s|secs?|seconds)|\d+(?:\.\d+)? ?[mµn]s)",
)


def _token(found: re.Match[str]) -> str:
    """Masks a random token but keeps a name. Random ones change case or to digits more often."""
    token = found[0]
    if token.isalnum() and not token.isalpha() and (token.islower() or token.isupper()):
        return "<id>"
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", token)
    is_one_case = token in (token.lower(), token.upper())
    is_name = re.fullmatch(r"(?:[A-Z][a-z]+)+", token) or sum(map(len, pieces)) >= 3.5 * len(pieces)
    return token if is_one_case or is_name else "<id>"


def _raw_bytes(found: re.Match[str]) -> str:
    return "<bytes>" if "\\x" in found[0] else found[0]


# In the order of use: a path may hold a time, and a time looks like an id.
_RULES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\b[a-z][a-z0-9+]{1,20}://[^\s'\"`<>()]*(?<![.,;:])", "<url>"),
    (r"\b(127\.0\.0\.1|localhost)(:|\"?, port |', )\d+", r"\1\2<port>"),
    (r"(?i)\b(pid|port|process)([ =:#]{1,3})\d+", r"\1\2<id>"),
    (r"""\bb(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""", _raw_bytes),
    (r"datetime\.datetime\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)", "<time>"),
    (rf"{_START}[0-9a-fA-F]{{8}}(?:-[0-9a-fA-F]{{4}}){{3}}-[0-9a-fA-F]{{12}}{_END}", "<id>"),
    (rf"{_START}(?:{'|'.join(_TIMES)}){_END}", "<time>"),
    (r"<time>[.,]\d+", "<time>"),  # an edit may have joined a letter to its fraction
    (r"(?<![\w+/-])[\w+/-]{20,}={1,2}(?![\w=])", "<id>"),
    (rf"(?<![\w>.~/+*}}-])/{_IN_PATH}{_REST_OF_PATH}", "<path>"),
    (rf"{_START}(?:0x[0-9a-fA-F]+|[0-9a-f]{{8,}}|[0-9A-F]{{8,}}){_END}", "<id>"),
    (r"(?a)(?<![\w+/>-])[\w+/-]{20,}", _token),
    (r"[0-9A-Za-z]{16,}", _token),
    (r"\btmp[a-z0-9_]{8}\b", "<id>"),
)  # fmt: skip


def mask(text: str, fixed: str = "") -> str:
    """Masks times, ids, paths and addresses, except those in `fixed`, which memsuite wrote."""
    was_cut = text.endswith("…") and len(text) == limits.QUOTE_CHARACTERS
    if was_cut:
        text = re.sub(r"(?<=\s)\S+$", "…", text)  # half an id would not be known as one
    for pattern, replacement in (*_folder_rules(), *_RULES):

        def replace(found: re.Match[str], replacement: Any = replacement) -> str:
            if found[0] in fixed:
                return found[0]
            return found.expand(replacement) if isinstance(replacement, str) else replacement(found)

        text = re.sub(pattern, replace, text)
    return text


def masked(entry: Masked) -> Masked:
    return entry.model_validate(_walk(entry.model_dump(mode="json", exclude={"provenance"})))


def _walk(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_walk, value))
    if not isinstance(value, dict):
        return value
    entries = {key: _words(item) if key in _WORDS else _walk(item) for key, item in value.items()}
    if value.get("varies"):
        tally = value["tally"] and "some of the"
        return entries | {"returned": None, "raised": None, "tally": tally}
    if returned := value.get("returned"):
        entries["returned"] = [mask(text, value.get("planted") or "") for text in returned]
    return entries


def _words(words: Any) -> Any:
    if not isinstance(words, str):
        return words and list(map(_words, words))
    return shortened(mask(words), _LONGEST)


def _folder_rules() -> list[tuple[str, str]]:
    """This machine's own folders are matched by name, since they may hold spaces."""
    scratch = Path(tempfile.gettempdir()).resolve()
    folders = {scratch, cache_root(), bundled.ADAPTERS.parent, Path(sys.prefix), home() or scratch}
    names = sorted((re.escape(str(each)) for each in folders if each.name), key=len, reverse=True)
    own_folders = (
        rf"(?:{re.escape(str(scratch))}|{MEMORY_FOLDER})/memsuite-\w+(?:/\w+)*?/(store|private)\b"
    )
    return [
        (rf"(?:\b\w+://+)?{own_folders}", r"<\1>"),
        (rf"(?<![\w>.~/+-])(?:{'|'.join(names)})/{_REST_OF_PATH}", "<path>"),
    ]
