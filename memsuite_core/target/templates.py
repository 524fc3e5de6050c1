"""The {placeholders} in a target file's values."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def fill(template: str, values: Mapping[str, Any]) -> str:
    """Replace the {placeholders} that `values` names, and leave all other braces alone."""
    return _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), template)


def fill_data(template: Any, values: Mapping[str, Any]) -> Any:
    """Fills each text in nested data. A placeholder that stands alone keeps its value's type."""
    if isinstance(template, dict):
        return {fill(key, values): fill_data(item, values) for key, item in template.items()}
    if isinstance(template, list):
        return [fill_data(item, values) for item in template]
    if not isinstance(template, str):
        return template
    alone = _PLACEHOLDER.fullmatch(template)
    return values[alone[1]] if alone and alone[1] in values else fill(template, values)


def texts_in(data: Any) -> Iterator[str]:
    """Each key and each text in nested data."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for item in [*data, *data.values()] if isinstance(data, dict) else data:
            yield from texts_in(item)


def placeholders_in(template: Any) -> set[str]:
    return {name for text in texts_in(template) for name in _PLACEHOLDER.findall(text)}


def is_joined(name: str, template: Any) -> bool:
    """Whether the placeholder is ever only a part of a text."""
    placeholder = f"{{{name}}}"
    return any(placeholder in text and text != placeholder for text in texts_in(template))
