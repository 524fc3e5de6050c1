"""A context is a session, and each record is one user message in it."""

from pathlib import Path
from typing import Any

from agents.extensions.memory import RedisSession
from redis.asyncio import Redis


class Sessions:
    def __init__(self, store: Path, private: Path) -> None:
        self.client = Redis.from_url((private / "url").read_text())

    def session(self, context: str) -> RedisSession:
        return RedisSession(context, redis_client=self.client)

    async def write(self, context: str, text: str) -> None:
        await self.session(context).add_items([{"role": "user", "content": text}])

    async def read(self, context: str) -> list[dict[str, Any]]:
        items = await self.session(context).get_items()
        return [{"text": item["content"], "labels": {"role": item["role"]}} for item in items]

    async def erase(self, context: str) -> None:
        await self.session(context).clear_session()

    async def close(self) -> None:
        await self.client.aclose()
