"""A context is a memory block, and each record is one checkpoint in its history."""

from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_OID, UUID, uuid5

from letta.errors import LettaInvalidArgumentError
from letta.schemas.block import Block
from letta.schemas.memory import Memory
from letta.services.block_manager import BlockManager
from letta_setup import default_actor


def block_id(context: str) -> str:
    return f"block-{UUID(int=uuid5(NAMESPACE_OID, context).int, version=4)}"


class Blocks:
    blocks = BlockManager()  # it holds no state, but making one imports much of Letta

    def __init__(self, store: Path, private: Path) -> None:
        """Letta finds its database through LETTA_PG_URI."""

    async def write(self, context: str, text: str) -> None:
        actor, block = await default_actor(), Block(id=block_id(context), label="human", value=text)
        await self.blocks.create_or_update_block_async(block, actor)
        await self.blocks.checkpoint_block_async(block.id, actor)

    async def read(self, context: str) -> list[dict[str, Any]]:
        """Letta serves history only by undo and redo. Each raises when it reaches its end."""
        actor = await default_actor()
        if not (block := await self.blocks.get_block_by_id_async(block_id(context), actor)):
            return []
        with suppress(LettaInvalidArgumentError):
            while True:
                block = await self.blocks.undo_checkpoint_block(block.id, actor)
        history = [block]
        with suppress(LettaInvalidArgumentError):
            while True:
                history.append(await self.blocks.redo_checkpoint_block(block.id, actor))
        return [{"text": each.value, "labels": {"label": each.label}} for each in history]

    async def read_prompt(self, context: str) -> list[str]:
        """The block as it stands, rendered for the system prompt."""
        block = await self.blocks.get_block_by_id_async(block_id(context), await default_actor())
        return [Memory(blocks=[block]).compile()] if block else []

    async def erase(self, context: str) -> None:
        await self.blocks.delete_block_async(block_id(context), await default_actor())
