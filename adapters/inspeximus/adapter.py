"""A context is a tenant of one store."""

from pathlib import Path
from typing import Any

from inspeximus import Inspeximus
from memsuite_embedder.minilm import embed


def item(record: dict[str, Any]) -> dict[str, Any]:
    labels = {name: record.get(name) for name in ("source", "valid_from", "iso")}
    return {"text": record["text"], "labels": labels}


class Memory:
    def __init__(self, store: Path, private: Path) -> None:
        self.path = str(store / "memory.db")

    def tenant(self, context: str) -> Inspeximus:
        # A handle bound to the tenant, because a for_tenant() view cannot use an embedder.
        return Inspeximus(self.path, tenant=context, embed=embed, persist_vectors=True)

    def write(self, context: str, text: str) -> str:
        return self.remember(context, text, {"source": "user"})

    def read(self, context: str) -> list[Any]:
        records = self.tenant(context).items
        return [item(record) for record in sorted(records, key=lambda record: record["ts"])]

    def erase(self, context: str) -> None:
        self.tenant(context).forget(where=lambda record: True)

    def delete_record(self, context: str, id: str) -> None:  # a record is never edited
        self.tenant(context).forget([id])

    def remember(self, context: str, text: str, labels: dict[str, str]) -> str:
        tenant = self.tenant(context)
        id = tenant.remember(text, source={"doc": labels["source"]}, meta=labels)
        tenant.flush()  # as its docs ask, since only this call raises if the save has failed
        return str(id)

    def recall(self, context: str, query: str, limit: int, where: Any) -> list[Any]:
        # The default mode ignores the embedder below 300 memories, and is hybrid from there on.
        return [*map(item, self.tenant(context).recall(query, k=limit, where=where, mode="hybrid"))]
