"""Divides a document's tree into entries, and puts changed entries back in it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from memsuite_core.storage.interface import WHOLE_VALUE, StorageError
from memsuite_core.storage.medium import Entry, Route
from memsuite_core.storage.names import Names
from memsuite_core.storage.values import neighbours

_FEWEST_IN_A_COLLECTION = 4
_DEEPEST = 8
_GONE = object()

Divided = set[tuple[str, ...]]
"""The routes, as patterns, of the containers whose members are entries."""


def collections(tree: Any, names: Names, route: Route = ()) -> Divided:
    """The containers that hold many like things, or one for each context; and all above them."""
    if not isinstance(tree, dict | list) or len(route) > _DEEPEST:
        return set()
    found: Divided = set()
    for key, member in _members(tree):
        found |= collections(member, names, (*route, key))
    if found or _is_collection(tree, names):
        found.add(names.route(route))
    return found


def entries(
    tree: Any, names: Names, divided: Divided, route: Route = ()
) -> Iterator[tuple[Route, str | int | None, Any]]:
    """Each entry's route, key and value. An undivided document is one entry, with no key."""
    if not isinstance(tree, dict | list) or names.route(route) not in divided:
        yield route[:-1], route[-1] if route else None, tree
        return
    for key, member in _members(tree):
        yield from entries(member, names, divided, (*route, key))


def as_fields(value: Any) -> Mapping[str, Any]:
    is_plain = isinstance(value, dict) and value and list(value) != [WHOLE_VALUE]
    return value if is_plain else {WHOLE_VALUE: value}


def as_value(entry: Entry) -> Any:
    is_whole = list(entry.fields) == [WHOLE_VALUE]
    return entry.fields[WHOLE_VALUE] if is_whole else dict(entry.fields)


def rewritten(tree: Any, removed: Sequence[Entry], added: Sequence[Entry]) -> Any:
    """An added entry takes the place of a removed one that has its key, or else goes last."""
    tree = _copy(tree)
    for entry in removed:
        _container(tree, entry)[entry.key] = _GONE
    for entry in added:
        container, key = _container(tree, entry), entry.key
        if isinstance(container, dict):
            key = str(next(reversed(container), 0) if key is None else key)
            while container.get(key, _GONE) is not _GONE:
                key = neighbours.successor(key)
            container[key] = as_value(entry)
        elif isinstance(key, int) and key < len(container) and container[key] is _GONE:
            container[key] = as_value(entry)
        else:
            container.append(as_value(entry))
    return _copy(tree)


def _is_collection(tree: dict[str, Any] | list[Any], names: Names) -> bool:
    if isinstance(tree, dict):
        return bool(tree) and 2 * sum(map(names.varies, tree)) >= len(tree)
    kinds = set(map(type, tree))
    return len(tree) >= _FEWEST_IN_A_COLLECTION and kinds in ({dict}, {list}, {str})


def _members(tree: dict[str, Any] | list[Any]) -> Iterator[tuple[str | int, Any]]:
    return iter(tree.items()) if isinstance(tree, dict) else enumerate(tree)


def _container(tree: Any, entry: Entry) -> Any:
    """Made on the way, if it has gone."""
    following = [*entry.route[1:], entry.key]
    for step, next_step in zip(entry.route, following, strict=False):
        empty: Any = {} if isinstance(next_step, str) else []
        if isinstance(tree, dict):
            tree = tree.setdefault(str(step), empty)
        elif isinstance(tree, list) and isinstance(step, int) and step < len(tree):
            tree = tree[step]
        else:
            tree = None
    if not isinstance(tree, dict | list):
        raise StorageError(f"{entry.name} no longer has the list that held the entry")
    return tree


def _copy(tree: Any) -> Any:
    if isinstance(tree, dict):
        return {key: _copy(member) for key, member in tree.items() if member is not _GONE}
    if isinstance(tree, list):
        return [_copy(member) for member in tree if member is not _GONE]
    return tree
