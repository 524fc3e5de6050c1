"""The SDK's two ways to replace a session's items in one step, under the guard's protocol."""

import dataclasses
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import takewhile
from typing import Any

from memsuite_guard.keys import digest_of
from memsuite_guard.ledger import Ledger
from memsuite_guard.openai_agents.conversation import Conversation, Items, fixed, whole_read

IsExpired = Callable[[Any], bool]


async def replace_all(
    conversation: Conversation, in_the_store: Callable[[Items], Awaitable[bool]], items: Items
) -> bool:
    new = fixed(items)
    replace = partial(in_the_store, new)

    async def verified(ledger: Ledger) -> bool:
        await ledger.review()
        return await conversation.replace(ledger, await ledger.everything(), new, replace)

    return await conversation.run(verified, replace)


class Snapshot:
    """A session's last items, whose end can later be replaced if it is still the same.

    With `is_expired`, that step also removes the expired items at the session's start.
    """

    def __init__(self, conversation: Conversation, is_expired: IsExpired | None) -> None:
        self._conversation = conversation
        self._is_expired = is_expired
        self._digests: list[bytes] = []
        self._expired: set[bytes] | None = set()
        """What the store may remove as expired. None leaves it to `is_expired`."""
        self._own: Any = None

    async def take(self, in_the_store: Callable[..., Awaitable[Any]], limit: int) -> Any:
        async def verified(ledger: Ledger) -> Any:
            items, _ = await self._conversation.latest(ledger, limit + 1)
            is_complete = len(items) <= limit
            items = items if is_complete else items[1:]
            self._digests = list(map(digest_of, items))
            may_go = self._is_expired and self._may_go
            self._own = await whole_read(in_the_store(limit, prune_prefix=may_go))
            if self._own is None:
                return None
            if list(map(digest_of, self._own.items)) != self._digests:
                raise ledger.alarm("changed")
            return dataclasses.replace(
                self._own, items=items, complete=is_complete, replace_suffix=self._replace_suffix
            )

        unverified = partial(in_the_store, limit, prune_prefix=self._is_expired)
        return await self._conversation.run(verified, unverified)

    async def _replace_suffix(self, start: int, output: Items) -> bool:
        old, new = self._digests[start:], fixed(output)
        replace: Callable[[], Awaitable[bool]] = partial(self._own.replace_suffix, start, new)

        async def verified(ledger: Ledger) -> bool:
            items, entries = await self._conversation.settled(ledger, final=True)
            if not old or list(map(digest_of, items[-len(old) :])) != old:
                return False
            kept = items[: -len(old)]
            expired = list(takewhile(self._is_expired, kept)) if self._is_expired else []
            self._expired = set(map(digest_of, expired))
            going = entries[len(kept) :]
            return await self._conversation.replace(
                ledger, going, new, replace, entries[: len(expired)]
            )

        def unverified() -> Awaitable[bool]:
            self._expired = None
            return replace()

        return await self._conversation.run(verified, unverified)

    def _may_go(self, item: Any) -> bool:
        if self._expired is None:
            return bool(self._is_expired and self._is_expired(item))
        return digest_of(item) in self._expired
