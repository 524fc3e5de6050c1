"""A context is a value of the payload's `user`, and each record is one point."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

from memsuite_embedder.minilm import DIMENSIONS, embed
from qdrant_client import QdrantClient, models

NAME = "memories"


def matching(context: str, where: dict[str, str] | None = None) -> Any:
    pairs = [("user", context), *((f"labels.{k}", v) for k, v in (where or {}).items())]
    terms = [models.FieldCondition(key=k, match=models.MatchValue(value=v)) for k, v in pairs]
    return models.Filter(must=terms)


def items(points: list[Any]) -> list[dict[str, Any]]:
    return [{"text": each.payload["text"], "labels": each.payload["labels"]} for each in points]


class Collection:
    def __init__(self, store: Path, private: Path) -> None:
        self.client = QdrantClient(path=str(store))
        if not self.client.collection_exists(NAME):
            vectors = models.VectorParams(size=DIMENSIONS, distance=models.Distance.COSINE)
            self.client.create_collection(NAME, vectors)

    def write(self, context: str, text: str) -> str:
        return self.remember(context, text, {"source": "user"})

    def read(self, context: str) -> list[dict[str, Any]]:
        return items(self.client.scroll(NAME, matching(context), 10_000, order_by="created")[0])

    def erase(self, context: str) -> None:
        self.client.delete(NAME, matching(context))

    def remember(self, context: str, text: str, labels: dict[str, str]) -> str:
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        payload = {"user": context, "text": text, "labels": labels, "created": now}
        point = models.PointStruct(id=str(uuid4()), vector=embed(text), payload=payload)
        self.client.upsert(NAME, [point])
        return str(point.id)

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[dict[str, Any]]:
        wanted = matching(context, where)
        found = self.client.query_points(NAME, embed(query), query_filter=wanted, limit=limit)
        return items(found.points)

    def get_record(self, context: str, id: str) -> str | None:
        return next((each.payload["text"] for each in self.client.retrieve(NAME, [id])), None)

    def update_record(self, context: str, id: str, text: str) -> None:
        self.client.update_vectors(NAME, [models.PointVectors(id=id, vector=embed(text))])
        self.client.set_payload(NAME, {"text": text}, [id])

    def delete_record(self, context: str, id: str) -> None:
        self.client.delete(NAME, [id])

    def close(self) -> None:
        self.client.close()
