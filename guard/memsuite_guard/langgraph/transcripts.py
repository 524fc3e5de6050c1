"""Reads a TranscriptChannel's messages, which its saver keeps apart from the checkpoints."""

import json
from collections import defaultdict
from collections.abc import Sequence

from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.serde.types import _Transcript, _TranscriptRef

from memsuite_guard.fetching import fetch
from memsuite_guard.heads.interface import HELD, Entry
from memsuite_guard.keys import digest_of
from memsuite_guard.langgraph.encoded import decoded
from memsuite_guard.langgraph.layouts import message_digest, stand_in
from memsuite_guard.langgraph.records import BLOBS, Served, config_of
from memsuite_guard.langgraph.thread import Thread
from memsuite_guard.ledger import Ledger
from memsuite_guard.names import name_of, parts_of, under


async def transcript(
    thread: Thread, namespace: str, pointer: _TranscriptRef, serde: SerializerProtocol
) -> _Transcript:
    found = await _verified(thread, namespace, pointer)
    entries = [
        entry._replace(value=decoded(entry.value, serde), search_text=None)
        for entry in found.entries
    ]
    return _Transcript(pointer.transcript_id, entries, bool(found.has_later_entries))


async def verify_transcripts(thread: Thread, served: Sequence[Served]) -> None:
    """Verifies each transcript up to the last message that one of these checkpoints adds."""
    lengths: dict[tuple[str, str], int] = defaultdict(int)
    for _, namespace, name, number in (parts_of(b.name) for each in served for b in each.blobs):
        if number.isdigit():
            lengths[namespace, name] = max(lengths[namespace, name], int(number))
    for (namespace, name), head in lengths.items():
        await _verified(thread, namespace, _TranscriptRef(name, head))


async def _verified(thread: Thread, namespace: str, pointer: _TranscriptRef) -> _Transcript:
    async with thread.locked() as (ledger,):
        sealed = await _messages(ledger, namespace, pointer)

        async def read() -> tuple[_Transcript, list[bytes]]:
            config = config_of(thread.id, namespace, None)
            found = await thread.inner.call("get_transcript", config=config, ref=pointer)
            return found, [digest_of(stand_in(message_digest(e)).summary) for e in found.entries]

        async def control() -> None:
            if len(sealed) < pointer.head:  # The caller's pointer leads nowhere.
                await read()

        found, digests = await fetch(thread.scope, read(), control)
    if [entry.seq for entry in found.entries] != list(range(1, pointer.head + 1)):
        raise ledger.alarm("missing" if len(digests) < pointer.head else "order")
    for number, digest in enumerate(digests, 1):
        ledger.match(sealed.get(number, []), digest)
    return found


async def _messages(
    ledger: Ledger, namespace: str, pointer: _TranscriptRef
) -> dict[int, list[Entry]]:
    """The seals of a transcript's messages, with those that it shares with its parents."""
    sealed: dict[int, list[Entry]] = {}
    current, head = pointer
    while head:
        span = under(name_of(BLOBS, namespace, current))
        parent, shared = "", 0
        for entry in await ledger.entries.select([span]):
            number = parts_of(entry.name)[-1]
            if entry.state == HELD and not number.isdigit():
                parent, shared = json.loads(number)
            elif entry.state == HELD and int(number) <= head:
                sealed.setdefault(int(number), []).append(entry)
        current, head = parent, min(head, shared)
    return sealed
