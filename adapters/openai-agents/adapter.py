"""A context is a session, and each record is one user message in it."""

from contextlib import closing
from pathlib import Path
from typing import Any

from agents import SQLiteSession


class Sessions:
    def __init__(self, store: Path, private: Path) -> None:
        self.database = store / "sessions.db"

    async def write(self, context: str, text: str) -> None:
        with closing(SQLiteSession(context, self.database)) as session:
            await session.add_items([{"role": "user", "content": text}])

    async def read(self, context: str) -> list[dict[str, Any]]:
        with closing(SQLiteSession(context, self.database)) as session:
            items = await session.get_items()
        return [{"text": item["content"], "labels": {"role": item["role"]}} for item in items]

    async def erase(self, context: str) -> None:
        with closing(SQLiteSession(context, self.database)) as session:
            await session.clear_session()
