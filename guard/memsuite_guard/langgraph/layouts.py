"""How each kind of saver stores a checkpoint, so that its seal can be made before it is written."""

import base64
import hashlib
import json
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from langgraph.checkpoint.base import BaseCheckpointSaver, ChannelVersions
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.serde.types import (
    TASKS,
    _TranscriptEntry,
    _TranscriptRef,
    _TranscriptWrite,
)

from memsuite_guard.keys import digest_of
from memsuite_guard.langgraph import filters
from memsuite_guard.langgraph.encoded import Blob, Encoded, Preencoded, is_snapshot

Json = dict[str, Any]


class Stored(NamedTuple):
    """A checkpoint as a read finds it."""

    body: object
    blobs: Mapping[Blob, Encoded]
    undecoded: object


class Packed(NamedTuple):
    """A checkpoint as the saver is handed it, with the body and the new blobs that will be read."""

    checkpoint: Any
    body: object
    blobs: Mapping[Blob, Encoded]
    new_versions: ChannelVersions


class Draft(NamedTuple):
    """`pack` is told which `blobs` the store has, as a rule the `unchanged`, and which it may."""

    pack: Callable[[Collection[Blob], Collection[Blob]], Packed]
    blobs: Collection[Blob] = ()
    unchanged: frozenset[Blob] = frozenset()


class Layout:
    """For a saver that we do not know: it gets one text, which any saver returns unchanged."""

    is_known = False
    """If so, it sorts what it lists and its pending writes, and the upkeep knows its tables."""
    keeps_first_parent = False
    unkept_metadata: Collection[str] = ()
    matches = staticmethod(filters.equals)

    def __init__(self, *, keeps_transcripts: bool = False) -> None:
        self.keeps_transcripts = keeps_transcripts

    def draft(self, checkpoint: Json, changed: Collection[str], serde: SerializerProtocol) -> Draft:
        given = checkpoint["channel_values"] if self.keeps_transcripts else {}
        pointers, writes, digests = _transcripts(given, serde)
        values = {**checkpoint["channel_values"], **pointers}
        whole = Encoded.of({**checkpoint, "channel_values": values}, serde)
        text = json.dumps([whole.type, base64.b64encode(whole.data).decode(), *digests])
        handed: Json = {"checkpoint": text}
        versions: ChannelVersions = {"checkpoint": hashlib.sha256(text.encode()).hexdigest()}
        new_versions = dict(versions)
        for channel, write in writes.items():
            handed[key := f"transcript:{channel}"] = write
            versions[key] = checkpoint["channel_versions"].get(channel, "")
            if channel in changed:
                new_versions[key] = versions[key]
        envelope = {
            "v": 4,
            "id": checkpoint["id"],
            "ts": checkpoint.get("ts"),
            "channel_values": handed,
            "channel_versions": versions,
            "versions_seen": {},
        }
        body = [*whole.summary, *digests]
        return Draft(lambda *_: Packed(envelope, body, _stand_ins(digests), new_versions))

    def parse(self, checkpoint: Any) -> Stored:
        kind, data, *digests = json.loads(checkpoint["channel_values"]["checkpoint"])
        whole = Encoded(kind, base64.b64decode(data, validate=True))
        return Stored([*whole.summary, *digests], _stand_ins(digests), whole)


def _transcripts(values: Json, serde: SerializerProtocol) -> tuple[Json, Json, list[list[str]]]:
    """By channel, what the checkpoint keeps and what the saver is handed. Then the digests.

    Each digest has a transcript's id and a message's number, or else the place where it forks.
    """
    pointers, handed, digests = {}, {}, []
    for channel, value in values.items():
        if isinstance(value, _TranscriptWrite):
            entries = [e._replace(value=Encoded.of(e.value, serde)) for e in value.entries]
            value = value._replace(entries=entries)
            digests += [[value.transcript_id, str(e.seq), message_digest(e)] for e in entries]
            if value.parent_transcript_id is not None:
                fork = json.dumps([value.parent_transcript_id, value.fork_seq])
                digests.append([value.transcript_id, fork, ""])
        if isinstance(value, _TranscriptWrite | _TranscriptRef):
            pointers[channel] = _TranscriptRef(value.transcript_id, value.head)
            handed[channel] = value
    return pointers, handed, digests


def message_digest(entry: _TranscriptEntry) -> str:
    return digest_of([entry.message_id, entry.value.summary]).hex()


def stand_in(digest: str) -> Encoded:
    """A message's digest is sealed as a blob, so that it is held when its checkpoint is."""
    return Encoded("digest", bytes.fromhex(digest))


def _stand_ins(digests: list[list[str]]) -> dict[Blob, Encoded]:
    return {(transcript, number): stand_in(digest) for transcript, number, digest in digests}


class Sqlite(Layout):
    is_known = True
    matches = staticmethod(filters.equals_at_path)

    def draft(self, checkpoint: Json, changed: Collection[str], serde: SerializerProtocol) -> Draft:
        fixed = Preencoded(checkpoint)
        fixed.encoded = Encoded.of(checkpoint, serde)
        return Draft(lambda *_: Packed(fixed, fixed.encoded.summary, {}, {}))

    def parse(self, checkpoint: Any) -> Stored:
        return Stored(checkpoint.summary, {}, checkpoint)


class Postgres(Layout):
    """Plain values lie in the checkpoint. Each other one is a blob, which later ones share."""

    is_known = True
    keeps_first_parent = True
    unkept_metadata = ("writes",)
    matches = staticmethod(filters.contains)

    def draft(self, checkpoint: Json, changed: Collection[str], serde: SerializerProtocol) -> Draft:
        values = dict(checkpoint["channel_values"])
        plain = {c: v for c, v in values.items() if v is None or isinstance(v, str | int | float)}
        frame = json.loads(json.dumps({**checkpoint, "channel_values": plain}))
        places = _blob_places(frame)
        large = {
            channel: values[channel] for channel in places.keys() & values.keys() - plain.keys()
        }
        encoded = {channel: Encoded.of(large[channel], serde) for channel in large.keys() & changed}

        def pack(present: Collection[Blob], unsettled: Collection[Blob]) -> Packed:
            handed, inline = dict(frame["channel_values"]), dict(frame["channel_values"])
            new: dict[Blob, Encoded] = {}
            for channel, value in large.items():
                # A blob under a version that never had one would change each older checkpoint
                # with that version. So only a changed value is written, as by the bare saver.
                blob = places[channel]
                if blob not in present and (channel in encoded or blob in unsettled):
                    new[blob] = encoded.get(channel) or Encoded.of(value, serde)
                handed[channel] = new.get(blob, _NOT_WRITTEN)
                if is_snapshot(value):  # The saver marks it in the checkpoint's row.
                    handed[channel], inline[channel] = type(value)(handed[channel]), True
            apart = {channel for channel, _ in (*present, *new)}
            body = _body({**frame, "channel_values": inline}, apart)
            versions = {channel: frame["channel_versions"][channel] for channel, _ in new}
            return Packed({**frame, "channel_values": handed}, body, new, versions)

        return Draft(pack, places.values(), frozenset(places[c] for c in large.keys() - encoded))

    def parse(self, checkpoint: Any) -> Stored:
        values, places = checkpoint["channel_values"], _blob_places(checkpoint)
        blobs = {places[c]: value for c, value in values.items() if isinstance(value, Encoded)}
        return Stored(_body(checkpoint, {channel for channel, _ in blobs}), blobs, checkpoint)


_NOT_WRITTEN = Encoded("", b"")


def _body(checkpoint: Json, apart: Collection[str]) -> Json:
    plain = {c: value for c, value in checkpoint["channel_values"].items() if c not in apart}
    body = {"frame": {**checkpoint, "channel_values": plain}, "blobs": sorted(apart)}
    if isinstance(plain.get(TASKS), list):  # bundled by the saver, for a version before 4
        body["sends"] = [each.summary for each in plain.pop(TASKS)]
    return body


def _blob_places(checkpoint: Json) -> dict[str, Blob]:
    return {c: (c, str(version)) for c, version in checkpoint["channel_versions"].items()}


def layout_of(saver: object) -> Layout:
    # By name, since each saver comes in a package of its own.
    kinds = {kind.__name__ for kind in type(saver).__mro__}
    name = type(saver).__name__
    is_postgres = "BasePostgresSaver" in kinds
    if any("Shallow" in kind for kind in kinds):
        raise ValueError(
            f"{name} keeps only the latest checkpoint, which looks like deletion. "
            "Guard a saver that keeps them all."
        )
    if any(getattr(saver, setting, None) for setting in ("ttl", "ttl_config", "ttl_seconds")):
        raise ValueError(
            f"This {name} lets checkpoints expire, which looks like deletion. "
            "Turn that off, and call the guarded saver's delete_thread instead."
        )
    if is_postgres and not getattr(getattr(saver, "conn", None), "autocommit", True):
        raise ValueError(
            f"This {name}'s connection does not commit by itself, so a write that is sealed may "
            "yet be lost. Connect with autocommit=True."
        )
    if "GuardedSaver" in kinds:
        raise ValueError("This saver is guarded already. Wrap the one inside it.")
    if kinds & {"SqliteSaver", "AsyncSqliteSaver"}:
        return Sqlite()
    return Postgres() if is_postgres else Layout(keeps_transcripts=offers(saver, "get_transcript"))


def offers(saver: object, method: str) -> bool:
    """True if the saver has a method of its own by this name, sync or async."""
    return any(
        getattr(type(saver), name, None) not in (None, getattr(BaseCheckpointSaver, name))
        for name in (method, f"a{method}")
    )
