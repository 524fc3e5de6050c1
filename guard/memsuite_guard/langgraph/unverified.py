"""The bare saver's reads. Only a guard with `enforce=False` comes here, after an alarm."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple, DeltaChannelHistory
from langgraph.checkpoint.serde.base import SerializerProtocol

from memsuite_guard.langgraph.encoded import Encoded, Undecoded, decoded
from memsuite_guard.langgraph.inner import Inner


class _Decoding(Undecoded):
    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        value = super().loads_typed(data)
        return decoded(value, self.original) if isinstance(value, Encoded) else value


class Unverified(BaseCheckpointSaver[Any]):
    def __init__(self, inner: Inner, serde: SerializerProtocol) -> None:
        super().__init__(serde=serde)
        twin = copy.copy(inner.saver)
        twin.serde = serde if inner.layout.is_known else _Decoding(serde, uses_json=True)
        self.inner = inner._replace(saver=twin)

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        saved = await self.inner.call("get_tuple", config)
        return self._unwrapped(saved) if saved else None

    async def listed(self, config: RunnableConfig | None, **options: Any) -> list[CheckpointTuple]:
        return list(map(self._unwrapped, await self.inner.call("list", config, **options)))

    async def history(
        self, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, DeltaChannelHistory]:
        if not self.inner.layout.is_known:
            return await self.aget_delta_channel_history(config=config, channels=channels)
        found: Mapping[str, DeltaChannelHistory] = await self.inner.call(
            "get_delta_channel_history", config=config, channels=channels
        )
        return found

    def _unwrapped(self, saved: CheckpointTuple) -> CheckpointTuple:
        """A saver that we do not know may hold both the guard's envelopes and bare checkpoints."""
        if self.inner.layout.is_known:
            return saved
        try:
            whole = self.inner.layout.parse(saved.checkpoint).undecoded
        except (LookupError, TypeError, ValueError):
            return saved
        return saved._replace(checkpoint=decoded(whole, self.serde))
