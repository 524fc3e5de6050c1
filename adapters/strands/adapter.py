"""A context is a session, and each record is one user message of its agent."""

from pathlib import Path
from typing import Any

from strands import Agent
from strands.models import Model
from strands.session import FileSessionManager


class NoModel(Model):
    """The agent is never run. Given no model, it would look for AWS credentials."""

    get_config = update_config = stream = structured_output = None


class Sessions:
    def __init__(self, store: Path, private: Path) -> None:
        self.folder = str(store)

    def write(self, context: str, text: str) -> None:
        manager = FileSessionManager(context, self.folder)
        agent = Agent(NoModel(), session_manager=manager)
        manager.append_message({"role": "user", "content": [{"text": text}]}, agent)

    def read(self, context: str) -> list[dict[str, Any]]:
        agent = Agent(NoModel(), session_manager=FileSessionManager(context, self.folder))
        return [
            {"text": message["content"][0]["text"], "labels": {"role": message["role"]}}
            for message in agent.messages
        ]

    def erase(self, context: str) -> None:
        FileSessionManager(context, self.folder).delete_session(context)
