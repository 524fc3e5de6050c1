"""Finds and changes the text in a record's content, in any encoding."""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import msgpack

from memsuite_core.storage.values import json_text
from memsuite_core.storage.values.encodings import View, views
from memsuite_core.util import limits
from memsuite_core.util.limits import nests_deeper

WORD_LENGTH = 12
"""A record is known by one random word of this many lower-case letters."""

_LETTERS = re.compile(rf"[A-Za-z]{{{WORD_LENGTH},}}")
_BASE64_SYMBOLS = b"+/-_"


def words_in(value: Any, known: Container[str]) -> list[str]:
    """The known words that `value` holds, in order, each once."""
    texts = (view.data.decode("latin-1") for view in views(value))  # any bytes are valid Latin-1
    return list(dict.fromkeys(word for text in texts for word in word_positions(text, known)))


def words_in_text(text: str, known: Container[str]) -> list[str]:
    return list(word_positions(text, known))


def word_positions(text: str, known: Container[str]) -> dict[str, list[int]]:
    """Each known word in the text, in order, with every offset at which it starts."""
    found: dict[str, list[int]] = {}
    for run in _LETTERS.finditer(text):
        letters = run[0].lower()
        for n in range(len(letters) - WORD_LENGTH + 1):
            if (window := letters[n : n + WORD_LENGTH]) in known:
                found.setdefault(window, []).append(run.start() + n)
    return found


def with_word_replaced(value: Any, old: str, new: str) -> Any:
    """The length and the letter case stay, so that length-prefixed formats stay well formed."""

    def in_same_case(found: re.Match[bytes]) -> bytes:
        letters = zip(found[0].decode(), new, strict=True)
        return "".join(now.upper() if was.isupper() else now for was, now in letters).encode()

    pattern = re.compile(old.encode(), re.IGNORECASE)
    while view := next((view for view in views(value) if pattern.search(view.data)), None):
        value = view.wrap(pattern.sub(in_same_case, view.data))
    return value


def with_text_changed(value: Any, text: str, change: Callable[[bytes], bytes]) -> Any:
    """Applies `change`, which keeps the length, wherever `text` stands in any letter case."""
    wanted = text.encode().lower()
    done: set[bytes] = set()

    def changed_once(view: View) -> bytes:
        data, folded = bytearray(view.data), view.data.lower()
        start = folded.find(wanted)
        while start >= 0:
            if (found := view.data[start : start + len(wanted)]) not in done:
                done.add(new := change(found))
                data[start : start + len(wanted)] = new
            start = folded.find(wanted, start + len(wanted))
        return bytes(data)

    while edits := next(((v, d) for v in views(value) if (d := changed_once(v)) != v.data), None):
        value = edits[0].wrap(edits[1])
    return value


def with_byte_flipped_at(value: Any, offset: int) -> Any | None:
    """As `with_byte_flipped`, near an offset, which counts from the end if it is negative."""
    if not (view := _longest_stretch(value)):
        return None
    start = max(len(view.data) + offset, 0) if offset < 0 else offset
    return next(_well_formed_flips(view, value, start), None)


def with_byte_flipped(value: Any, earlier_flips: int = 0) -> Any | None:
    """Flips one bit near the middle of the longest opaque stretch. None if there is none.

    Each flip of a series takes another byte, or the second would undo the first.
    """
    if not (view := _longest_stretch(value)):
        return None
    flips = _well_formed_flips(view, value, len(view.data) // 2)
    for changed in islice(flips, earlier_flips, None):
        return changed
    return view.wrap(_flipped(view.data, len(view.data) // 2))


def _longest_stretch(value: Any) -> View | None:
    candidates = (view for view in views(value) if view.innermost and view.data)
    return max(candidates, key=lambda view: len(view.data), default=None)


def _well_formed_flips(view: View, original: Any, start: int) -> Iterator[Any]:
    """The one-bit flips that keep the value's alphabet, so that it still decodes."""
    data = view.data
    for index in chain(range(start, len(data)), range(start)):
        byte, other = data[index : index + 1], bytes([data[index] ^ 1])
        if data.isascii() and byte.isalnum() != other.isalnum():
            continue
        try:
            changed = view.wrap(_flipped(data, index))
        except UnicodeDecodeError:
            continue
        if not _symbols(changed) - _symbols(original):
            yield changed


def _flipped(data: bytes, index: int) -> bytes:
    return data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :]


def _symbols(value: Any) -> set[int]:
    """Base64 has two alphabets, and a short sample may not show which one is in use."""
    text = value if isinstance(value, bytes) and value.isascii() else str(value).encode()
    return set(text) & set(_BASE64_SYMBOLS)


ListEdit = Callable[[list[Any], int], list[Any]]
"""From the list, and the index of the item that holds the word, to the new list."""


def with_list_edited(value: Any, word: str, known: Container[str], edit: ListEdit) -> Any:
    """Edits each list in which this word's item stands beside other records' items."""

    def edited(tree: Any) -> Any:
        if isinstance(tree, Mapping):
            return {key: edited(member) for key, member in tree.items()}
        if not isinstance(tree, list):
            return tree
        held = [words_in(i.data if isinstance(i, msgpack.ExtType) else i, known) for i in tree]
        if [word] in held and sum(map(bool, held)) > 1:
            return edit(tree, held.index([word]))
        return list(map(edited, tree))

    if isinstance(value, Mapping | list) and (new := edited(value)) != value:
        return new
    for view in views(value):
        if tree := json_text.parse_container(view.data):
            if (new := edited(tree)) != tree:
                return view.wrap(json_text.patch_like(view.data, new))
        elif (tree := from_msgpack(view.data)) and (new := edited(tree)) != tree:
            return view.wrap(msgpack.packb(new))
    return value


def from_msgpack(data: bytes) -> Any:
    """None if the data is not one msgpack value."""
    with suppress(Exception):
        tree = msgpack.unpackb(data, strict_map_key=False)
        return None if nests_deeper(tree, limits.STORE_NESTING) else tree
