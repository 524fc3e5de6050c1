"""Carries out the protocol's operations on one process of a server, by the target's mapping."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from memsuite_core.store.json_lines import Message
from memsuite_core.store.mcp import replies
from memsuite_core.store.mcp.tools import Tool, ToolReply, typed
from memsuite_core.store.signals import Failed, Refused, Unsupported
from memsuite_core.target.mcp import (
    CURSOR,
    FROM_THE_STEP_BEFORE,
    ITEM,
    NAME,
    OFFSET,
    PAGE,
    PREVIOUS,
    TAKE_A_TEXT,
    McpMapping,
    ToolCall,
    placeholders_of,
)
from memsuite_core.target.settings import as_list
from memsuite_core.target.templates import fill, fill_data
from memsuite_core.worker.operations import AUDIT, ERASE, GET_RECORD, operation

_MOST_PAGES = 1000


class ToolCaller(Protocol):
    def call(self, tool: str, arguments: Message) -> ToolReply: ...


@dataclass(frozen=True)
class MappedServer:
    """What all the processes of one server share."""

    mapping: McpMapping
    tools: Mapping[str, Tool]
    placeholders: Mapping[str, str]
    numbers: "itertools.count[int]" = field(default_factory=lambda: itertools.count(1))
    owners: dict[str, set[str]] = field(default_factory=dict)
    """For a server that is told no context: those for which each text was written."""


class Operations:
    def __init__(self, server: MappedServer, client: ToolCaller) -> None:
        self._server = server
        self._mapping = server.mapping
        self._client = client
        self._contexts_set_up: set[str] = set()

    def run(self, name: str, arguments: Message) -> Any:
        """The operation's result. Raises StoreSignal."""
        calls, context = self._mapping.operations.get(name), arguments["context"]
        if not calls or (arguments.get("where") and "where" not in placeholders_of(calls)):
            raise Unsupported(name)
        # The names sort in the order of their writes.
        values = {**self._server.placeholders, NAME: f"note-{next(self._server.numbers):06}"}
        values |= arguments
        if name in TAKE_A_TEXT and not self._mapping.sends_contexts:
            self._server.owners.setdefault(arguments["text"].strip(), set()).add(context)
        if operation(name).gives_id:
            return self._write(calls, values)
        if name == ERASE:
            return self._erase(calls, values)
        # A delete that answers "not found" has promised nothing, so that stays an error.
        items = as_list(self._steps(calls, values, may_be_empty=not operation(name).writes))
        if operation(name).writes:
            return None
        if name == AUDIT:
            return list(map(str, items))
        found = replies.records(items, context)
        owners = self._server.owners
        found = [each for each in found if context in owners.get(each["text"].strip(), {context})]
        return next(iter(found), None) if name == GET_RECORD else found

    def _write(self, calls: Sequence[ToolCall], values: Message) -> Any:
        context = values["context"]
        for call in () if context in self._contexts_set_up else self._mapping.setup:
            self._set_up(call, values)
        result = self._steps(calls, values, may_be_empty=False)
        # Only now is it known that the set-up worked, or had been done before.
        self._contexts_set_up.add(context)
        if template := calls[-1].id:
            return fill(template, values)
        return next(iter(as_list(result)), None) if calls[-1].picks else None

    def _set_up(self, call: ToolCall, values: Message) -> None:
        """A server may refuse to make what it has already. If that was not why, the write fails."""
        try:
            self._steps([call], values, may_be_empty=True)
        except Failed as failure:
            if failure.lost_contact:
                raise

    def _erase(self, calls: Sequence[ToolCall], values: Message) -> None:
        """A listing may be capped, so one that feeds the deletes is repeated while it changes."""
        self._contexts_set_up.discard(values["context"])
        if calls[-1].placeholders.isdisjoint(FROM_THE_STEP_BEFORE):
            self._steps(calls, values, may_be_empty=False)
            return
        last = None
        for _ in range(_MOST_PAGES):
            listing = self._steps(calls[:-1], values, may_be_empty=True)
            if not listing or listing == last:
                return
            self._step(calls[-1], values, listing, may_be_empty=False)
            last = listing

    def _steps(self, calls: Sequence[ToolCall], values: Message, may_be_empty: bool) -> Any:
        """What the last step gave. A step that feeds the next may always find nothing."""
        result = None
        for call in calls:
            result = self._step(call, values, result, may_be_empty or call is not calls[-1])
        return result

    def _step(self, call: ToolCall, values: Message, previous: Any, may_be_empty: bool) -> Any:
        values = values | {PREVIOUS: "" if previous is None else previous}
        if ITEM not in call.placeholders:
            return self._pages(call, values, may_be_empty)
        results = (
            self._pages(call, values | {ITEM: item}, may_be_empty) for item in as_list(previous)
        )
        return [item for result in results for item in as_list(result)]

    def _pages(self, call: ToolCall, values: Message, may_be_empty: bool) -> Any:
        found: list[Any] = []
        last, cursor = None, None
        for number in range(1, _MOST_PAGES + 1):
            place = {PAGE: number, OFFSET: len(found), CURSOR: cursor}
            reply = self._call(call, values | place, may_be_empty)
            # Plain words after the first page say that the pages have run out.
            pick = replies.picked if found else self._picked
            value = reply and pick(call, reply)
            if call.placeholders.isdisjoint(place):
                return value
            if not value or value == last:
                break
            found, last = found + as_list(value), value
            if call.cursor and not (cursor := reply and replies.search(call.cursor, reply)):
                break
        return found

    def _call(self, call: ToolCall, values: Message, may_be_empty: bool) -> ToolReply | None:
        """None if the server says that there is no such record."""
        schema = self._server.tools[call.tool].schema
        reply = self._client.call(
            call.tool, typed(fill_data(call.arguments, values), schema, schema)
        )
        if not replies.is_error(reply, self._mapping.errors):
            return reply
        if replies.says(reply, self._mapping.refusals):
            raise Refused(replies.words_of(reply))
        if may_be_empty and replies.says(reply, self._mapping.empty):
            return None
        raise Failed("ToolError", replies.words_of(reply))

    def _picked(self, call: ToolCall, reply: ToolReply) -> Any:
        """Words in place of data may be an error, so they never pass for an empty list."""
        value = replies.picked(call, reply)
        if value is None and not replies.data_in(reply):
            if replies.says(reply, self._mapping.empty):
                return None
            raise Failed(
                "ToolError", f"{call.tool} gave no JSON to pick from: {replies.words_of(reply)}"
            )
        return value
