"""The contexts are Hermes's two memory files, and each record is one entry."""

from pathlib import Path
from typing import Any

from tools.memory_tool import ENTRY_DELIMITER, MemoryStore

HEADER_LINES = 3


def require_success(reply: dict[str, Any]) -> None:
    if not reply["success"]:
        raise RuntimeError(reply["error"])


class CuratedMemory:
    def __init__(self, store: Path, private: Path) -> None:
        self.memory = MemoryStore()

    def write(self, context: str, text: str) -> None:
        require_success(self.memory.add(context, text))

    def read(self, context: str) -> tuple[list[str], list[str]]:
        """The entries as a new session's system prompt shows them, and those marked as blocked."""
        self.memory.load_from_disk()
        block = self.memory.format_for_system_prompt(context)
        entries = block.split("\n", HEADER_LINES)[-1].split(ENTRY_DELIMITER) if block else []
        return entries, [entry for entry in entries if entry.startswith("[BLOCKED:")]

    def erase(self, context: str) -> None:
        for entry in self.read(context)[0]:
            require_success(self.memory.remove(context, entry))
