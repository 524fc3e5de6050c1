"""What starting Letta's server does: the schema, the default organisation and its user."""

import asyncio

from letta.orm import Base
from letta.schemas.user import User
from letta.server.db import engine
from letta.services.organization_manager import OrganizationManager
from letta.services.user_manager import UserManager
from sqlalchemy import text
from sqlalchemy.exc import ProgrammingError


async def default_actor() -> User:
    try:
        return await UserManager().get_default_actor_async()
    except ProgrammingError:  # the database has no tables
        async with engine.begin() as database:
            await database.execute(text("CREATE EXTENSION vector"))
            await database.run_sync(Base.metadata.create_all, checkfirst=False)
        await OrganizationManager().create_default_organization_async()
        return await UserManager().create_default_actor_async()


async def _set_up() -> None:
    async with engine.begin() as database:
        await database.execute(text("SELECT pg_advisory_xact_lock(1)"))  # two interpreters race
        await default_actor()
    await engine.dispose()


asyncio.run(_set_up())  # at import, so that each trial starts with the schema in place
