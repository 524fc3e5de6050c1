"""The guard for LangGraph's checkpointers and long-term stores."""

from importlib.util import find_spec

if not find_spec("langgraph"):
    raise ImportError("GuardedSaver and GuardedStore need LangGraph: add the extra [langgraph].")

from memsuite_guard.langgraph.saver import GuardedSaver
from memsuite_guard.langgraph.store.wrapper import GuardedStore

__all__ = ["GuardedSaver", "GuardedStore"]
