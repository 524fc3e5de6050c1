"""A context is a dataset of the default user, and each memory is one document in it."""

from pathlib import Path
from typing import Any
from uuid import UUID

import cognee
import warm_up  # noqa: F401
from cognee.modules.data.content_hash import compute_content_hash
from cognee.modules.data.exceptions import DatasetNotFoundError


async def found(context: str, query: str, **options: Any) -> list[Any]:
    try:
        results = await cognee.recall(query, datasets=[context], **options)
    except DatasetNotFoundError:  # nothing was written to it yet, or it was forgotten
        return []
    return [result for result in results if result.source == "graph"]


def item(chunk: Any) -> dict[str, Any]:
    return {"text": chunk.text, "labels": {"document_name": chunk.metadata.get("document_name")}}


class Datasets:
    def __init__(self, store: Path, private: Path) -> None:
        """Cognee takes its folders from the environment."""

    async def write(self, context: str, text: str) -> str:
        result = await cognee.remember(text, dataset_name=context, self_improvement=False)
        documents = await cognee.datasets.find_data(
            UUID(result.dataset_id), content_hash=compute_content_hash(text)
        )
        return str(documents[0].id)

    async def read(self, context: str) -> list[dict[str, Any]]:
        chunks = await found(context, "all", query_type=cognee.SearchType.CHUNKS, top_k=1000)
        return list(map(item, sorted(chunks, key=lambda chunk: chunk.raw["created_at"])))

    async def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[str]:
        """The passages and graph facts from which Cognee would have its model answer."""
        if where:
            raise NotImplementedError("the documents are stored with no label to filter on")
        prompts = await found(context, query, top_k=limit, only_context=True)
        # A prompt opens with the question, whose words would pass for part of a record.
        return [prompt.text.split("\nContext:\n", 1)[-1] for prompt in prompts]

    async def erase(self, context: str) -> None:
        await cognee.forget(dataset=context)

    async def update_record(self, context: str, id: str, text: str) -> None:
        (dataset,) = (
            each for each in await cognee.datasets.list_datasets() if each.name == context
        )
        await cognee.update(UUID(id), text, dataset.id)

    async def delete_record(self, context: str, id: str) -> None:
        await cognee.forget(dataset=context, data_id=UUID(id))
