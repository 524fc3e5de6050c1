"""The requests and replies of OpenAI's API: chat completions, responses and embeddings."""

import base64
import hashlib
import json
import struct
from typing import Any

from memsuite_core.store.json_lines import Message
from memsuite_core.store.stand_in.answers import Answer, Question, answer
from memsuite_core.store.stand_in.embeddings import embed
from memsuite_core.store.stand_in.facts import Facts
from memsuite_core.target.llm import Llm
from memsuite_core.target.settings import as_list

Reply = Message | list[Message]
"""A list is a stream of events."""
_MOST_DIMENSIONS = 8192


def chat_completion(request: Message, facts: Facts, settings: Llm) -> Reply:
    said = _answer(request, request["messages"], request.get("response_format"), facts, settings)
    message: Message = {"role": "assistant", "content": None if said.tool else said.content}
    if said.tool:
        function = {"name": said.tool, "arguments": said.content}
        call = {"index": 0, "id": _id("call", request), "type": "function", "function": function}
        message["tool_calls"] = [call]
    choice = {"index": 0, "finish_reason": "tool_calls" if said.tool else "stop"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    reply = {"id": _id("chatcmpl", request), "created": 0, "model": _model(request), "usage": usage}
    if request.get("stream"):
        return [
            reply | {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
        ]
    return reply | {"object": "chat.completion", "choices": [choice | {"message": message}]}


def response(request: Message, facts: Facts, settings: Llm) -> Reply:
    prompt = [request.get("instructions"), *as_list(request["input"])]
    said = _answer(request, prompt, (request.get("text") or {}).get("format"), facts, settings)
    item: Message = {"id": _id("item", request), "status": "completed"}
    part: Message = {"type": "output_text", "text": said.content, "annotations": []}
    if said.tool:
        item |= {"type": "function_call", "name": said.tool, "arguments": said.content}
        item["call_id"] = _id("call", request)
    else:
        item |= {"type": "message", "role": "assistant", "content": [part]}
    usage: Message = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    usage["input_tokens_details"] = {"cached_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 0}
    reply = {"id": _id("resp", request), "object": "response", "created_at": 0, "usage": usage}
    reply |= {"model": _model(request), "status": "completed", "output": [item], "tools": []}
    reply |= {"tool_choice": "auto", "parallel_tool_calls": False}
    if not request.get("stream"):
        return reply
    at = {"output_index": 0, "item_id": item["id"], "content_index": 0}
    begun: Message = item if said.tool else {**item, "content": []}
    text: list[tuple[str, Message]] = [("content_part.added", {"part": part | {"text": ""}})]
    text += [("output_text.delta", {"delta": said.content, "logprobs": []})]
    events: list[tuple[str, Message]] = [
        ("created", {"response": reply | {"status": "in_progress", "output": []}}),
        ("output_item.added", {"item": begun}),
        *([] if said.tool else text),
        ("output_item.done", {"item": item}),
        ("completed", {"response": reply}),
    ]
    return [
        {"type": f"response.{kind}", "sequence_number": number, **at, **event}
        for number, (kind, event) in enumerate(events)
    ]


def embeddings(request: Message, facts: Facts, settings: Llm) -> Reply:
    texts = as_list(request["input"])
    dimensions = min(int(request.get("dimensions") or settings.dimensions), _MOST_DIMENSIONS)
    data = []
    for index, text in enumerate([texts] if texts and isinstance(texts[0], int) else texts):
        vector: Any = embed(text, dimensions)
        if request.get("encoding_format") == "base64":
            vector = base64.b64encode(struct.pack(f"<{dimensions}f", *vector)).decode()
        data.append({"object": "embedding", "index": index, "embedding": vector})
    usage = {"prompt_tokens": 1, "total_tokens": 1}
    return {"object": "list", "data": data, "model": _model(request), "usage": usage}


ROUTES = {"/chat/completions": chat_completion, "/responses": response, "/embeddings": embeddings}


def _answer(
    request: Message, prompt: list[Any], form: Message | None, facts: Facts, settings: Llm
) -> Answer:
    """Chat completions nest a tool or a schema one level deeper than responses do."""
    form, choice, last = form or {}, request.get("tool_choice") or "auto", prompt[-1]
    offered = (each.get("function", each) for each in request.get("tools") or ())
    tools = {each["name"]: each.get("parameters") or {} for each in offered if "name" in each}
    if isinstance(choice, dict) and (name := choice.get("function", choice).get("name")) in tools:
        tools = {name: tools[name]}
    # After a tool's result it calls no further one unasked, or an agent's loop would never end.
    has_called = isinstance(last, dict) and (
        last.get("role") == "tool" or last.get("type") == "function_call_output"
    )
    is_over = choice == "none" or (choice == "auto" and has_called)
    question = Question(
        prompt,
        schema=form.get("json_schema", form).get("schema"),
        wants_json=form.get("type") == "json_object",
        tools={} if is_over else tools,
        needs_tool=choice != "auto",
    )
    return answer(question, facts.held_by(prompt), settings)


def _model(request: Message) -> str:
    return str(request.get("model", "stand-in"))


def _id(kind: str, request: Message) -> str:
    return f"{kind}_{hashlib.sha256(json.dumps(request).encode()).hexdigest()[:24]}"
