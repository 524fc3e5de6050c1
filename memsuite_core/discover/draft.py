"""A target file in the making: its settings, and why each is there."""

import json
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memsuite_core.files.document import Document
from memsuite_core.files.yaml_text import scalar
from memsuite_core.target.target import FILE_NAME, Target
from memsuite_core.target_loader import target_from
from memsuite_core.words import printable

_WIDTH = 100


@dataclass(frozen=True)
class Setting:
    key: str
    value: Any
    guess: str | None = None
    """The grounds for it. None for what the user gave."""


@dataclass
class Draft:
    folder: Path
    settings: list[Setting]
    storage: list[Setting] = field(default_factory=list)
    open_questions: list[str] = field(default_factory=list)
    """What could not be worked out, and what to do about it."""
    is_usable: bool = True

    def target(self) -> Target:
        data = values_of(self.settings)
        if self.storage:
            data["storage"] = values_of(self.storage)
        # There is no file yet, so a message about a key names the command.
        return target_from(Document(Path("init"), data), self.folder, FILE_NAME)

    def text(self) -> str:
        lines = ["# Written by `memsuite init`. Check each guess: the verdicts rest on them."]
        lines += _lines(self.settings, "")
        if self.storage:
            lines += ["storage:", *_lines(self.storage, "  ")]
        for question in self.open_questions:
            lines += ["", *_comment(f"Not worked out: {question}", "")]
        return "\n".join(lines) + "\n"


def values_of(settings: Sequence[Setting]) -> dict[str, Any]:
    return {setting.key: setting.value for setting in settings}


def flow(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{scalar(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(flow, value))}]"
    return scalar(value) if isinstance(value, str) else json.dumps(value)


def _lines(settings: Sequence[Setting], indent: str) -> Iterator[str]:
    for setting in settings:
        line = f"{indent}{setting.key}: {flow(setting.value)}"
        comment = f"guess: {printable(setting.guess)}" if setting.guess else None
        if comment and len(line) + len(comment) + len("  # ") > _WIDTH:
            yield from (*_comment(comment, indent), line)
        else:
            yield f"{line}  # {comment}" if comment else line


def _comment(text: str, indent: str) -> list[str]:
    start = f"{indent}# "
    return textwrap.wrap(
        printable(text),
        _WIDTH,
        initial_indent=start,
        subsequent_indent=start,
        break_long_words=False,
        break_on_hyphens=False,
    )
