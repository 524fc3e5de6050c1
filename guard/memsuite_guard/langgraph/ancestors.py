"""A DeltaChannel is rebuilt from a checkpoint's ancestors, each of which must be verified."""

from collections.abc import Mapping, Sequence
from typing import Any

from langgraph.checkpoint.base import DeltaChannelHistory
from langgraph.checkpoint.serde.base import SerializerProtocol

from memsuite_guard.langgraph.encoded import Encoded, decoded
from memsuite_guard.langgraph.records import Served
from memsuite_guard.langgraph.thread import Thread
from memsuite_guard.langgraph.verify import Range

DELTA_COUNTERS = "counters_since_delta_snapshot"
_FIRST_PAGE, _LARGEST_PAGE = 4, 512


async def delta_history(
    thread: Thread,
    namespace: str,
    checkpoint_id: str | None,
    channels: Sequence[str],
    serde: SerializerProtocol,
) -> Mapping[str, DeltaChannelHistory]:
    """For each DeltaChannel, its nearest stored value and the writes since, oldest first."""
    histories = {channel: DeltaChannelHistory(writes=[]) for channel in channels}
    unseeded = set(channels)
    child = await thread.get(namespace, checkpoint_id) if channels else None
    size = _steps_to_a_snapshot(child.metadata) if child else 0
    page: dict[str, Served] = {}
    while child and child.parent and unseeded:
        if child.parent not in page:
            wanted = Range(namespace, before=child.place.id, limit=min(size, _LARGEST_PAGE))
            page = {each.place.id: each for each in await thread.read(wanted)}
            size *= 2
        if not (child := page.get(child.parent) or await thread.get(namespace, child.parent)):
            break
        for task, channel, value, _ in reversed(child.writes):
            if channel in unseeded:
                histories[channel]["writes"].append((task, channel, decoded(value, serde)))
        stored: Any = child.checkpoint
        is_one_value = isinstance(stored, Encoded)
        values = (decoded(stored, serde) if is_one_value else stored)["channel_values"]
        for channel in unseeded & values.keys():
            seed = values[channel]
            histories[channel]["seed"] = seed if is_one_value else decoded(seed, serde)
            unseeded.remove(channel)
    for history in histories.values():
        history["writes"].reverse()
    return histories


def _steps_to_a_snapshot(metadata: Any) -> int:
    """LangGraph's own count, which is in beta. A wrong one only costs time."""
    try:
        return max(1, *(int(steps) for _, steps in metadata[DELTA_COUNTERS].values()))
    except (LookupError, TypeError, ValueError, AttributeError):
        return _FIRST_PAGE
