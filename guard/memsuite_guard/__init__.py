"""Makes an agent's memory store refuse what was changed behind its back."""

from memsuite_guard.errors import Tampered, Unchecked
from memsuite_guard.guard import Guard
from memsuite_guard.heads.postgres import PostgresHeads
from memsuite_guard.heads.sqlite import SqliteHeads

__all__ = ["Guard", "PostgresHeads", "SqliteHeads", "Tampered", "Unchecked"]
