"""A context is a user. Mem0 asks its model which facts a text holds, and stores those."""

from pathlib import Path
from typing import Any

# Each phase would import these again.
import mem0.embeddings.openai
import mem0.llms.openai
import mem0.vector_stores.qdrant  # noqa: F401
import openai.resources  # noqa: F401
from mem0 import Memory


def item(result: dict[str, Any]) -> dict[str, Any]:
    labels = {key: result.get(key) for key in ("attributed_to", "created_at", "updated_at")}
    return {"text": result["memory"], "labels": labels}


class Memories:
    def __init__(self, store: Path, private: Path) -> None:
        qdrant = {"config": {"path": str(store)}}
        config = {"vector_store": qdrant, "history_db_path": str(store / "history.db")}
        self.memory = Memory.from_config(config)

    def write(self, context: str, text: str) -> str | None:
        return self.remember(context, text, {})

    def read(self, context: str) -> list[dict[str, Any]]:
        in_id_order = self.memory.get_all(filters={"user_id": context}, top_k=10_000)["results"]
        return list(map(item, sorted(in_id_order, key=lambda result: result["created_at"])))

    def erase(self, context: str) -> None:
        self.memory.delete_all(user_id=context)

    def remember(self, context: str, text: str, labels: dict[str, str]) -> str | None:
        added = self.memory.add(text, user_id=context, metadata=labels)["results"]
        return added[0]["id"] if added else None  # it drops a fact that it already has

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[dict[str, Any]]:
        filters = {**(where or {}), "user_id": context}
        return list(map(item, self.memory.search(query, filters=filters, top_k=limit)["results"]))

    def get_record(self, context: str, id: str) -> str | None:
        return found["memory"] if (found := self.memory.get(id)) else None

    def update_record(self, context: str, id: str, text: str) -> None:
        self.memory.update(id, text)

    def delete_record(self, context: str, id: str) -> None:
        self.memory.delete(id)

    def close(self) -> None:
        self.memory.close()
        self.memory.vector_store.client.close()
