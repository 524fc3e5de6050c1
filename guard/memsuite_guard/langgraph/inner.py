"""The wrapped saver, through its sync methods or their async twins."""

from contextlib import suppress
from typing import Any, NamedTuple

from memsuite_guard.langgraph.layouts import Layout, Sqlite
from memsuite_guard.waiting import to_the_end


class Inner(NamedTuple):
    saver: Any
    layout: Layout
    blocking: bool

    async def call(self, method: str, /, *arguments: Any, **options: Any) -> Any:
        if self.blocking:
            answer = getattr(self.saver, method)(*arguments, **options)
            return list(answer) if method == "list" else answer
        answer = getattr(self.saver, f"a{method}")(*arguments, **options)
        return [each async for each in answer] if method == "list" else await answer

    async def write(self, method: str, /, *arguments: Any, **options: Any) -> None:
        try:
            await self.call(method, *arguments, **options)
        except BaseException:
            if isinstance(self.layout, Sqlite) and not self.blocking:
                await to_the_end(self._commit())
            raise

    async def _commit(self) -> None:
        """Cut off before its commit, aiosqlite would show a read a write that it may yet lose."""
        with suppress(Exception):
            async with self.saver.lock:
                await self.saver.conn.commit()
