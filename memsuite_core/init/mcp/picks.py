"""Works out from one reply how to pick the records, or their ids, out of such replies."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from memsuite_core.init.mcp.names import is_id
from memsuite_core.store.mcp.replies import data_in, words_of
from memsuite_core.store.mcp.tools import ToolReply

Keys = dict[str, str]
"""The keys of a step that say what to pick."""
_Place = tuple[str | None, ...]
"""A way into JSON, in which None stands for each item of a list."""
_DEEPEST = 8
_VARYING = re.compile(r"[\w:.+-]*\d[\w:.+-]*")
_ABSENT = re.compile(r"(?i)not[ _](found|exist)|no such|no( \w+){1,3} found|unknown|missing")
_AN_ID = (r"(?i)\b(?:id|hash)\b\W{1,4}([\w-]+)", r"\b([0-9a-f]{8}[0-9a-f-]*)\b", r"\b(\d+)\b")


def for_records(reply: ToolReply, texts: Sequence[str], context: str) -> Iterator[Keys]:
    """Each way that may give these texts, oldest first. The plainest comes first."""
    for data in data_in(reply):
        holding = [place for place, value in _leaves(data) if any(t in str(value) for t in texts)]
        for place in dict.fromkeys(holding):
            yield {"pick": _expression(place)}
            yield from _by_siblings(data, place, context)
            if None in place:
                yield {"pick": f"reverse({_expression(place)})"}
    if not any(isinstance(each, dict) for each in data_in(reply)[-2:]) or reply.structured:
        if pattern := _line_pattern(words_of(reply), texts):
            yield {"match": pattern}
        yield {}


def for_ids(reply: ToolReply, is_a_listing: bool) -> Iterator[Keys]:
    for data in data_in(reply):
        places = dict.fromkeys(place for place, _ in _leaves(data))
        named = [p for p in places if (names := list(filter(None, p))) and is_id(names[-1])]
        named.sort(key=lambda place: not str(place[-1]).lower().endswith("id"))
        bare = [p for p in places if p[-1:] == (None,) or p in [(), ("result",)]]
        yield from (
            {"pick": _expression(p)} for p in (*named, *bare) if None in p or not is_a_listing
        )
    if is_a_listing:
        yield from ({"split": separator} for separator in (",", "\n"))
    yield from ({"match": each} for each in _AN_ID if re.search(each, words_of(reply)))


def for_absence(error: str, varying: Sequence[str]) -> str | None:
    """The error's plain words that say that something is not there. None if it has none."""
    steady = re.sub("|".join([_VARYING.pattern, *map(re.escape, varying)]), "|", error)
    runs = re.findall(r"[A-Za-z][A-Za-z_ ]*[A-Za-z]", steady)
    return next((str(run) for run in runs if _ABSENT.search(run)), None)


def _by_siblings(data: Any, place: _Place, context: str) -> Iterator[Keys]:
    """A field beside the text may say whose record it is, or how old."""
    for end in (n + 1 for n, step in enumerate(place) if step is None and any(place[n:])):
        items, text = place[:end], _expression(place[end:])
        beside = [(p[end:], v) for p, v in _leaves(data) if p[:end] == items and p != place]
        beside = [(p, v) for p, v in beside if p and None not in p]
        owners = [f", context: {_expression(p)}" for p, value in beside if value == context]
        orders = [
            f", order: {_expression(p)}" for p, value in beside if re.search(r"\d", str(value))
        ]
        orders.sort(key=lambda each: not re.search("creat|time|filed", each))
        for owner in ["", *owners[:1]]:
            for order in ["", *dict.fromkeys(orders)]:
                yield {"pick": f"{_expression(items)}.{{text: {text}{owner}{order}}}"}


def _line_pattern(words: str, texts: Sequence[str]) -> str | None:
    """The words around each text, if they are the same on every line but for numbers and ids."""
    lines = (line.partition(text) for text in texts for line in words.splitlines() if text in line)
    around = {(_general(before), _general(after)) for before, _, after in lines}
    if len(around) != 1 or words.strip() in texts:
        return None
    before, after = around.pop()
    return f"(?m)^{before}(.+?){after}$"


def _general(words: str) -> str:
    return r"[\w:.+-]+".join(re.escape(each).replace("\\ ", " ") for each in _VARYING.split(words))


def _leaves(data: Any, place: _Place = ()) -> Iterator[tuple[_Place, Any]]:
    if len(place) > _DEEPEST:
        return
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _leaves(value, (*place, key))
    elif isinstance(data, list):
        for value in data:
            yield from _leaves(value, (*place, None))
    elif isinstance(data, str | int | float) and not isinstance(data, bool):
        yield place, data


def _expression(place: _Place) -> str:
    steps = ("[]" if step is None else f".{_identifier(step)}" for step in place)
    return "".join(steps).removeprefix(".") or "@"


def _identifier(key: str) -> str:
    return key if key.isidentifier() and key.isascii() else json.dumps(key)
