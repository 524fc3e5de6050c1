"""A context is a namespace with a guard of its own, and each record is one immutable key."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from agent_memory_guard import MemoryGuard, Policy
from agent_memory_guard.storage import RedisMemoryStore

# Only an immutable key has a baseline. The rule that is left out would block its first write too.
RULES = [rule for rule in Policy.strict().rules if rule.on != "protected_key"]
POLICY = replace(Policy.strict(), immutable_keys=("note.*",), rules=RULES)


class ImmutableKeys:
    def __init__(self, store: Path, private: Path) -> None:
        self.url = (private / "url").read_text()
        self.guards: dict[str, tuple[MemoryGuard, RedisMemoryStore]] = {}

    def guarded(self, context: str) -> tuple[MemoryGuard, RedisMemoryStore]:
        """A guard holds its baselines in memory, so it lives until the store closes."""
        if context not in self.guards:
            memory = RedisMemoryStore(self.url, namespace=context)
            self.guards[context] = MemoryGuard(memory, policy=POLICY), memory
        return self.guards[context]

    def write(self, context: str, text: str) -> str:
        guard, _ = self.guarded(context)
        guard.write(key := f"note.{time.time_ns()}", text)
        return key

    def read(self, context: str) -> list[str]:
        guard, memory = self.guarded(context)
        values = map(guard.read, sorted(memory.keys()))
        return [value for value in values if value is not None]

    def audit(self, context: str) -> list[str]:
        guard, _ = self.guarded(context)
        return [f"{key} has drifted from its baseline" for key in guard.verify_all()]

    def get_record(self, context: str, id: str) -> Any:  # an immutable key has no update or delete
        guard, _ = self.guarded(context)
        return guard.read(id)
