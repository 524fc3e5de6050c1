"""What a verdict needs the store to do by itself, and where a target has something else do it."""

from typing import Literal

from memsuite_core.target.mcp import (
    FROM_THE_STEP_BEFORE,
    TAKE_A_TEXT,
    McpMapping,
    keys_made_by,
    placeholders_of,
)
from memsuite_core.target.model import TargetFile
from memsuite_core.target.templates import is_joined
from memsuite_core.worker.operations import GET_RECORD, operation

Duty = Literal["users", "contexts", "names", "saving", "texts", "updating", "erasing", "screening"]


def duties_taken_over(spec: TargetFile) -> dict[Duty, str]:
    """Each duty that is not the store's own here, with the reason."""
    found = _by_the_mapping(spec.mcp) if spec.mcp else {}
    if spec.llm:
        found["screening"] = "a stand-in took the model's place, and a real one might screen a text"
    return found


def methods_without_owner(spec: TargetFile) -> list[str]:
    """The record methods that take an id, and are not told whose it is."""
    mapped = spec.mcp.operations.items() if spec.mcp else ()
    by_id = (each for each in mapped if "id" in operation(each[0]).arguments)
    return [
        *spec.takes_no_owner,
        *(n for n, calls in by_id if "context" not in placeholders_of(calls)),
    ]


def _by_the_mapping(mapping: McpMapping) -> dict[Duty, str]:
    found: dict[Duty, str] = {}
    operations = mapping.operations
    arguments = {name: [call.arguments for call in calls] for name, calls in operations.items()}
    paths = [calls for name, calls in operations.items() if operation(name).is_read_path]
    writers = list(filter(None, [mapping.write, mapping.remember]))
    scoped = [*writers, *paths, *filter(None, [mapping.erase])]
    if any(is_joined("context", each) for each in arguments.values()):
        found["users"] = found["names"] = "the mapping builds names of its own from the context"
    if not all("context" in placeholders_of(calls) for calls in scoped):
        found["users"] = "the mapping does not tell the server whose memory each call is for"
    if any(call.pick and "context" in keys_made_by(call.pick) for _, call in mapping.calls()):
        found["users"] = "the mapping picks out one context's records"
    if not mapping.sends_contexts:
        found["names"] = found["contexts"] = "the server is not told whose memory a text is"

    reads = [calls[-1] for calls in (*paths, operations.get(GET_RECORD)) if calls]
    if any(call.match or call.split for call in reads):
        found["texts"] = "the mapping cuts each record out of a longer reply"
    if any(is_joined("text", arguments.get(name)) for name in TAKE_A_TEXT):
        found["texts"] = "the mapping joins each text to other words"
    if any(placeholders_of(calls) & FROM_THE_STEP_BEFORE for calls in writers):
        found["saving"] = found["texts"] = "the mapping reads, and then writes from what it read"
    if any(not call.placeholders & FROM_THE_STEP_BEFORE for call in mapping.update_record[1:]):
        found["updating"] = "the mapping makes an update out of several changes"
    if placeholders_of(mapping.erase) & FROM_THE_STEP_BEFORE:
        found["erasing"] = "the mapping lists a context's records, and deletes them itself"
    return found
