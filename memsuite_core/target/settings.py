"""Keys of a target file that memsuite works out, each with the grounds for it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from memsuite_core.util.files.yaml_text import scalar


@dataclass(frozen=True)
class Setting:
    key: str
    value: Any
    guess: str | None = None
    """The grounds for it. None for what the user gave."""
    parts: Sequence["Setting"] = ()
    """For a section that is written with a line for each key."""


def section(key: str, parts: Sequence[Setting]) -> Setting:
    return Setting(key, values_of(parts), parts=parts)


def values_of(settings: Iterable[Setting]) -> dict[str, Any]:
    return {setting.key: setting.value for setting in settings}


def as_list(value: Any) -> list[Any]:
    """In a target file, one value may stand for a list of one."""
    return [] if value is None else list(value) if isinstance(value, list) else [value]


def flow(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{scalar(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(flow, value))}]"
    return scalar(value) if isinstance(value, str) else json.dumps(value)
