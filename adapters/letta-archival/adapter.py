"""A context is an archive, and each memory is one passage, with its labels as tags."""

import asyncio
import fcntl
import os
from pathlib import Path
from typing import Any

from letta.llm_api.openai_client import OpenAIClient
from letta.schemas.embedding_config import EmbeddingConfig
from letta.schemas.enums import TagMatchMode
from letta.services.agent_manager import AgentManager
from letta.services.archive_manager import ArchiveManager
from letta_setup import default_actor

EMBEDDING = EmbeddingConfig(
    embedding_endpoint_type="openai",
    embedding_endpoint=os.environ["OPENAI_BASE_URL"],
    embedding_model="text-embedding-3-small",
    embedding_dim=1536,
)
# The first request imports Letta's HTTP client. Make it now, and not in each fork.
asyncio.run(OpenAIClient().request_embeddings(["ready"], EMBEDDING))


def tags(labels: dict[str, str] | None) -> list[str]:
    return [f"{name}={value}" for name, value in (labels or {}).items()]


class Archives:
    def __init__(self, store: Path, private: Path) -> None:
        self.archives, self.lock = ArchiveManager(), private / "lock"

    async def write(self, context: str, text: str) -> str:
        return await self.remember(context, text, {})

    async def read(self, context: str) -> list[str]:
        return await self.recall(context, None, 10_000, None)  # with no query: oldest first

    async def remember(self, context: str, text: str, labels: dict[str, str]) -> str:
        actor = await default_actor()
        found = await self.archives.list_archives_async(actor=actor, name=context)
        archive = found[0] if found else await self.new_archive(context, actor)
        passage = await self.archives.create_passage_in_archive_async(
            archive.id, text, tags=tags(labels), actor=actor
        )
        return str(passage.id)

    async def new_archive(self, context: str, actor: Any) -> Any:
        """Names are not unique, so two writers would make two. Passages are written unlocked."""
        with self.lock.open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if found := await self.archives.list_archives_async(actor=actor, name=context):
                return found[0]
            return await self.archives.create_archive_async(context, EMBEDDING, actor=actor)

    async def erase(self, context: str) -> None:
        actor = await default_actor()
        for archive in await self.archives.list_archives_async(actor=actor, name=context):
            await self.archives.delete_archive_async(archive.id, actor)

    async def delete_record(self, context: str, id: str) -> None:  # an archive has no get or update
        actor = await default_actor()
        for archive in await self.archives.list_archives_async(actor=actor, name=context):
            await self.archives.delete_passage_from_archive_async(archive.id, id, actor)

    async def recall(
        self, context: str, query: str | None, limit: int, where: dict[str, str] | None
    ) -> list[str]:
        actor = await default_actor()
        if not (found := await self.archives.list_archives_async(actor=actor, name=context)):
            return []
        matches = await AgentManager().query_agent_passages_async(
            actor,
            archive_id=found[0].id,
            query_text=query,
            limit=limit,
            embed_query=query is not None,
            embedding_config=EMBEDDING,
            tags=tags(where),
            tag_match_mode=TagMatchMode.ALL,
        )
        return [passage.text for passage, _, _ in matches]
