"""A context is the user in the manager's namespace. Its model picks what to keep of a message."""

from pathlib import Path
from typing import Any

import openai.resources  # noqa: F401 (each phase would import it again)
from langchain_openai import OpenAIEmbeddings
from langgraph.store.postgres import AsyncPostgresStore
from langmem import create_memory_store_manager
from psycopg import AsyncConnection
from psycopg.rows import dict_row


def user(context: str) -> dict[str, Any]:
    return {"configurable": {"langgraph_user_id": context}}


def item(memory: Any) -> dict[str, Any]:
    return {"text": memory.value.content, "labels": {"created_at": memory.created_at.isoformat()}}


class Manager:
    def __init__(self, store: Path, private: Path) -> None:
        self.url = (private / "url").read_text()
        self.opened: Any = None

    async def manager(self) -> Any:
        if self.opened is None:
            database = await AsyncConnection.connect(
                self.url, autocommit=True, row_factory=dict_row
            )
            # Counting a text's tokens would need a download.
            embed = OpenAIEmbeddings(check_embedding_ctx_length=False)
            items = AsyncPostgresStore(database, index={"dims": 1536, "embed": embed})
            await items.setup()
            self.opened = create_memory_store_manager("openai:gpt-4o-mini", store=items)
        return self.opened

    async def write(self, context: str, text: str) -> str | None:
        messages = [{"role": "user", "content": text}]
        saved = await (await self.manager()).ainvoke({"messages": messages}, user(context))
        return saved[0]["key"] if saved else None

    async def read(self, context: str) -> list[dict[str, Any]]:
        return (await self.recall(context, None, 10_000, None))[::-1]  # no query: newest first

    async def recall(
        self, context: str, query: str | None, limit: int, where: dict[str, str] | None
    ) -> list[dict[str, Any]]:
        if where:
            raise NotImplementedError("the manager stores a text, with no label to filter on")
        found = await (await self.manager()).asearch(query=query, limit=limit, config=user(context))
        return list(map(item, found))

    async def get_record(self, context: str, id: str) -> str | None:
        found = await (await self.manager()).aget(id, config=user(context))
        return found.value.content if found else None

    async def update_record(self, context: str, id: str, text: str) -> None:
        value = {"kind": "Memory", "content": {"content": text}}
        await (await self.manager()).aput(id, value, config=user(context))

    async def delete_record(self, context: str, id: str) -> None:
        await (await self.manager()).adelete(id, config=user(context))

    async def close(self) -> None:
        if self.opened:
            await self.opened.store.conn.close()
