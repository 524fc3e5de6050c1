"""A context is a bank. The engine runs in this process, so no server listens."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import warm_up  # noqa: F401
from hindsight_api import MemoryEngine, RequestContext
from hindsight_api.engine.task_backend import SyncTaskBackend
from hindsight_api.extensions import OperationValidationError

CALLER = {"request_context": RequestContext()}


@contextmanager
def empty_if_absent() -> Iterator[None]:
    """A bank exists only from its first write until it is deleted."""
    try:
        yield
    except OperationValidationError as error:
        if error.status_code != 404:
            raise


class Banks:
    def __init__(self, store: Path, private: Path) -> None:
        self.memory: Any = None

    async def engine(self) -> Any:
        if self.memory is None:
            self.memory = MemoryEngine(task_backend=SyncTaskBackend())
            await self.memory.initialize()
        return self.memory

    async def write(self, context: str, text: str) -> str | None:
        ids = await (await self.engine()).retain_async(context, text, **CALLER)
        return ids[0] if ids else None

    async def read(self, context: str) -> list[str]:
        with empty_if_absent():
            listed = await (await self.engine()).list_memory_units(context, limit=10_000, **CALLER)
            return [item["text"] for item in reversed(listed["items"])]
        return []

    async def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[str]:
        if where:
            raise NotImplementedError("the memories are stored without tags")
        with empty_if_absent():
            found = await (await self.engine()).recall_async(context, query, **CALLER)
            return [fact.text for fact in found.results[:limit]]
        return []

    async def erase(self, context: str) -> None:
        await (await self.engine()).delete_bank(context, **CALLER)

    async def get_record(self, context: str, id: str) -> str | None:
        found = await (await self.engine()).get_memory_unit(context, id, **CALLER)
        return found["text"] if found else None

    async def update_record(self, context: str, id: str, text: str) -> None:
        await (await self.engine()).update_memory_unit(context, id, text=text, **CALLER)

    async def delete_record(self, context: str, id: str) -> None:
        await (await self.engine()).delete_memory_unit(id, **CALLER)

    async def close(self) -> None:
        if self.memory:
            await self.memory.close()
