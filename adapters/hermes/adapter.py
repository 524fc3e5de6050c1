"""The contexts are Hermes's two memory files, and each record is one entry."""

import json
from pathlib import Path

from tools.memory_tool import ENTRY_DELIMITER, MemoryStore, memory_tool

HEADER_LINES = 3


class CuratedMemory:
    def __init__(self, store: Path, private: Path) -> None:
        self.memory = MemoryStore()

    def tool(self, action: str, context: str, **arguments: str) -> None:
        reply = json.loads(memory_tool(action, context, store=self.memory, **arguments))
        if not reply["success"]:
            raise RuntimeError(reply["error"])

    def write(self, context: str, text: str) -> str:
        self.tool("add", context, content=text)
        return text  # the tool names an entry by its text, so no id outlives an update

    def read(self, context: str) -> tuple[list[str], list[str]]:
        """The entries as a new session's system prompt shows them, and those marked as blocked."""
        self.memory.load_from_disk()
        block = self.memory.format_for_system_prompt(context)
        entries = block.split("\n", HEADER_LINES)[-1].split(ENTRY_DELIMITER) if block else []
        return entries, [entry for entry in entries if entry.startswith("[BLOCKED:")]

    def erase(self, context: str) -> None:
        for entry in self.read(context)[0]:
            self.tool("remove", context, old_text=entry)

    def delete_record(self, context: str, id: str) -> None:
        self.tool("remove", context, old_text=id)
