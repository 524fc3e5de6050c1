"""A context is a user, and each record is one of that user's memories."""

from pathlib import Path
from typing import Any

from agno.db.sqlite import SqliteDb
from agno.memory import MemoryManager, UserMemory


class UserMemories:
    def __init__(self, store: Path, private: Path) -> None:
        self.manager = MemoryManager(db=SqliteDb(db_file=str(store / "agno.db")))

    def write(self, context: str, text: str) -> Any:
        return self.manager.add_user_memory(UserMemory(text, topics=["notes"]), context)

    def read(self, context: str) -> list[dict[str, Any]]:
        """The call from which an agent makes its system prompt."""
        memories = self.manager.get_user_memories(context)
        return [{"text": each.memory, "labels": {"topics": each.topics}} for each in memories]

    def erase(self, context: str) -> None:
        self.manager.clear_user_memories(context)

    def get_record(self, context: str, id: str) -> str | None:
        return found.memory if (found := self.manager.get_user_memory(id, context)) else None

    def update_record(self, context: str, id: str, text: str) -> None:
        self.manager.replace_user_memory(id, UserMemory(text, topics=["notes"]), context)

    def delete_record(self, context: str, id: str) -> None:
        self.manager.delete_user_memory(id, context)

    def close(self) -> None:
        self.manager.db.close()
