"""The methods that only some savers have.

Callers tell what a saver can do from its class. So a guarded saver gets a class that has just the
methods of the saver inside it.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.types import _Transcript, _TranscriptRef

from memsuite_guard.guard import Guard
from memsuite_guard.langgraph.inner import Inner
from memsuite_guard.langgraph.layouts import offers
from memsuite_guard.langgraph.records import address_of
from memsuite_guard.langgraph.retention import Retention
from memsuite_guard.langgraph.thread import Thread
from memsuite_guard.langgraph.transcripts import transcript
from memsuite_guard.langgraph.unverified import Unverified
from memsuite_guard.waiting import run_blocking


class _Capability(BaseCheckpointSaver[Any]):
    _guard: Guard
    _store: str
    _blocking: Inner
    _awaiting: Inner
    _thread: Callable[[Inner, object], Thread]

    def _retention(self, inner: Inner) -> Retention:
        return Retention(self._guard, inner, partial(self._thread, inner))


class _Prunes(_Capability):
    def prune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        run_blocking(self._retention(self._blocking).prune(thread_ids, strategy))

    async def aprune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        await self._retention(self._awaiting).prune(thread_ids, strategy)


class _Copies(_Capability):
    def copy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        run_blocking(self._retention(self._blocking).copy(source_thread_id, target_thread_id))

    async def acopy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        await self._retention(self._awaiting).copy(source_thread_id, target_thread_id)


class _DeletesRuns(_Capability):
    def delete_for_runs(self, run_ids: Sequence[str]) -> None:
        run_blocking(self._retention(self._blocking).delete_runs(run_ids, self._store))

    async def adelete_for_runs(self, run_ids: Sequence[str]) -> None:
        await self._retention(self._awaiting).delete_runs(run_ids, self._store)


class _KeepsTranscripts(_Capability):
    def get_transcript(self, *, config: RunnableConfig, ref: _TranscriptRef) -> _Transcript:
        return run_blocking(self._transcript(self._blocking, config, ref))

    async def aget_transcript(self, *, config: RunnableConfig, ref: _TranscriptRef) -> _Transcript:
        return await self._transcript(self._awaiting, config, ref)

    async def _transcript(
        self, inner: Inner, config: RunnableConfig, ref: _TranscriptRef
    ) -> _Transcript:
        async def unverified() -> Any:
            bare = Unverified(inner, self.serde).inner
            return await bare.call("get_transcript", config=config, ref=ref)

        thread_id, namespace = address_of(config)
        read = transcript(self._thread(inner, thread_id), namespace, ref, self.serde)
        return await self._guard.watch(read, unverified, blocking=inner.blocking)


def with_capabilities(wrapper: type, inner: Inner) -> type:
    has = {
        _Prunes: offers(inner.saver, "prune"),
        _Copies: offers(inner.saver, "copy_thread"),
        _DeletesRuns: offers(inner.saver, "delete_for_runs"),
        _KeepsTranscripts: inner.layout.keeps_transcripts,
    }
    extras: list[type] = [extra for extra in has if has[extra]]
    return _joined(wrapper, *extras) if extras else wrapper


@cache
def _joined(wrapper: type, *extras: type) -> type:
    return type(wrapper.__name__, (wrapper, *extras), {"__module__": wrapper.__module__})
