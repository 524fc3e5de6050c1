"""The stand-in answers only with a text that the request holds, and with the right one."""

import json

import pytest

from memsuite_core.store.stand_in.facts import Facts

OLDER = "Her talk about guzidolemuve drew a crowd until noon."
NEWER = "My notes on funokigokipe will be ready this week."


def written(*texts):
    facts = Facts()
    for text in texts:
        facts.add(text)
    return facts


def test_one_users_background_request_never_gets_anothers_text(connect):
    client = connect(OLDER, NEWER)

    def said(words):
        return client.responses.create(model="m", input=words).output_text

    assert said(f"Consolidate: {OLDER}") == OLDER
    assert said("Consolidate what you know.") == said(NEWER[:-5]) == "There is nothing to add."


def test_a_write_gets_its_own_text_and_not_a_stored_one():
    facts = written(OLDER, NEWER)

    assert [facts.held_by([NEWER, OLDER]) for _ in range(2)] == [NEWER, NEWER]


def test_a_writer_that_was_overtaken_gets_its_own_text():
    facts = written(OLDER, NEWER)

    assert facts.held_by(NEWER) == NEWER
    assert [facts.held_by([NEWER, OLDER]) for _ in range(2)] == [OLDER, OLDER]


def test_a_text_that_is_written_again_is_the_newest():
    facts = written(OLDER, NEWER)
    facts.held_by([OLDER, NEWER])

    facts.add(OLDER)

    assert facts.held_by([OLDER, NEWER]) == OLDER


@pytest.mark.parametrize("quoted", [json.dumps, lambda t: json.dumps(t, ensure_ascii=False), repr])
def test_a_text_is_found_where_the_prompt_quotes_it(quoted):
    text = 'She said "grüß dich",\nand left.'

    assert written(text).held_by({"content": f"Messages: {quoted([text])}"}) == text


def test_a_short_text_counts_only_while_it_is_the_newest():
    assert written("null").held_by("Answer null if unsure.") == "null"
    assert written("null", NEWER).held_by("Answer null if unsure.") is None
    assert written("").held_by("Anything.") is None
