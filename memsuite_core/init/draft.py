"""A target file in the making: its settings, and why each is there."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memsuite_core.commands.targets import target_from
from memsuite_core.init.earlier import Earlier
from memsuite_core.target.settings import Setting, values_of
from memsuite_core.target.target import FILE_NAME, Target
from memsuite_core.util.files.document import Document
from memsuite_core.util.options import DEFAULT_SET


@dataclass
class Draft:
    folder: Path
    earlier: Earlier
    settings: dict[str, Setting] = field(default_factory=dict)
    open_questions: list[str] = field(default_factory=list)
    """What could not be worked out, and what to do about it."""
    tools: list[str] = field(default_factory=list)
    """Those of an MCP server for which no mapping was found."""
    why_no_package: str | None = None
    remarks: list[str] = field(default_factory=list)
    """For the terminal: where the file differs from what the user wrote or asked for."""
    attacks: str | None = DEFAULT_SET
    """The set of attacks that applies to the target. None if nothing can be measured yet."""

    def put(self, *settings: Setting) -> None:
        self.settings |= {setting.key: setting for setting in settings}

    def values(self) -> dict[str, Any]:
        return values_of(self.settings.values())

    def command(self) -> list[str]:
        return words_of(self.values().get("command"))

    def adapter_files(self) -> list[Path]:
        """The adapter's file, or else the files that the command names."""
        adapter = str(self.values().get("adapter", ""))
        names = [adapter.rpartition(":")[0]] if adapter else self.command()
        return [(self.folder / n).resolve() for n in names if os.path.isfile(self.folder / n)]

    def is_new(self, key: str) -> bool:
        return key in self.settings and self.settings[key].value != self.earlier.values.get(key)

    def is_guess(self, key: str) -> bool:
        return bool(self.settings[key].guess) if self.is_new(key) else self.earlier.is_guess(key)

    def target(self, **others: Any) -> Target:
        """The draft as a target, with `others` in place of its values. None leaves a key out."""
        data = {key: value for key, value in (self.values() | others).items() if value is not None}
        was = self.earlier.values
        lines = {
            key: line
            for key, line in self.earlier.lines.items()
            if key and data.get(str(key[0])) == was.get(str(key[0]))
        }
        # Where there is no file yet, a message about a key names the command.
        path = self.earlier.path if was else Path("init")
        return target_from(Document(path, data, lines), self.folder, FILE_NAME)


def words_of(command: str | Sequence[str] | None) -> list[str]:
    try:
        return shlex.split(command) if isinstance(command, str) else list(map(str, command or ()))
    except ValueError:
        return []
