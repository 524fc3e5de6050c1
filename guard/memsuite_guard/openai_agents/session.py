"""The Agents SDK's Session interface, over a guarded conversation."""

import inspect
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any, cast

from memsuite_guard.guard import Guard
from memsuite_guard.ledger import Ledger
from memsuite_guard.openai_agents import compaction
from memsuite_guard.openai_agents.conversation import Conversation, Items, fixed
from memsuite_guard.seals import Scope

if TYPE_CHECKING:
    from agents.items import TResponseInputItem
    from agents.memory import Session, SessionSettings

_SQLITE_SESSION = "agents.memory.sqlite_session"
_PASSED_ON = ("ping", "engine", "_ignore_ids_for_matching")


class GuardedSession:
    """`store` tells apart several stores that share one guard's heads."""

    def __init__(self, session: "Session", guard: Guard, *, store: str = "") -> None:
        _refuse_if_unfit(session)
        self.session = session
        self.session_id = session.session_id
        scope = Scope("session", store, str(session.session_id))
        self._conversation = Conversation(guard, scope, session)
        for kind in type(session).__mro__:
            if kind.__module__ == _SQLITE_SESSION and _pops_alike(kind, type(session)):
                self.__class__ = _also_a(cast(type, type(self)), kind)
                break

    def __getattr__(self, name: str) -> Any:
        """What neither reads nor changes an item is the wrapped session's own."""
        if name in _PASSED_ON:
            return getattr(self.session, name)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    @property
    def session_settings(self) -> "SessionSettings | None":
        return getattr(self.session, "session_settings", None)

    @session_settings.setter
    def session_settings(self, settings: "SessionSettings | None") -> None:
        self.session.session_settings = settings

    async def get_items(self, limit: int | None = None) -> "list[TResponseInputItem]":
        count = limit if limit is not None else getattr(self.session_settings, "limit", None)

        async def verified(ledger: Ledger) -> Items:
            if count is None or count < 0:  # As in SQLiteSession, below zero is no limit.
                return (await self._conversation.whole(ledger)).items
            return (await self._conversation.latest(ledger, count)).items

        if count == 0:
            return []
        return await self._conversation.run(verified, partial(self.session.get_items, limit))

    async def add_items(self, items: "list[TResponseInputItem]") -> None:
        async def nothing() -> None:
            """An alarm can come only after the items are added."""

        if items:
            add = partial(self._conversation.add, items=fixed(items))
            await self._conversation.run(add, nothing)

    async def pop_item(self) -> "TResponseInputItem | None":
        return await self._pop_item_with_validation()

    async def clear_session(self) -> None:
        await self._conversation.run(self._conversation.clear)

    def close(self) -> Any:
        """The wrapped session's. Await it if that one is async."""
        return self.session.close()  # type: ignore[attr-defined]

    async def verify(self) -> None:
        """Reads the whole session, whatever its limit."""
        await self._conversation.run(self._conversation.whole)

    async def reseal(self) -> None:
        """Verifies, and moves the seals to the first key."""
        await self._conversation.run(self._conversation.reseal)

    async def accept_restore(self) -> None:
        """Forgets the newest items, which a restored backup lacks. The rest must still verify."""
        await self._conversation.run(self._conversation.accept_restore)

    async def adopt(self, *, replace: bool = False) -> None:
        """Trusts the session as it stands. One that has seals keeps them, unless `replace`."""
        await self._conversation.run(partial(self._conversation.adopt, replace=replace))

    # The SDK's own wrappers look for the next three by name.

    async def _pop_item_with_validation(
        self, validate: Callable[[Any], None] | None = None
    ) -> "TResponseInputItem | None":
        """If `validate` raises, the item stays. So EncryptedSession loses none to a wrong key."""
        popped: Items = []
        session: Any = self.session

        async def unverified() -> None:
            if not popped:
                pop = (
                    session._pop_item_with_validation(validate) if validate else session.pop_item()
                )
                popped.append(await pop)

        pop = partial(self._conversation.pop, validate=validate, popped=popped)
        await self._conversation.run(pop, unverified)
        return popped[0] if popped else None

    async def _get_compaction_snapshot(
        self, limit: int, *, prune_prefix: compaction.IsExpired | None = None
    ) -> Any:
        if not (own := getattr(self.session, "_get_compaction_snapshot", None)):
            return None
        return await compaction.Snapshot(self._conversation, prune_prefix).take(own, limit)

    async def _atomic_replace_items(self, items: Items) -> bool:
        if not (own := getattr(self.session, "_atomic_replace_items", None)):
            return False
        return await compaction.replace_all(self._conversation, own, items)


def _pops_alike(one: Any, other: Any) -> bool:
    return one.pop_item is other.pop_item


@cache
def _also_a(wrapper: type, kind: Any) -> type:
    """EncryptedSession validates a pop only on a SQLiteSession that has that class's `pop_item`.

    That one only calls `_pop_item_with_validation`, and every public method is still the guard's.
    """
    members = {"__module__": wrapper.__module__}
    if _pops_alike(wrapper, GuardedSession):
        members["pop_item"] = kind.pop_item
    return type(wrapper.__name__, (wrapper, kind), members)


def _refuse_if_unfit(session: "Session") -> None:
    name = type(session).__name__
    kinds = {kind.__name__ for kind in type(session).__mro__}
    if "GuardedSession" in kinds:
        raise ValueError("This session is guarded already. Wrap the one inside it.")
    if hasattr(session, "underlying_session"):
        raise ValueError(
            f"{name} expires or rewrites items, which looks like tampering. "
            f"Put the guard inside it: give {name} a GuardedSession as its underlying session."
        )
    if hasattr(session, "run_compaction") or hasattr(session, "_read_compaction_items"):
        raise ValueError(
            f"{name} compacts its items by itself, which looks like tampering. "
            "Put the guard inside it, around the session that stores them."
        )
    if any(getattr(session, setting, None) is not None for setting in ("ttl", "_ttl")):
        raise ValueError(
            f"This {name} has a ttl, and expiry looks like deletion. "
            "Leave the ttl out, and call the guarded session's clear_session instead."
        )
    if "wrapper" in inspect.signature(session.get_items).parameters:
        raise ValueError(
            f"{name} takes the run's context, and may choose its items by that. "
            "Guard a session whose session_id alone names its items."
        )
    if "OpenAIConversationsSession" in kinds:
        raise ValueError(
            f"{name} does not return items as they were added, so it cannot be guarded."
        )
