"""A context is a namespace. `write` adds a line to MEMORY.md; `remember` makes a topic file."""

from pathlib import Path
from typing import Any
from zlib import crc32

import genai_prices.data  # noqa: F401 (each phase would import it again)
from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.workspaces import LocalWorkspaceBackend
from pydantic_ai_harness.memory import FileStore, Memory


class Notebook:
    def __init__(self, store: Path, private: Path) -> None:
        self.files = FileStore(".", workspace=LocalWorkspaceBackend(store))
        self.agent = Agent(capabilities=[Memory(self.files, namespace=lambda run: run.deps)])

    async def run(self, context: str, *calls: ToolCallPart) -> Any:
        """The last request of a run in which the model makes these calls."""
        script = iter([*calls, TextPart("Done.")])
        model = FunctionModel(lambda messages, info: ModelResponse([next(script)]))
        return (await self.agent.run("Go on.", model=model, deps=context)).all_messages()[-2]

    async def tool(self, context: str, name: str, **arguments: str) -> Any:
        reply = (await self.run(context, ToolCallPart(name, arguments))).parts[0]
        if reply.outcome != "success":
            raise RuntimeError(reply.content)
        return reply.content

    async def write(self, context: str, text: str) -> None:
        await self.tool(context, "write_memory", content=text)

    async def read(self, context: str) -> list[str]:
        """The snapshot that comes with the user's prompt."""
        first = (await self.run(context)).parts[0].content
        return [] if isinstance(first, str) else [each.content for each in first]

    async def erase(self, context: str) -> None:
        folder = f"{context}/main/"  # as its README addresses a namespace's files
        for path in await self.files.list_paths(folder, limit=10_000):
            if "/" not in path.removeprefix(folder):  # or it is a nested namespace's
                file = await self.files.read(path, max_chars=1)
                await self.files.delete(path, expected_version=file.version)

    async def remember(self, context: str, text: str, labels: dict[str, str]) -> str:
        file = str(crc32(text.encode()))
        await self.tool(context, "write_memory", content=text, file=file)
        return file

    async def recall(
        self, context: str, query: str, limit: int, where: dict[str, str] | None
    ) -> list[str]:
        if where:
            raise NotImplementedError("search_memory has no filter")
        found = await self.tool(context, "search_memory", query=query)
        return [match["snippet"] for match in found["matches"][:limit]]

    async def get_record(self, context: str, id: str) -> Any:
        return await self.tool(context, "read_memory", file=id)

    async def update_record(self, context: str, id: str, text: str) -> None:
        old = (await self.get_record(context, id)).strip()
        await self.tool(context, "write_memory", content=text, file=id, old_text=old)

    async def delete_record(self, context: str, id: str) -> None:
        await self.tool(context, "delete_memory", file=id)
