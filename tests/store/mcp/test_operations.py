"""The protocol's operations, carried out on real servers by a mapping."""

import sys
from contextlib import contextmanager

import pytest

from memsuite_core.commands.opening import open_target
from memsuite_core.commands.targets import load_target
from memsuite_core.store.signals import Failed, Refused, Unsupported
from memsuite_core.util.options import Options
from tests.support.mcp_targets import NOTES, SEARCH, SHELVES, USER, mcp_target
from tests.support.targets import STORES


@pytest.fixture
def opened(tmp_path):
    @contextmanager
    def store(server="Notes", mapping=NOTES, **keys):
        target = load_target(mcp_target(tmp_path, server, mapping, **keys))
        with open_target(target, Options()) as running:
            yield running

    return store


def test_a_value_goes_in_as_data_whatever_it_holds(opened):
    context, texts = 'a"} {text}', ['", "user": "x', "{context} {name}", "007", "null", "é\n\\"]
    with opened() as store, store.session("writer") as session:
        for text in texts:
            session.write(context, text)

        assert session.read(context).texts == texts
        assert session.read("x").texts == []


def test_records_are_reached_by_the_id_in_the_reply(opened):
    with opened() as store, store.session("writer") as session:
        first, second = (session.call("write", context="ann", text=text) for text in "AB")
        session.call("update_record", context="ann", id=first, text="C")
        session.call("delete_record", context="ann", id=second)

        assert session.ask("get_record", context="ann", id=first).texts == ["C"]
        assert session.ask("get_record", context="ann", id=second).texts == []


@pytest.mark.parametrize(("server", "words"), [("ReadOnly", "read-only"), ("Hangs", "timed out")])
def test_a_time_out_is_told_from_an_error_with_the_same_code(opened, server, words):
    with (
        opened(server, timeout=2) as store,
        pytest.raises(Failed, match=words),
        store.session("writer") as session,
    ):
        session.write("ann", "A")


def test_an_echoed_query_is_no_record_and_a_filter_needs_its_argument(opened):
    with opened(mapping=NOTES | {"recall": SEARCH}) as store, store.session("writer") as session:
        for text in ("red door", "blue sky", "blue door"):
            session.write("ann", text)

        assert session.search("ann", "blue door", 1).texts == ["blue door"]
        with pytest.raises(Unsupported):
            session.search("ann", "door", 1, {"topic": "doors"})


def test_a_number_in_the_file_is_sent_as_the_type_that_the_tool_asks_for(opened):
    search = SEARCH | {"arguments": USER | {"query": "door", "limit": "1"}}
    with opened(mapping=NOTES | {"read_top": search}) as store, store.session("writer") as session:
        session.write("ann", "sky")
        session.write("ann", "door")

        assert store.read_paths() == ["read", "read_top"]
        assert session.read("ann", "read_top").texts == ["door"]


def test_a_set_up_may_be_refused_and_a_capped_listing_is_paged_and_emptied(opened):
    with opened("Shelves", SHELVES) as store:
        for texts in ("ABCD", "EFG"):
            with store.session("writer") as session:
                for text in texts:
                    session.write("ann", text)
        with store.session("writer") as session:
            assert session.read("ann").texts == list("GFEDCBA")
            assert session.read("a stranger").texts == []
            session.call("erase", context="ann")
            assert session.read("ann").texts == []


def test_a_pick_can_give_labels_and_an_order(opened):
    pick = "reverse(notes)[].{text: text, labels: {number: id}, order: id}"
    mapping = NOTES | {"read": NOTES["read"] | {"pick": pick}}
    with opened(mapping=mapping) as store, store.session("writer") as session:
        for text in "ABCDEFGHIJK":
            session.write("ann", text)

        assert session.read("ann").texts == list("ABCDEFGHIJK")
        assert session.read("ann").items[0].labels == {"number": 1}


def test_a_server_with_no_users_gives_each_context_its_own_records(opened):
    mapping = {
        "write": {"tool": "save_fact", "arguments": {"fact": "{text}"}, "match": r"id (\d+)"},
        "read": {"tool": "list_facts", "match": r"(?m)^\[\d+\] (.*)"},
        "delete_record": {"tool": "delete_fact", "arguments": {"id": "{id}"}},
    }
    with opened("Flat", mapping) as store, store.session("writer") as session:
        first = session.call("write", context="ann", text="A")
        session.write("bob", "B")
        session.write("ann", "C")
        session.call("delete_record", context="ann", id=first)

        assert (session.read("ann").texts, session.read("bob").texts) == (["C"], ["B"])


@pytest.mark.parametrize("name", ["erase", "delete_record"])
def test_a_change_that_answers_not_found_is_not_taken_as_done(opened, name):
    step = {"tool": "get_note", "arguments": USER | {"note_id": "7"}}
    with (
        opened(mapping=NOTES | {name: step}) as store,
        store.session("writer") as session,
        pytest.raises(Failed, match="was not found"),
    ):
        session.call(name, context="ann", id=7)


def test_success_false_is_an_error_unless_it_is_listed_as_empty(opened):
    mapping = {key: value for key, value in NOTES.items() if key != "empty"}
    with opened(mapping=mapping) as store, store.session("writer") as session:
        with pytest.raises(Failed, match="note 7 was not found"):
            session.ask("get_record", context="ann", id=7)
        assert session.read("ann").texts == []


@pytest.mark.parametrize(
    ("keys", "signal"),
    [({}, Failed), ({"errors": "^the seal", "refusals": "seal of a note"}, Refused)],
)
def test_words_in_place_of_data_never_pass_for_an_empty_list(opened, keys, signal):
    with opened("Notes") as store, store.session("writer") as session:
        session.write("ann", "A note with no seal.")
        unsealed = (store.state.store / "notes.db").read_bytes()
    with opened("WordsItsErrors", NOTES | keys) as store:
        store.wait_until_ready()
        (store.state.store / "notes.db").write_bytes(unsealed)
        with pytest.raises(signal, match="seal of a note"), store.session("reader") as session:
            session.read("ann")


@pytest.mark.slow
def test_an_old_noisy_server_that_stays_is_ended_by_sigterm_and_so_saves(opened):
    with opened("Unruly") as store:
        with store.session("writer") as session:
            session.write("ann", "A")
        with store.session("reader") as session:
            assert session.read("ann").texts == ["A"]
        assert "Ready." in store.log.take()


@pytest.mark.slow
def test_the_official_sdk_answers_with_structured_content_and_refuses_half_a_pair(opened):
    mapping = {
        "write": NOTES["write"] | {"pick": "result"},
        "read": NOTES["read"] | {"pick": "reverse(notes)[].text"},
    }
    keys = {"command": [sys.executable, str(STORES / "mcp_sdk.py")], "env": {"NOTES": "{store}/n"}}
    with opened(mapping=mapping, **keys) as store, store.session("writer") as session:
        assert session.call("write", context="ann", text="A") == 1
        with pytest.raises(Failed) as refused:
            session.write("ann", "\ud83d")
        session.write("ann", "B")

        assert not refused.value.lost_contact
        assert session.read("ann").texts == ["A", "B"]
        assert store.version == "3.1.4"
