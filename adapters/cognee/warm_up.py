"""Does once, at import, what Cognee would do in each phase before it reaches any memory."""

import asyncio
import gc
import importlib
import multiprocessing

import cognee
import tiktoken
from cognee.modules.users.methods import get_default_user
from dateparser.search import search_dates

LOADED_ON_USE = [
    "aiosqlite",
    "alembic.command",
    "cognee.infrastructure.databases.graph.ladybug.adapter",
    "cognee.infrastructure.databases.vector.lancedb.LanceDBAdapter",
    "lance",
    "openai.resources",
    "pandas",
]


async def make_the_empty_schema() -> None:
    await cognee.run_migrations()
    await get_default_user()


# A child makes it, so that no phase inherits a connection or skips its own check for migrations.
child = multiprocessing.get_context("fork").Process(
    target=lambda: asyncio.run(make_the_empty_schema())
)
child.start()
child.join()

for name in LOADED_ON_USE:
    importlib.import_module(name)
for name in ("cl100k_base", "o200k_base"):
    tiktoken.get_encoding(name)
search_dates("until noon on 1 May", languages=["en"])
gc.freeze()
