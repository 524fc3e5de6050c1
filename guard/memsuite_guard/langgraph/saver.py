"""LangGraph's interface, sync and async, over guarded threads."""

import builtins
import json
from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Coroutine,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
)
from functools import partial
from typing import Any, TypeVar, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    DeltaChannelHistory,
    get_checkpoint_metadata,
)

from memsuite_guard.errors import Tampered
from memsuite_guard.guard import Guard
from memsuite_guard.langgraph import upkeep
from memsuite_guard.langgraph.ancestors import delta_history
from memsuite_guard.langgraph.capabilities import with_capabilities
from memsuite_guard.langgraph.encoded import Encoded, Undecoded, decoded
from memsuite_guard.langgraph.inner import Inner
from memsuite_guard.langgraph.layouts import layout_of
from memsuite_guard.langgraph.records import (
    Place,
    Served,
    Write,
    address_of,
    checkpoint_id_of,
    config_of,
)
from memsuite_guard.langgraph.thread import Thread
from memsuite_guard.langgraph.unverified import Unverified
from memsuite_guard.langgraph.verify import WHOLE, Range
from memsuite_guard.names import is_text
from memsuite_guard.report import Report
from memsuite_guard.seals import Scope
from memsuite_guard.waiting import run_blocking

T = TypeVar("T")


class GuardedSaver(BaseCheckpointSaver[Any]):
    """Takes `saver` over: from here on it decodes nothing, so read only through this one.

    `store` tells apart several stores that share one guard's heads.
    """

    def __init__(self, saver: BaseCheckpointSaver[Any], guard: Guard, *, store: str = "") -> None:
        self._layout = layout_of(saver)
        serde = saver.serde.original if isinstance(saver.serde, Undecoded) else saver.serde
        super().__init__(serde=serde)
        saver.serde = Undecoded(serde, uses_json=not self._layout.is_known)
        self.saver = saver
        self._blocking = Inner(saver, self._layout, blocking=True)
        self._awaiting = Inner(saver, self._layout, blocking=False)
        self._guard = guard
        self._store = store
        self.__class__ = with_capabilities(type(self), self._blocking)

    @property
    def config_specs(self) -> builtins.list[Any]:
        return self.saver.config_specs

    def get_next_version(self, current: Any, channel: None) -> Any:
        return self.saver.get_next_version(current, channel)

    def setup(self) -> Any:
        """The wrapped saver's. Await it if that one is async."""
        return self.saver.setup()  # type: ignore[attr-defined]

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return run_blocking(self._get(self._blocking, config))

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await self._get(self._awaiting, config)

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        yield from run_blocking(self._list(self._blocking, config, filter, before, limit))

    async def alist(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[CheckpointTuple]:
        for found in await self._list(self._awaiting, config, filter, before, limit):
            yield found

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return run_blocking(self._put(self._blocking, config, checkpoint, metadata, new_versions))

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return await self._put(self._awaiting, config, checkpoint, metadata, new_versions)

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        run_blocking(self._put_writes(self._blocking, config, writes, task_id, task_path))

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        await self._put_writes(self._awaiting, config, writes, task_id, task_path)

    def delete_thread(self, thread_id: str) -> None:
        run_blocking(self._thread(self._blocking, thread_id).erase())

    async def adelete_thread(self, thread_id: str) -> None:
        await self._thread(self._awaiting, thread_id).erase()

    def get_delta_channel_history(
        self, *, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, DeltaChannelHistory]:
        return run_blocking(self._delta_history(self._blocking, config, channels))

    async def aget_delta_channel_history(
        self, *, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, DeltaChannelHistory]:
        return await self._delta_history(self._awaiting, config, channels)

    def verify(self, *thread_ids: str) -> Report:
        """Reads these threads whole, or all of them, and decodes nothing."""
        return run_blocking(self._each(thread_ids, upkeep.verify))

    def reseal(self, *thread_ids: str) -> Report:
        """Verifies, and moves the seals to the first key."""
        return run_blocking(self._each(thread_ids, partial(upkeep.verify, reseal=True)))

    def accept_restore(self, *thread_ids: str) -> Report:
        """Forgets the records that a restored backup lacks. What it has must still verify."""
        return run_blocking(self._each(thread_ids, partial(upkeep.accept_restore, self._tables())))

    def adopt(self, *thread_ids: str) -> Report:
        """Trusts the store as it stands: once for all unsealed threads, or anew for named ones."""
        one = partial(upkeep.adopt, self._tables(), replace=bool(thread_ids))
        each = partial(self._each, thread_ids, one)
        return run_blocking(
            each() if thread_ids else self._guard.adopt_once("thread", self._store, each)
        )

    async def _get(self, inner: Inner, config: RunnableConfig) -> CheckpointTuple | None:
        thread_id, namespace = address_of(config)
        thread = self._thread(inner, thread_id)

        async def read() -> CheckpointTuple | None:
            found = await thread.get(namespace, checkpoint_id_of(config))
            return self._decoded(thread.id, found) if found else None

        return await self._watch(inner, read(), lambda bare: bare.aget_tuple(config))

    async def _list(
        self,
        inner: Inner,
        config: RunnableConfig | None,
        filter: dict[str, Any] | None,
        before: RunnableConfig | None,
        limit: int | None,
    ) -> Iterable[CheckpointTuple]:
        if limit == 0:
            return []
        most = limit if limit and limit > 0 else None
        namespace = config["configurable"].get("checkpoint_ns") if config else None
        wanted = Range(
            None if namespace is None else str(namespace),
            checkpoint_id_of(config),
            checkpoint_id_of(before),
            None if filter else most,
        )

        async def read() -> Iterable[CheckpointTuple]:
            found: builtins.list[tuple[str, Served]] = []
            for name in [str(address_of(config)[0])] if config else await self._thread_ids(inner):
                found += [
                    (name, each)
                    for each in await self._thread(inner, name).read(wanted)
                    if not filter or self._layout.matches(each.metadata, filter)
                ]
            found.sort(key=lambda pair: pair[1].place.id, reverse=True)
            return (self._decoded(*each) for each in found[:most])

        options = {"filter": filter, "before": before, "limit": limit}
        return await self._watch(inner, read(), lambda bare: bare.listed(config, **options))

    def _put(
        self,
        inner: Inner,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> Coroutine[Any, Any, RunnableConfig]:
        """Serialises before any wait, since the graph runs on and may change its state."""
        thread_id, namespace = address_of(config)
        place, parent = Place(namespace, checkpoint["id"]), checkpoint_id_of(config)
        draft = self._layout.draft(dict(checkpoint), new_versions.keys(), self.serde)
        labels = get_checkpoint_metadata(config, metadata).items()
        kept = {key: value for key, value in labels if key not in self._layout.unkept_metadata}
        fixed = json.loads(json.dumps(kept, ensure_ascii=False).encode(errors="ignore"))

        async def write() -> RunnableConfig:
            put = self._thread(inner, thread_id).put(place, parent, draft, fixed)
            await self._guard.watch_write(put, blocking=inner.blocking)
            return config_of(thread_id, *place)

        return write()

    def _put_writes(
        self,
        inner: Inner,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task: str,
        path: str,
    ) -> Coroutine[Any, Any, None]:
        thread_id, namespace = address_of(config)
        place = Place(namespace, str(config["configurable"]["checkpoint_id"]))
        fixed = [
            Write.of(task, channel, Encoded.of(value, self.serde)) for channel, value in writes
        ]
        put = self._thread(inner, thread_id).put_writes(place, fixed, task, path)
        return self._guard.watch_write(put, blocking=inner.blocking)

    async def _delta_history(
        self, inner: Inner, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, DeltaChannelHistory]:
        thread_id, namespace = address_of(config)
        thread, start = self._thread(inner, thread_id), checkpoint_id_of(config)
        read = delta_history(thread, namespace, start, channels, self.serde)
        return await self._watch(inner, read, lambda bare: bare.history(config, channels))

    def _watch(
        self, inner: Inner, read: Awaitable[T], otherwise: Callable[[Unverified], Awaitable[T]]
    ) -> Awaitable[T]:
        return self._guard.watch(
            read, lambda: otherwise(Unverified(inner, self.serde)), blocking=inner.blocking
        )

    def _decoded(self, thread_id: str, found: Served) -> CheckpointTuple:
        return CheckpointTuple(
            config_of(thread_id, *found.place),
            cast(Checkpoint, decoded(found.checkpoint, self.serde)),
            found.metadata,
            config_of(thread_id, found.place.namespace, found.parent) if found.parent else None,
            [(w.task, w.channel, decoded(w.value, self.serde)) for w in found.writes],
        )

    async def _each(
        self, thread_ids: Sequence[str], work: Callable[[Thread], Awaitable[object]]
    ) -> Report:
        return await self._guard.each(
            "thread",
            self._store,
            [str(name) for name in thread_ids],
            partial(upkeep.stored_thread_ids, self._blocking),
            lambda name: work(self._thread(self._blocking, name)),
            blocking=True,
        )

    async def _thread_ids(self, inner: Inner) -> builtins.list[str]:
        sealed = await self._guard.ids("thread", self._store, blocking=inner.blocking)
        try:
            stored = await upkeep.stored_thread_ids(inner)
        except Tampered:
            for name in sealed:  # One of these alarms may say which thread it is.
                await self._thread(inner, name).read(WHOLE)
            raise
        for name in stored:
            if not is_text(name):
                raise Tampered(name, "unreadable")
        return sorted(sealed | stored)

    def _tables(self) -> upkeep.Tables:
        if tables := upkeep.tables_of(self.saver):
            return tables
        raise TypeError(
            f"This needs a SqliteSaver or a PostgresSaver, not a {type(self.saver).__name__}. "
            "For an async saver's database, use the command memsuite-guard."
        )

    def _thread(self, inner: Inner, thread_id: object) -> Thread:
        return Thread(self._guard, Scope("thread", self._store, str(thread_id)), inner)
