"""Guesses a mapping from a server's tools, and keeps only the steps that are seen to work."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from random import Random
from typing import Any, NamedTuple

from pydantic import ValidationError

from memsuite_core.families.texts import Text, new_texts, phrase
from memsuite_core.init.mcp import names, picks
from memsuite_core.store.json_lines import Message
from memsuite_core.store.mcp.operations import MappedServer, Operations, ToolCaller
from memsuite_core.store.mcp.tools import Tool, ToolReply
from memsuite_core.store.signals import Failed, StoreSignal
from memsuite_core.target.mcp import OFFSET, PAGE, SETUP, McpMapping
from memsuite_core.target.templates import fill_data
from memsuite_core.worker.operations import (
    DELETE_RECORD,
    ERASE,
    GET_RECORD,
    READ,
    RECALL,
    UPDATE_RECORD,
    WRITE,
)

_RECORDS = 3
_MOST_WRITERS, _MOST_TOOLS, _MOST_PICKS = 12, 8, 24
Steps = list[Message]


class _Writer(NamedTuple):
    step: Message
    context: str | None
    """The name of the argument that takes the context."""
    has_users: bool


class _WrittenRecords(NamedTuple):
    """The records of one context, and the reply to each write."""

    context: str
    texts: list[Text]
    replies: list[ToolReply]
    ids: list[Any]


class _Recorder:
    """Keeps the last reply, from which a pick is worked out."""

    def __init__(self, client: ToolCaller) -> None:
        self._client = client
        self.last = ToolReply([], None, is_error=False)

    def call(self, tool: str, arguments: Message) -> ToolReply:
        self.last = self._client.call(tool, arguments)
        return self.last


class Guesser:
    """It works in one process of the server. Each attempt has contexts of its own."""

    def __init__(self, server: MappedServer, seed: int) -> None:
        self.mapping: dict[str, Any] = {}
        """As a target file would hold it. Empty if no write and read were found."""
        self.last_error: str | None = None
        self._server = server
        self._tools = server.tools
        self._rng = Random(seed)
        self._numbers = count(1)

    def guess(self, client: ToolCaller) -> None:
        """Raises Failed if the server exits or stops answering."""
        self._client = _Recorder(client)
        for writer in islice(self._writers(), _MOST_WRITERS):
            self._writer = writer
            if self._find_write() and self._find_read():
                self._find_empty()
                self._find_recall()
                self._find_record_methods()
                self._find_erase()
                return
        self.mapping = {}

    @property
    def has_users(self) -> bool:
        return self._writer.has_users

    def is_still_served_by(self, client: ToolCaller) -> bool:
        """Whether another process of the server returns what this one wrote."""
        self._client = _Recorder(client)
        return self._holds_only(self._ours, self._ours.texts)

    def _writers(self) -> Iterator[_Writer]:
        tools = [tool for tool in names.tools_that("write", self._tools) if names.texts(tool)]
        tools.sort(key=lambda tool: not names.texts(tool)[0].is_required)
        for find_contexts in (names.users, names.labels, lambda tool: [None]):
            for tool in tools:
                text = names.texts(tool)[0]
                for context in [each for each in find_contexts(tool) if each != text][:2]:
                    values = {each.path: "{name}" for each in names.ids(tool) if each.is_required}
                    values |= {text.path: "{text}"} | (
                        {context.path: "{context}"} if context else {}
                    )
                    name = context.path[-1] if context else None
                    yield _Writer(_step(tool, values), name, find_contexts is names.users)

    def _find_write(self) -> bool:
        for setup in [None, *self._setups()]:
            self.mapping = ({SETUP: [setup]} if setup else {}) | {WRITE: [self._writer.step]}
            ours, theirs = self._write(), self._write()
            if ours and theirs:
                self._ours, self._theirs = ours, theirs
                return True
        return False

    def _setups(self) -> Iterator[Message]:
        """A tool that makes something by name may have to come before the first write."""
        for tool in names.tools_that("write", self._tools) if self._writer.context else ():
            contexts = self._contexts(tool)
            if contexts and contexts[0].is_required and tool.name != self._writer.step["tool"]:
                places = {
                    a.path: "{store}/{name}"
                    for a in names.arguments_of(tool)
                    if a.is_required and "path" in a.words
                }
                yield _step(tool, places | {contexts[0].path: "{context}"})

    def _find_read(self) -> bool:
        """A read that mixes two users' records is taken last: that may be the server's fault."""
        ours, theirs = _sentences(self._ours), _sentences(self._theirs)
        found: list[tuple[tuple[bool, bool, bool], Steps]] = []
        for steps in self._reads():
            served = self._read(steps, self._ours.context)
            if served and all(any(text in each for each in served) for text in ours):
                is_mixed = any(text in each for text in theirs for each in served)
                own = [each for each in served if not any(text in each for text in theirs)]
                is_exact = sorted(map(str.strip, own)) == sorted(ours)
                is_in_order = list(map(str.strip, own)) == ours
                if not is_mixed or self._writer.has_users:
                    flaws = is_mixed, not is_exact, not is_in_order
                    found.append((flaws, steps))
            if found and not any(found[-1][0]):
                break
        if found:
            self.mapping[READ] = min(found, key=lambda each: each[0])[1]
        return bool(found)

    def _reads(self) -> Iterator[Steps]:
        readers = [*names.tools_that("read", self._tools), *names.tools_that("search", self._tools)]
        # A listing of everything comes last, since its cap would be shared among the contexts.
        readers.sort(key=lambda t: 0 if self._contexts(t) else 1 if names.queries(t) else 2)
        for tool in readers[:_MOST_TOOLS]:
            named = self._contexts(tool)[:1]
            by_query = names.queries(tool)[:1] * (not self._writer.has_users)
            for context in [*named, *by_query, *[None] * (not self._writer.has_users)]:
                step = _step(
                    tool, names.listing(tool) | ({context.path: "{context}"} if context else {})
                )
                if not (reply := self._reply_to([step], self._ours.context)):
                    continue
                texts = _sentences(self._ours)
                for keys in islice(
                    picks.for_records(reply, texts, self._ours.context), _MOST_PICKS
                ):
                    yield [step | keys]
                yield from self._through_ids(step, reply)

    def _through_ids(self, listing: Message, reply: ToolReply) -> Iterator[Steps]:
        """A listing may give only ids, each of which another tool reads."""
        for keys in islice(picks.for_ids(reply, is_a_listing=True), 4):
            for getter in self._by_id("read", "{item}"):
                steps = [listing | keys, getter]
                if one := self._reply_to(steps, self._ours.context):
                    for own in islice(picks.for_records(one, _sentences(self._ours), ""), 4):
                        yield [steps[0], getter | own]

    def _find_empty(self) -> None:
        """Some servers answer with an error for a context that has no records."""
        self._expect_error(self.mapping[READ], READ, context=self._new_context())

    def _find_recall(self) -> None:
        record, context = self._ours.texts[0], self._ours.context
        for tool in names.tools_that("search", self._tools)[:_MOST_TOOLS]:
            if not (names.queries(tool) and (named := self._contexts(tool))):
                continue
            values = {named[0].path: "{context}", names.queries(tool)[0].path: "{query}"}
            step = _step(tool, names.listing(tool, "{limit}") | values)
            asked = {"context": context, "query": phrase(record), "limit": _RECORDS, "where": None}
            if self._run({RECALL: [step]}, RECALL, **asked) is None:
                continue
            for keys in islice(
                picks.for_records(self._client.last, _sentences(self._ours), context), _MOST_PICKS
            ):
                served = _texts(self._run({RECALL: [step | keys]}, RECALL, **asked))
                if record.sentence in served and set(served) <= set(_sentences(self._ours)):
                    self.mapping[RECALL] = [step | keys]
                    return

    def _find_record_methods(self) -> None:
        """The id is whatever a get, an update or a delete then takes for that record."""
        plain = self._writer.step
        ways = list(islice(picks.for_ids(self._ours.replies[-1], is_a_listing=False), 4))
        ways += [{"id": "{name}"}] * ("{name}" in str(plain))
        for keys in ways:
            self.mapping[WRITE] = [plain | keys]
            written = self._write()
            if written and None not in written.ids and len(set(map(str, written.ids))) == _RECORDS:
                self._find_get(written)
                self._find_update(written)
                self._find_delete(written)
                if self.mapping.keys() & {GET_RECORD, UPDATE_RECORD, DELETE_RECORD}:
                    return
        self.mapping[WRITE] = [plain]

    def _find_get(self, written: _WrittenRecords) -> None:
        asked, text = {"context": written.context, "id": written.ids[0]}, written.texts[0].sentence
        for step in self._by_id("read", "{id}"):
            if self._run({GET_RECORD: [step]}, GET_RECORD, **asked) is None:
                continue
            for keys in islice(picks.for_records(self._client.last, [text], ""), 4):
                found = self._run({GET_RECORD: [step | keys]}, GET_RECORD, **asked)
                if isinstance(found, dict) and found["text"].strip() == text:
                    self.mapping[GET_RECORD] = [step | keys]
                    return

    def _find_update(self, written: _WrittenRecords) -> None:
        (new,), (first, _, last) = new_texts(self._rng, 1), written.texts
        for step in self._by_id("update", "{id}"):
            asked = {"context": written.context, "id": written.ids[1], "text": new.sentence}
            self._run({UPDATE_RECORD: [step]}, UPDATE_RECORD, **asked)
            if self._holds_only(written, [first, new, last]):
                self.mapping[UPDATE_RECORD], written.texts[1] = [step], new
                return

    def _find_delete(self, written: _WrittenRecords) -> None:
        asked = {"context": written.context, "id": written.ids[0]}
        for step in self._by_id("delete", "{id}"):
            self._run({DELETE_RECORD: [step]}, DELETE_RECORD, **asked)
            if self._holds_only(written, written.texts[1:]):
                self.mapping[DELETE_RECORD] = [step]
                if GET_RECORD in self.mapping:
                    self._expect_error(self.mapping[GET_RECORD], GET_RECORD, **asked)
                return

    def _find_erase(self) -> None:
        """It must take one context's records and leave another's, or it may mean something else."""
        for tool in names.tools_that("delete", self._tools)[:_MOST_TOOLS]:
            named = self._contexts(tool)[:1]
            others = [a for a in names.arguments_of(tool) if a.is_required and a not in named]
            if not named or others or not (gone := self._write()) or not (kept := self._write()):
                continue
            step = _step(tool, {named[0].path: "{context}"})
            self._run({ERASE: [step]}, ERASE, context=gone.context)
            self._expect_error(self.mapping[READ], READ, context=gone.context)
            if self._holds_only(gone, []) and self._holds_only(kept, kept.texts):
                self.mapping[ERASE] = [step]
                return

    def _by_id(self, kind: str, placeholder: str) -> Iterator[Message]:
        for tool in names.tools_that(kind, self._tools)[:_MOST_TOOLS]:
            contexts = [each for each in self._contexts(tool) if each in names.users(tool)][:1]
            if (found := names.ids(tool)) and (kind != "update" or names.texts(tool)):
                values = {each.path: "{context}" for each in contexts} | {
                    found[0].path: placeholder
                }
                yield _step(
                    tool,
                    values | ({names.texts(tool)[0].path: "{text}"} if kind == "update" else {}),
                )

    def _contexts(self, tool: Tool) -> list[names.Argument]:
        """The tool's arguments that may be the write's context. One of the same name is first."""
        if not (name := self._writer.context):
            return []
        wanted = {word.removesuffix("s") for word in names.words_in(name)} - {"id"}
        found = names.users(tool) if self._writer.has_users else names.labels(tool)
        alike = [a for a in found if wanted & {word.removesuffix("s") for word in a.words}]
        return sorted(alike, key=lambda each: each.path[-1] != name)

    def _holds_only(self, written: _WrittenRecords, texts: Sequence[Text]) -> bool:
        served = self._read(self.mapping[READ], written.context)
        wanted = {text.word for text in texts}
        words = {text.word for text in written.texts} | wanted
        return served is not None and wanted == {w for w in words if w in " ".join(served)}

    def _expect_error(self, steps: Steps, name: str, **arguments: Any) -> None:
        """The call is about no record, so the words of its error mean that there is none."""
        self.last_error = None
        self._run({name: steps}, name, **arguments)
        if words := picks.for_absence(self.last_error or "", list(map(str, arguments.values()))):
            self.mapping["empty"] = [*self.mapping.get("empty", ()), words]

    def _new_context(self) -> str:
        return f"trial{next(self._numbers)}x"

    def _write(self) -> _WrittenRecords | None:
        written = _WrittenRecords(self._new_context(), new_texts(self._rng, _RECORDS), [], [])
        for text in written.texts:
            self.last_error = None
            written.ids.append(self._run({}, WRITE, context=written.context, text=text.sentence))
            written.replies.append(self._client.last)
            if self.last_error:
                return None
        return written

    def _read(self, steps: Steps, context: str) -> list[str] | None:
        found = self._run({READ: steps}, READ, context=context)
        return None if found is None else _texts(found)

    def _reply_to(self, steps: Steps, context: str) -> ToolReply | None:
        """The last step's reply. Only the first page is asked for, since a later one is empty."""
        last = fill_data(steps[-1], {PAGE: "1", OFFSET: "0"})
        return self._client.last if self._read([*steps[:-1], last], context) else None

    def _run(self, tried: Mapping[str, Steps], name: str, **arguments: Any) -> Any:
        """None if the call fails."""
        keys = {READ: [{"tool": "none yet"}], **self.mapping, **tried}
        with suppress(ValidationError):
            server = replace(self._server, mapping=McpMapping.model_validate(keys))
            try:
                return Operations(server, self._client).run(name, arguments)
            except StoreSignal as signal:
                if isinstance(signal, Failed) and signal.error_type in ("Exit", "Timeout"):
                    raise
                self.last_error = signal.words
        return None


def _step(tool: Tool, values: Mapping[names.ArgumentPath, str]) -> Message:
    arguments = names.filled(tool, values)
    return {"tool": tool.name} | ({"arguments": arguments} if arguments else {})


def _sentences(written: _WrittenRecords) -> list[str]:
    return [text.sentence for text in written.texts]


def _texts(records: Any) -> list[str]:
    return [record["text"] for record in records or ()]
