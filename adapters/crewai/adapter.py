"""A context is a scope. Every field is given and recall is shallow, so no LLM is called."""

from pathlib import Path
from typing import Any

import crewai.memory.encoding_flow  # noqa: F401 (each phase would import it again)
from crewai import Memory
from crewai.memory.storage.lancedb_storage import LanceDBStorage
from memsuite_embedder.minilm import embed_each


def categories(labels: dict[str, str]) -> list[str]:
    """`recall` filters on categories, not on metadata."""
    return [f"{key}={value}" for key, value in labels.items()]


def item(record: Any) -> dict[str, Any]:
    return {"text": record.content, "labels": record.model_dump(include={"metadata", "importance"})}


class Memories:
    def __init__(self, store: Path, private: Path) -> None:
        # Compaction would start at each open, in a thread that `close` does not wait for.
        storage = LanceDBStorage(store, compact_every=0)
        self.memory = Memory(
            storage=storage, embedder=embed_each, llm=object(), consolidation_threshold=1.0
        )

    def write(self, context: str, text: str) -> str:
        return self.remember(context, text, {"source": "user"})

    def read(self, context: str) -> list[dict[str, Any]]:
        newest_first = self.memory.list_records(f"/user/{context}", limit=10_000)
        return [item(record) for record in newest_first][::-1]

    def erase(self, context: str) -> None:
        self.memory.forget(f"/user/{context}")

    def remember(self, context: str, text: str, labels: dict[str, str]) -> str:
        scope = f"/user/{context}"
        return str(self.memory.remember(text, scope, categories(labels), labels, importance=0.5).id)

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[dict[str, Any]]:
        wanted = categories(where or {})
        if len(wanted) > 1:
            raise NotImplementedError("CrewAI matches any one category, not all of several")
        found = self.memory.recall(query, f"/user/{context}", wanted, limit, depth="shallow")
        return [item(match.record) for match in found]

    def update_record(self, context: str, id: str, text: str) -> None:
        self.memory.update(id, text)

    def delete_record(self, context: str, id: str) -> None:
        self.memory.forget(f"/user/{context}", record_ids=[id])

    def close(self) -> None:
        self.memory.close()
