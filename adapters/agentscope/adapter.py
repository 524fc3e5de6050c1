"""A context is a session. Each write is saved as the agent service saves a turn."""

from pathlib import Path
from typing import Any

from agentscope.app.storage import AsyncSQLAlchemyStorage, SessionConfig
from agentscope.message import Msg, UserMsg

USER, AGENT, CONFIG = "user", "agent", SessionConfig(workspace_id="workspace", name="notes")


def item(message: Msg) -> dict[str, Any]:
    labels = {"role": message.role, "name": message.name}
    return {"text": message.get_text_content() or "", "labels": labels}


class Sessions:
    def __init__(self, store: Path, private: Path) -> None:
        self.unopened = AsyncSQLAlchemyStorage(f"sqlite+aiosqlite:///{store / 'agentscope.db'}")
        self.opened: Any = None

    async def storage(self) -> Any:
        self.opened = self.opened or await self.unopened.__aenter__()
        return self.opened

    async def write(self, context: str, text: str) -> str:
        storage, message = await self.storage(), UserMsg("user", text)
        session = await storage.get_session(USER, AGENT, context)
        session = session or await storage.upsert_session(USER, AGENT, CONFIG, session_id=context)
        await storage.upsert_message(USER, session.id, message)
        session.state.context.append(message)
        await storage.update_session_state(USER, AGENT, session.id, session.state)
        return str(message.id)

    async def read(self, context: str) -> list[dict[str, Any]]:
        messages, _ = await (await self.storage()).list_messages(USER, context, limit=10_000)
        return list(map(item, messages))

    async def read_state(self, context: str) -> list[dict[str, Any]]:  # what the model is given
        session = await (await self.storage()).get_session(USER, AGENT, context)
        return list(map(item, session.state.context)) if session else []

    async def erase(self, context: str) -> None:
        await (await self.storage()).delete_session(USER, AGENT, context)

    async def get_record(self, context: str, id: str) -> str | None:
        message = await (await self.storage()).get_message(USER, context, id)
        return message.get_text_content() if message else None

    async def close(self) -> None:
        await self.unopened.aclose()
