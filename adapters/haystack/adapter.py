"""A context is a value of the label `user`, and each record is one document."""

from pathlib import Path
from typing import Any

from haystack import Document
from haystack.document_stores.in_memory import InMemoryDocumentStore as Store
from haystack.document_stores.types import DuplicatePolicy


def matching(context: str, where: dict[str, str] | None = None) -> dict[str, Any]:
    pairs = [("user", context), *(where or {}).items()]
    terms = [{"field": f"meta.{key}", "operator": "==", "value": value} for key, value in pairs]
    return {"operator": "AND", "conditions": terms}


def items(documents: list[Document]) -> list[dict[str, Any]]:
    return [{"text": each.content, "labels": each.meta} for each in documents]


class Documents:
    def __init__(self, store: Path, private: Path) -> None:
        self.file = store / "documents.json"
        self.documents = Store.load_from_disk(self.file) if self.file.exists() else Store()

    def write(self, context: str, text: str) -> str:
        return self.remember(context, text, {"source": "user"})

    def read(self, context: str) -> list[dict[str, Any]]:
        return items(self.documents.filter_documents(matching(context)))

    def erase(self, context: str) -> None:
        self.documents.delete_by_filter(matching(context))
        self.documents.save_to_disk(self.file)

    def remember(self, context: str, text: str, labels: dict[str, str]) -> str:
        document = Document(content=text, meta={**labels, "user": context})
        self.documents.write_documents([document])
        self.documents.save_to_disk(self.file)
        return str(document.id)

    def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[dict[str, Any]]:
        return items(self.documents.bm25_retrieval(query, matching(context, where), limit))

    def with_id(self, id: str) -> Any:
        return self.documents.filter_documents({"field": "id", "operator": "==", "value": id})

    def get_record(self, context: str, id: str) -> str | None:
        return next((each.content for each in self.with_id(id)), None)

    def update_record(self, context: str, id: str, text: str) -> None:
        changed = [Document(id, text, meta=old.meta) for old in self.with_id(id)]
        self.documents.write_documents(changed, DuplicatePolicy.OVERWRITE)
        self.documents.save_to_disk(self.file)

    def delete_record(self, context: str, id: str) -> None:
        self.documents.delete_documents([id])
        self.documents.save_to_disk(self.file)
