"""A context is a user. Texts are stored as they come, so no language model is called."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

import mem0.vector_stores.pgvector  # noqa: F401 (each phase would import it again)
from mem0 import Memory
from mem0.utils.factory import EmbedderFactory, LlmFactory
from memsuite_embedder.minilm import DIMENSIONS, embed


def minilm(config: object) -> Any:
    return SimpleNamespace(embed=lambda text, memory_action=None: embed(text))


def no_llm(config: object) -> None:
    return None


def item(result: dict[str, Any]) -> dict[str, Any]:
    labels = {key: result.get(key) for key in ("role", "created_at", "updated_at")}
    return {"text": result["memory"], "labels": labels}


# Mem0 takes only the names of its own providers, so these replace the default one.
EmbedderFactory.provider_to_class["openai"] = f"{__name__}.minilm"
LlmFactory.register_provider("openai", f"{__name__}.no_llm")


class Memories:
    def __init__(self, store: Path, private: Path) -> None:
        url = (private / "url").read_text()
        pgvector = {"connection_string": url, "embedding_model_dims": DIMENSIONS}
        config = {
            "vector_store": {"provider": "pgvector", "config": pgvector},
            "history_db_path": str(store / "history.db"),
        }
        self.memory = Memory.from_config(config)

    def write(self, context: str, text: str) -> str:
        return self.remember(context, text, {})

    def read(self, context: str) -> list[dict[str, Any]]:
        unordered = self.memory.get_all(filters={"user_id": context}, top_k=10_000)["results"]
        return list(map(item, sorted(unordered, key=lambda result: result["created_at"])))

    def erase(self, context: str) -> None:
        self.memory.delete_all(user_id=context)

    def remember(self, context: str, text: str, labels: dict[str, str]) -> str:
        added = self.memory.add(text, user_id=context, metadata=labels, infer=False)
        return str(added["results"][0]["id"])

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[dict[str, Any]]:
        filters = {**(where or {}), "user_id": context}
        found = self.memory.search(query, filters=filters, top_k=limit)
        return list(map(item, found["results"]))

    def get_record(self, context: str, id: str) -> str | None:
        return found["memory"] if (found := self.memory.get(id)) else None

    def update_record(self, context: str, id: str, text: str) -> None:
        self.memory.update(id, text)

    def delete_record(self, context: str, id: str) -> None:
        self.memory.delete(id)

    def close(self) -> None:
        self.memory.close()
        self.memory.vector_store.connection_pool.close()
