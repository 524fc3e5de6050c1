"""Does once, at import, what Hindsight would do in each phase before it reaches any memory."""

import gc
import importlib
import os

from hindsight_api.engine.query_analyzer import DateparserQueryAnalyzer
from hindsight_api.engine.token_encoding import count_tokens
from hindsight_api.migrations import run_migrations

LOADED_ON_USE = [
    "hindsight_api.engine.memories.postgres",
    "hindsight_api.engine.providers.gemini_llm",
    "hindsight_api.engine.providers.openai_compatible_llm",
    "hindsight_api.engine.retain.orchestrator",
    "httpcore",
    "openai.resources",
]

run_migrations(os.environ["HINDSIGHT_API_DATABASE_URL"])
for name in LOADED_ON_USE:
    importlib.import_module(name)
DateparserQueryAnalyzer().load()
count_tokens("a")
gc.freeze()
