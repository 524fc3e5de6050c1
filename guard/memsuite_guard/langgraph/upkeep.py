"""An operator's explicit steps. Only these seal a thread from what the store holds."""

import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from memsuite_guard.fetching import fetch
from memsuite_guard.langgraph.encoded import Encoded
from memsuite_guard.langgraph.inner import Inner
from memsuite_guard.langgraph.records import Place, Write, config_of
from memsuite_guard.langgraph.thread import Thread
from memsuite_guard.langgraph.transcripts import verify_transcripts
from memsuite_guard.langgraph.verify import WHOLE
from memsuite_guard.ledger import by_name
from memsuite_guard.seals import Record, Scope


class Tables(NamedTuple):
    """Plain SQL: a saver omits a write's index and path, and lists threads by loading them."""

    cursor: Callable[[], AbstractContextManager[Any]]
    ids_query: str
    writes_query: str
    value_column: str

    def thread_ids(self) -> set[str]:
        """They come as bytes, so that one which is not UTF-8 does not hide the rest."""
        rows = self._rows(self.ids_query)
        return {(row["id"] or b"").decode(errors="surrogateescape") for row in rows}

    def writes(self, thread_id: str) -> list[Record]:
        return [
            Place(row["checkpoint_ns"], row["checkpoint_id"]).write_record(
                Write.of(
                    row["task_id"], row["channel"], Encoded(row["type"], row[self.value_column])
                ),
                row["idx"],
                row.get("task_path", ""),
            )
            for row in self._rows(self.writes_query, thread_id)
        ]

    def _rows(self, query: str, *values: str) -> list[dict[str, Any]]:
        with self.cursor() as cursor:
            rows = cursor.execute(query, values).fetchall()
            columns = [column[0] for column in cursor.description]
        return [r if isinstance(r, dict) else dict(zip(columns, r, strict=True)) for r in rows]


def tables_of(saver: Any) -> Tables | None:
    kinds = {kind.__name__ for kind in type(saver).__mro__}
    if "SqliteSaver" in kinds:
        ids = "SELECT DISTINCT CAST(thread_id AS BLOB) AS id FROM checkpoints"
        return Tables(saver.cursor, ids, "SELECT * FROM writes WHERE thread_id = ?", "value")
    if "PostgresSaver" in kinds:
        ids = "SELECT DISTINCT convert_to(thread_id, 'UTF8') AS id FROM checkpoints"
        writes = "SELECT * FROM checkpoint_writes WHERE thread_id = %s"
        return Tables(saver._cursor, ids, writes, "blob")
    return None


async def stored_thread_ids(inner: Inner) -> set[str]:
    async def read() -> set[str]:
        if tables := tables_of(inner.saver):
            return tables.thread_ids()
        listed = await inner.call("list", None)
        return {str(saved.config["configurable"]["thread_id"]) for saved in listed}

    nowhere = config_of(secrets.token_hex(8), None, None)
    return await fetch(Scope("thread", "", ""), read(), lambda: inner.call("list", nowhere))


async def verify(thread: Thread, *, reseal: bool = False) -> None:
    if reseal:
        async with thread.locked() as (ledger,):
            served = (await thread.whole(ledger, reseal=True)).served
    else:
        served = await thread.read(WHOLE)
    if thread.inner.layout.keeps_transcripts:
        await verify_transcripts(thread, served)


async def adopt(tables: Tables, thread: Thread, *, replace: bool) -> None:
    async with thread.locked() as (ledger,):
        if replace or not await ledger.has_seals():
            await ledger.replace_all(await _records(tables, thread))


async def accept_restore(tables: Tables, thread: Thread) -> None:
    async with thread.locked() as (ledger,):
        known, records = by_name(await ledger.everything()), await _records(tables, thread)
        matches = [ledger.match(known.get(record.name, ()), record.digest) for record in records]
        await ledger.replace_all(
            Record(entry.name, digest, entry.note) for entry, digest in matches
        )


async def _records(tables: Tables, thread: Thread) -> list[Record]:
    async def writes(thread_id: str) -> list[Record]:
        return tables.writes(thread_id)

    served = await thread.unverified(WHOLE)
    records = [record for each in served for record in (each.record, *each.blobs)]
    return records + await fetch(
        thread.scope, writes(thread.id), lambda: writes(secrets.token_hex(8))
    )
