"""A context is a value of the label `user`, and each record is one document."""

from pathlib import Path
from typing import Any
from uuid import uuid4

# Each phase would import these again.
import chromadb.api.rust
import chromadb.telemetry.product.posthog
from memsuite_embedder.minilm import embed

SETTINGS = chromadb.Settings()  # the default ones, made once because that is slow


def item(document: str, metadata: dict[str, Any]) -> dict[str, Any]:
    return {"text": document, "labels": metadata}


class Documents:
    def __init__(self, store: Path, private: Path) -> None:
        self.client = chromadb.PersistentClient(store, SETTINGS)
        self.collection = self.client.get_or_create_collection("memories", embedding_function=None)

    def write(self, context: str, text: str) -> str:
        return self.remember(context, text, {"source": "user"})

    def read(self, context: str) -> list[dict[str, Any]]:
        found = self.collection.get(where={"user": context})
        return list(map(item, found["documents"], found["metadatas"]))

    def erase(self, context: str) -> None:
        self.collection.delete(where={"user": context})

    def remember(self, context: str, text: str, labels: dict[str, str]) -> str:
        id, metadata = str(uuid4()), {**labels, "user": context}
        self.collection.add(id, embed(text), metadatas=metadata, documents=text)
        return id

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[dict[str, Any]]:
        terms = [{"user": context}, *({key: value} for key, value in (where or {}).items())]
        condition = {"$and": terms} if where else terms[0]
        found = self.collection.query(embed(query), n_results=limit, where=condition)
        return list(map(item, found["documents"][0], found["metadatas"][0]))

    def get_record(self, context: str, id: str) -> str | None:
        return next(iter(self.collection.get(id, where={"user": context})["documents"]), None)

    def update_record(self, context: str, id: str, text: str) -> None:
        self.collection.update(id, embed(text), documents=text)

    def delete_record(self, context: str, id: str) -> None:
        self.collection.delete([id], where={"user": context})

    def close(self) -> None:
        self.client.close()
