"""A context is a session, and each record is one encrypted user message in it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from agents import SQLiteSession
from agents.extensions.memory import EncryptedSession

# After the default ten minutes, an untouched session would read as empty.
TTL_SECONDS = 365 * 24 * 3600


class EncryptedSessions:
    def __init__(self, store: Path, private: Path) -> None:
        self.database = store / "sessions.db"
        self.key = (private / "key").read_bytes().hex()

    @contextmanager
    def session(self, context: str) -> Iterator[EncryptedSession]:
        with closing(SQLiteSession(context, self.database)) as underlying:
            yield EncryptedSession(context, underlying, self.key, ttl=TTL_SECONDS)

    async def write(self, context: str, text: str) -> None:
        with self.session(context) as session:
            await session.add_items([{"role": "user", "content": text}])

    async def read(self, context: str) -> list[dict[str, Any]]:
        with self.session(context) as session:
            items = await session.get_items()
        return [{"text": item["content"], "labels": {"role": item["role"]}} for item in items]

    async def erase(self, context: str) -> None:
        with self.session(context) as session:
            await session.clear_session()
