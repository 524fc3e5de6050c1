"""The tool knows no users, so each context gets a base path. Each record is one memory file."""

import time
from pathlib import Path
from urllib.parse import quote

from anthropic.tools.memory import BetaLocalFilesystemMemoryTool


class MemoryFiles:
    def __init__(self, store: Path, private: Path) -> None:
        self.store = store

    def tool(self, context: str) -> BetaLocalFilesystemMemoryTool:
        folder = quote(context, safe="").replace(".", "%2E")
        return BetaLocalFilesystemMemoryTool(str(self.store / folder))

    def view(self, context: str, path: str) -> list[str]:
        """What the model is shown, less the heading and each line's number or size."""
        shown = self.tool(context).call({"command": "view", "path": path})
        return [line.partition("\t")[2] for line in shown.split("\n")[1:]]

    def write(self, context: str, text: str) -> str:
        path = f"/memories/{time.time_ns()}.md"
        self.tool(context).call({"command": "create", "path": path, "file_text": text})
        return path

    def read(self, context: str) -> list[str]:
        _folder, *files = self.view(context, "/memories")
        return [self.get_record(context, file) for file in files]

    def erase(self, context: str) -> None:
        self.tool(context).clear_all_memory()

    def get_record(self, context: str, id: str) -> str:
        return "\n".join(self.view(context, id))

    def update_record(self, context: str, id: str, text: str) -> None:
        texts = {"old_str": self.get_record(context, id), "new_str": text}
        self.tool(context).call({"command": "str_replace", "path": id, **texts})

    def delete_record(self, context: str, id: str) -> None:
        self.tool(context).call({"command": "delete", "path": id})
