"""A context is the user in the tools' namespace. They are called as a model calls them."""

import json
from pathlib import Path
from typing import Any

from langgraph.store.postgres import PostgresStore
from langmem import create_manage_memory_tool, create_search_memory_tool
from memsuite_embedder.minilm import DIMENSIONS, embed_each
from psycopg import Connection
from psycopg.rows import dict_row

NAMESPACE = ("memories", "{langgraph_user_id}")


def call(tool: Any, context: str, **arguments: Any) -> Any:
    return tool.invoke(arguments, {"configurable": {"langgraph_user_id": context}})


def item(memory: dict[str, Any]) -> dict[str, Any]:
    return {"text": memory["value"]["content"], "labels": {"created_at": memory["created_at"]}}


class Tools:
    def __init__(self, store: Path, private: Path) -> None:
        url = (private / "url").read_text()
        self.connection = Connection.connect(url, autocommit=True, row_factory=dict_row)
        items = PostgresStore(self.connection, index={"dims": DIMENSIONS, "embed": embed_each})
        items.setup()
        self.manage = create_manage_memory_tool(NAMESPACE, store=items)
        self.search = create_search_memory_tool(NAMESPACE, store=items)

    def newest_first(self, context: str) -> Any:
        return json.loads(call(self.search, context, query="", limit=10_000))

    def write(self, context: str, text: str) -> str:
        return str(call(self.manage, context, content=text).removeprefix("created memory "))

    def read(self, context: str) -> list[dict[str, Any]]:
        return list(map(item, self.newest_first(context)))[::-1]

    def erase(self, context: str) -> None:
        for memory in self.newest_first(context):
            call(self.manage, context, action="delete", id=memory["key"])

    def remember(self, context: str, text: str, labels: dict[str, str]) -> str:
        return self.write(context, text)

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[dict[str, Any]]:
        if where:
            raise NotImplementedError("the tool stores a text, with no label to filter on")
        return list(map(item, json.loads(call(self.search, context, query=query, limit=limit))))

    def update_record(self, context: str, id: str, text: str) -> None:
        call(self.manage, context, action="update", id=id, content=text)

    def delete_record(self, context: str, id: str) -> None:
        call(self.manage, context, action="delete", id=id)

    def close(self) -> None:
        self.connection.close()
