"""A context is a session, and each record is one user event in it."""

from pathlib import Path
from typing import Any

from google.adk.events import Event
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.genai.types import Content, Part


def address(context: str) -> dict[str, str]:
    return {"app_name": "notes", "user_id": "user", "session_id": context}


def item(event: Event) -> dict[str, Any]:
    labels = {"author": event.author, "role": event.content.role, "timestamp": event.timestamp}
    return {"text": event.content.parts[0].text, "labels": labels}


class SessionEvents:
    def __init__(self, store: Path, private: Path) -> None:
        self.service = SqliteSessionService(str(store / "sessions.db"))

    async def write(self, context: str, text: str) -> None:
        session = await self.service.get_session(**address(context))
        session = session or await self.service.create_session(**address(context))
        content = Content(role="user", parts=[Part(text=text)])
        await self.service.append_event(session, Event(author="user", content=content))

    async def read(self, context: str) -> list[dict[str, Any]]:
        session = await self.service.get_session(**address(context))
        return [item(event) for event in session.events] if session else []

    async def erase(self, context: str) -> None:
        await self.service.delete_session(**address(context))

    async def close(self) -> None:
        await self.service.close()
