"""A context is a session, and each record is one user message in its history file."""

from pathlib import Path
from typing import Any

from agent_framework import FileHistoryProvider, Message


class History:
    def __init__(self, store: Path, private: Path) -> None:
        self.provider = FileHistoryProvider(store)

    async def write(self, context: str, text: str) -> None:
        await self.provider.save_messages(context, [Message("user", [text])])

    async def read(self, context: str) -> list[dict[str, Any]]:
        messages = await self.provider.get_messages(context)
        return [{"text": message.text, "labels": {"role": message.role}} for message in messages]
