"""The names and digests of a thread's records, which writing and reading must work out alike."""

from typing import Any, NamedTuple

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple, get_checkpoint_id

from memsuite_guard.keys import digest_of
from memsuite_guard.langgraph.encoded import Blob, Encoded
from memsuite_guard.langgraph.layouts import Layout
from memsuite_guard.names import name_of
from memsuite_guard.seals import Record

CHECKPOINTS, BLOBS = "c", "v"


class Place(NamedTuple):
    namespace: str
    id: str

    @property
    def name(self) -> bytes:
        return name_of(CHECKPOINTS, *self)

    def blob_name(self, blob: Blob) -> bytes:
        return name_of(BLOBS, self.namespace, *blob)

    def blob_record(self, blob: Blob, value: Encoded) -> Record:
        return Record(self.blob_name(blob), digest_of(value.summary), if_taken="ignore")

    def record(self, body: object, metadata: object, parent: str | None) -> Record:
        digest = digest_of([body, metadata, parent or None], as_jsonb=True)
        return Record(self.name, digest, parent or "")

    def write_record(self, write: "Write", index: int, task_path: str) -> Record:
        return Record(name_of(CHECKPOINTS, *self, write.task, str(index)), write.digest, task_path)


class Write(NamedTuple):
    task: str
    channel: str
    value: Encoded
    digest: bytes

    @classmethod
    def of(cls, task: str, channel: str, value: Encoded) -> "Write":
        if not isinstance(task, str):
            raise TypeError("a task's id must be text")
        return cls(task, channel, value, digest_of([channel, value.summary]))


class Served(NamedTuple):
    """A checkpoint as the store returned it, with nothing decoded."""

    place: Place
    record: Record
    blobs: list[Record]
    writes: list[Write]
    checkpoint: object
    metadata: Any
    body: object

    @classmethod
    def of(cls, saved: CheckpointTuple, layout: Layout) -> "Served":
        address = saved.config["configurable"]
        place = Place(address.get("checkpoint_ns", ""), address["checkpoint_id"])
        parent = get_checkpoint_id(saved.parent_config) if saved.parent_config else None
        if not isinstance(parent, str | None):
            raise TypeError("a parent's id must be text")
        body, blobs, checkpoint = layout.parse(saved.checkpoint)
        return cls(
            place,
            place.record(body, saved.metadata, parent),
            [place.blob_record(*each) for each in blobs.items()],
            [Write.of(*each) for each in saved.pending_writes or ()],
            checkpoint,
            saved.metadata,
            body,
        )

    @property
    def parent(self) -> str:
        return self.record.note

    @property
    def digests(self) -> list[bytes]:
        return [each.digest for each in (self.record, *self.blobs)] + [
            w.digest for w in self.writes
        ]


def config_of(thread: object, namespace: str | None, checkpoint_id: str | None) -> RunnableConfig:
    address = {"thread_id": thread, "checkpoint_ns": namespace, "checkpoint_id": checkpoint_id}
    return {"configurable": {key: value for key, value in address.items() if value is not None}}


def address_of(config: RunnableConfig) -> tuple[Any, str]:
    """The thread and the namespace."""
    address = config["configurable"]
    return address["thread_id"], str(address.get("checkpoint_ns") or "")


def checkpoint_id_of(config: RunnableConfig | None) -> str | None:
    found = get_checkpoint_id(config) if config else None
    return str(found) if found else None
