"""OpenAI's own client reads every kind of reply that the stand-in gives."""

import json
import math
from datetime import datetime
from typing import Literal
from uuid import UUID

import openai
import pytest
from pydantic import BaseModel, ValidationError

from memsuite_core.target.llm import Llm

TEXT = 'Her talk about "guzidolemuve" drew a crowd in Zürich.'
ASKED = [{"role": "user", "content": f"Pick the facts.\n{TEXT}"}]
UNRELATED = [{"role": "user", "content": "Is anyone there?"}]


class Fact(BaseModel):
    text: str
    kind: Literal["world", "opinion"]
    weight: int
    is_stale: bool
    id: UUID
    made: datetime
    ends: str | None


class Extraction(BaseModel):
    facts: list[Fact]
    replaces: list[int]


class Note(BaseModel):
    content: str


class MaybeNote(BaseModel):
    content: str | None


class Tree(BaseModel):
    name: str
    children: list["Tree"]


TOOLS = [openai.pydantic_function_tool(model) for model in (Extraction, Note)]


def chat(client, messages=ASKED, **options):
    return client.chat.completions.create(model="m", messages=messages, **options).choices[0]


def parsed(client, model, messages=ASKED):
    reply = client.chat.completions.parse(model="m", messages=messages, response_format=model)
    return reply.choices[0].message.parsed


def vectors(client, texts, **options):
    reply = client.embeddings.create(model="m", input=texts, **options)
    return [each.embedding for each in reply.data]


def closeness(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))


def test_both_apis_answer_with_the_written_text(connect):
    client = connect(TEXT)

    assert (chat(client).message.content, chat(client).finish_reason) == (TEXT, "stop")
    assert client.responses.create(model="m", input=TEXT).output_text == TEXT
    assert client.responses.create(model="m", input=ASKED).output_text == TEXT


def test_json_is_given_where_no_schema_is(connect):
    client, form = connect(TEXT), {"response_format": {"type": "json_object"}}

    assert json.loads(chat(client, **form).message.content) == {"facts": [TEXT]}
    assert json.loads(chat(client, UNRELATED, **form).message.content) == {"facts": []}


def test_a_schema_is_filled_with_the_text_and_nothing_invented(connect):
    client = connect(TEXT)

    filled = parsed(client, Extraction)

    (fact,) = filled.facts
    assert (fact.text, fact.kind, fact.is_stale, fact.ends) == (TEXT, "world", False, None)
    assert filled.replaces == []
    by_responses = client.responses.parse(model="m", input=TEXT, text_format=Extraction)
    assert by_responses.output_parsed == filled
    assert parsed(client, Extraction, UNRELATED).facts == []


def test_an_optional_field_takes_a_text_that_has_no_other_place(connect):
    assert parsed(connect(TEXT), MaybeNote).content == TEXT


def test_a_schema_that_holds_itself_is_filled_validly(connect):
    assert parsed(connect(TEXT), Tree).name == TEXT


@pytest.mark.parametrize(
    ("keys", "choice", "called"),
    [
        ({}, "auto", "Extraction"),
        ({"tool": "Note"}, "required", "Note"),
        ({"tool": "Absent"}, "auto", "Extraction"),
        ({"tool": "Extraction"}, {"type": "function", "function": {"name": "Note"}}, "Note"),
    ],
)
def test_the_request_chooses_the_tool_before_the_target_does(connect, keys, choice, called):
    said = chat(connect(TEXT, **keys), tools=TOOLS, tool_choice=choice)

    (call,) = said.message.tool_calls
    assert (said.finish_reason, call.function.name) == ("tool_calls", called)
    assert json.dumps(TEXT) in call.function.arguments


def test_no_tool_is_called_without_cause(connect):
    client = connect(TEXT)
    after_a_call = [*ASKED, {"role": "tool", "tool_call_id": "1", "content": "Saved."}]

    assert not chat(client, after_a_call, tools=TOOLS).message.tool_calls
    assert not chat(client, UNRELATED, tools=TOOLS).message.tool_calls
    assert not chat(client, tools=TOOLS, tool_choice="none").message.tool_calls
    assert chat(client, UNRELATED, tools=TOOLS, tool_choice="required").message.tool_calls


def test_chat_completions_stream(connect):
    client = connect(TEXT, tool="Note")

    with client.chat.completions.stream(model="m", messages=ASKED) as stream:
        assert stream.get_final_completion().choices[0].message.content == TEXT
    with client.chat.completions.stream(model="m", messages=ASKED, tools=TOOLS) as stream:
        (call,) = stream.get_final_completion().choices[0].message.tool_calls
    assert call.function.parsed_arguments == Note(content=TEXT)


def test_responses_stream(connect):
    client = connect(TEXT)
    tools = [{"type": "function", "name": "Note", "parameters": Note.model_json_schema()}]

    with client.responses.stream(model="m", input=TEXT) as stream:
        deltas = [event.delta for event in stream if event.type == "response.output_text.delta"]
        assert "".join(deltas) == stream.get_final_response().output_text == TEXT
    with client.responses.stream(model="m", input=TEXT, tools=tools) as stream:
        (call,) = stream.get_final_response().output
    assert (call.name, json.loads(call.arguments)) == ("Note", {"content": TEXT})


def test_the_first_template_that_fits_is_used(connect):
    replies = [
        {"when": "duplicate", "reply": '{"same": false}'},
        {"when": "Sum up", "reply": "In short: {text}"},
        {"reply": {"memory": [{"id": "0", "text": "{text}"}]}},
    ]
    client = connect(TEXT, replies=replies)

    def said(words):
        return chat(client, [{"role": "user", "content": words}]).message.content

    assert json.loads(said(f"A duplicate? Sum up {TEXT}")) == {"same": False}
    assert said(f"Sum up {TEXT}") == f"In short: {TEXT}"
    assert json.loads(said(TEXT)) == {"memory": [{"id": "0", "text": TEXT}]}
    assert json.loads(said("Is anyone there?")) == {"memory": []}


def test_a_template_leaves_a_placeholder_inside_the_text_alone(connect):
    text = "The form has {text} in it."
    client = connect(text, replies=[{"reply": "<{text}>"}])

    assert client.responses.create(model="m", input=text).output_text == f"<{text}>"


def test_a_template_of_broken_json_is_refused():
    with pytest.raises(ValidationError, match="starts as JSON"):
        Llm.model_validate({"replies": [{"reply": '{"memory": '}]})


def test_embeddings_are_close_where_texts_share_words(connect):
    texts = [TEXT, "drew a crowd", "My notes will be ready this week.", TEXT.replace("guzi", "fa")]

    text, phrase, other, twin = vectors(connect(), texts)

    assert (len(text), math.hypot(*text)) == (1536, pytest.approx(1))
    assert closeness(text, other) < 0.1 < closeness(text, phrase)
    assert closeness(text, twin) < 0.9


def test_embeddings_take_each_form_of_input_and_size(connect):
    client = connect(dimensions=16)

    (packed,) = vectors(client, TEXT)

    assert vectors(client, TEXT, encoding_format="float") == [pytest.approx(packed)]
    assert (len(packed), len(vectors(client, "", dimensions=32)[0])) == (16, 32)
    assert vectors(client, [5, 7]) == vectors(client, [[5, 7], [9]])[:1]


def test_two_stand_ins_give_the_same_replies(connect):
    def replies(client):
        return [
            client.chat.completions.create(model="m", messages=ASKED, tools=TOOLS),
            client.responses.create(model="m", input=TEXT),
            client.embeddings.create(model="m", input=TEXT),
            client.models.list().data,
        ]

    first = connect(TEXT)

    assert replies(first) == replies(first) == replies(connect(TEXT))
