"""A history that lies inside one stored value, as a list in JSON or msgpack."""

from collections.abc import Callable, Container, Mapping
from contextlib import suppress
from typing import Any

import msgpack

from memsuite_core.storage.values import json_text
from memsuite_core.storage.values.content import words_in
from memsuite_core.storage.values.encodings import views
from memsuite_core.util import limits
from memsuite_core.util.limits import nests_deeper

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
        elif (tree := _unpacked(view.data)) and (new := edited(tree)) != tree:
            return view.wrap(msgpack.packb(new))
    return value


def _unpacked(data: bytes) -> Any:
    with suppress(Exception):
        tree = msgpack.unpackb(data, strict_map_key=False)
        return None if nests_deeper(tree, limits.STORE_NESTING) else tree
