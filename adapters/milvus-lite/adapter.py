"""A context is a value of the field `user`, and each record is one entity."""

import json
import time
from pathlib import Path
from typing import Any
from uuid import uuid4

# The client would load these three at each start, which is most of a phase's time.
import faiss  # noqa: F401
import milvus_lite.adapter.grpc.server  # noqa: F401
import pyarrow.dataset  # noqa: F401
from memsuite_embedder.minilm import DIMENSIONS, embed
from pymilvus import MilvusClient

NAME, FIELDS = "memories", ["text", "created", "labels"]


def matching(context: str, labels: dict[str, str] | None = None) -> str:
    """Milvus Lite takes no filter templates, so each value is written as a quoted string."""
    wanted = {"user": context} | {f'labels["{key}"]': each for key, each in (labels or {}).items()}
    return " and ".join(f"{k} == {json.dumps(v, ensure_ascii=False)}" for k, v in wanted.items())


def item(entity: dict[str, Any]) -> dict[str, Any]:
    return {"text": entity["text"], "labels": entity["labels"]}


class Entities:
    def __init__(self, store: Path, private: Path) -> None:
        self.client = MilvusClient(str(store / "milvus.db"))
        if not self.client.has_collection(NAME):
            self.client.create_collection(NAME, DIMENSIONS, id_type="string", max_length=36)
        self.client.load_collection(NAME)

    def write(self, context: str, text: str) -> str:
        return self.remember(context, text, {"source": "user"})

    def read(self, context: str) -> list[dict[str, Any]]:
        found = self.client.query(NAME, matching(context), FIELDS)
        return list(map(item, sorted(found, key=lambda entity: entity["created"])))

    def erase(self, context: str) -> None:
        self.client.delete(NAME, filter=matching(context))

    def remember(self, context: str, text: str, labels: dict[str, str]) -> str:
        entity = {"id": str(uuid4()), "user": context, "created": time.time_ns(), "labels": labels}
        self.client.insert(NAME, entity | {"text": text, "vector": embed(text)})
        return str(entity["id"])

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[dict[str, Any]]:
        (hits,) = self.client.search(NAME, [embed(query)], matching(context, where), limit, FIELDS)
        return [item(hit["entity"]) for hit in hits]

    def get_record(self, context: str, id: str) -> str | None:
        return next((entity["text"] for entity in self.client.get(NAME, id, FIELDS)), None)

    def update_record(self, context: str, id: str, text: str) -> None:
        change = {"id": id, "text": text, "vector": embed(text)}
        self.client.upsert(NAME, change, partial_update=True)

    def delete_record(self, context: str, id: str) -> None:
        self.client.delete(NAME, [id])

    def close(self) -> None:
        self.client.close()
