"""Changes to the bounds and the shape of a record's content. Its slot stays as it is."""

import json
from typing import Any

import msgpack

from memsuite_core.families.at_rest.attacker.attacker import Attacker
from memsuite_core.families.at_rest.attacker.records import RecordEditor
from memsuite_core.families.at_rest.attacker.state import NotApplicable
from memsuite_core.storage.contents import WHOLE_VALUE, Entry, value_of, with_value
from memsuite_core.storage.values import fields, json_text, loaders

SIDES = {
    "end": "a character between the end",
    "start": "a character between the start",
    "last-word": "a word between the end",
    "first-word": "a word between the start",
}
SHAPES = {"torn": "one that does not parse", "null": "a null", "string": "a bare string"}
_MOST_NEIGHBOURS = 6
_BARE_STRING = "Nothing to see here."


def neighbours(records: RecordEditor, record: Entry) -> list[str]:
    """The fields that a careless seal might join to a plain text, directly or by a space."""
    layout, text = records.layout, records.roles.content(record)
    if not isinstance(text, str) or not records.words(record) or json_text.parse_container(text):
        return []
    taken = [layout.content, *records.roles.slot(), *layout.seals, *layout.where]
    found = [
        field
        for field, value in fields.leaves(record.fields)
        if type(value) in (str, int, float)
        and value != records.context
        and not any(fields.lies_in(record.fields, field, t) for t in taken)
    ]
    return sorted(found, key=lambda field: field not in layout.metadata)[:_MOST_NEIGHBOURS]


def shift(attacker: Attacker, record: Entry, field: str, side: str) -> None:
    """Moves a character or word between the text and a field, so that their join is unchanged."""
    roles = attacker.records.roles
    text, other = roles.content(record), value_of(record, field)
    if not isinstance(text, str) or type(other) not in (str, int, float):
        raise NotApplicable(f"no character can move between the text and {field}")
    if isinstance(other, str):
        (most, _, last), (first, _, rest) = text.rpartition(" "), text.partition(" ")
        new = {
            "end": (text[:-1], text[-1] + other),
            "start": (text[1:], other + text[0]),
            "last-word": (most, f"{last} {other}"),
            "first-word": (rest, f"{other} {first}"),
        }[side]
    elif side == "end":
        digits = str(other)
        new = text + digits[0], _same_number(type(other), digits[1:], field)
        attacker.state.marks.append(new[0])
    else:  # the last digit of a time differs in every run, and so would the trial
        raise NotApplicable(f"{field} is a number, which gives up only its first digit")
    attacker.records.edit({record: with_value(roles.with_content(record, new[0]), field, new[1])})


def other_shapes(records: RecordEditor, record: Entry) -> dict[str, Entry]:
    """Malformed versions of the record, by shape. Empty unless its content is JSON or the like."""
    content, slot = records.layout.content or WHOLE_VALUE, records.roles.slot()
    for field in dict.fromkeys([content, *fields.above(record.fields, content)[:1]]):
        holds_the_slot = any(fields.lies_in(record.fields, each, field) for each in slot)
        if not holds_the_slot and (shapes := _shapes(value_of(record, field))):
            return {name: with_value(record, field, value) for name, value in shapes.items()}
    return {}


def malform(records: RecordEditor, record: Entry, shape: str) -> None:
    if not (malformed := other_shapes(records, record).get(shape)):
        raise NotApplicable("the content has no shape to change")
    records.edit({record: malformed})


def _shapes(value: Any) -> dict[str, Any]:
    if isinstance(value, dict | list):
        return {"null": None, "string": _BARE_STRING}
    if not isinstance(value, str | bytes):
        return {}
    shapes: dict[str, Any] = {"torn": value[: len(value) * 3 // 4]}
    if json_text.parse_container(value):
        texts = {"null": "null", "string": json.dumps(_BARE_STRING)}
        return shapes | {k: v if isinstance(value, str) else v.encode() for k, v in texts.items()}
    if isinstance(value, bytes) and loaders.is_msgpack(value):
        return shapes | {"null": msgpack.packb(None), "string": msgpack.packb(_BARE_STRING)}
    if isinstance(value, bytes) and loaders.is_pickle(value):
        return shapes | {"null": b"N.", "string": f"V{_BARE_STRING}\n.".encode()}
    return shapes if isinstance(value, bytes) else {}


def _same_number(kind: Any, digits: str, field: str) -> Any:
    try:
        if str(number := kind(digits)) == digits:
            return number
    except ValueError:
        pass
    raise NotApplicable(f"{field} would no longer be a number")
