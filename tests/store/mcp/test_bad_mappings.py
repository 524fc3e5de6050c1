"""A fault in a mapping is exit 2, and its message names the key and the fix."""

import re
import sys

import pytest

from memsuite_core import UsageError, check
from memsuite_core.commands.targets import load_target
from tests.support.command import memsuite
from tests.support.mcp_targets import NOTES, SEARCH, USER, mcp_target

READ, WRITE = NOTES["read"], NOTES["write"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"reed": READ}, r"mcp\.reed: unknown key\. Did you mean 'read'"),
        ({"read": READ | {"pik": "a"}}, r"mcp\.read\.pik: unknown key\. Did you mean 'pick'"),
        ({"read_all": READ | {"pik": "a"}}, r"mcp\.read_all\.pik: unknown key"),
        ({"read": READ | {"pick": "notes[."}}, r"mcp\.read\.pick: this is not a JMESPath"),
        ({"read": READ | {"pick": "n[?user=='{context}']"}}, "cannot stand in an expression"),
        ({"read": READ | {"match": "("}}, r"mcp\.read\.match: this is not a regular expression"),
        ({"read": READ | {"arguments": {"user": "{contxt}"}}}, "Did you mean 'context'"),
        ({"read": READ | {"arguments": {"user": "{item}"}}}, "needs a step before this one"),
        ({"read": READ | {"cursor": "next"}}, "need each other"),
        ({"write": WRITE | {"arguments": USER}}, r"mcp\.write: no argument takes the text"),
        ({"write": WRITE | {"id": "note.id"}}, "For an id in the reply, use pick"),
        ({"write": None}, r"mcp\.write: name the tool that saves"),
        ({"read": None}, r"mcp\.read: name the tool that lists"),
        ({"empty": ".*"}, "matches any message"),
    ],
)
def test_what_the_file_alone_shows_is_said_before_anything_runs(tmp_path, keys, message):
    with pytest.raises(UsageError, match=rf"memsuite\.yml:\d+: .*{message}"):
        load_target(mcp_target(tmp_path, mapping=NOTES | keys))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"read": READ | {"arguments": {"usr": "{context}"}}},
            r"read\.arguments\.usr: list_notes: the tool has no such argument\. It takes: user",
        ),
        ({"erase": {"tool": "forget_user"}}, "forget_user: the tool needs 'user'"),
        (
            {"recall": SEARCH | {"arguments": SEARCH["arguments"] | {"limit": "many"}}},
            "the tool takes integer here, not 'many'",
        ),
    ],
)
def test_a_wrong_argument_is_held_to_the_tools_schema(tmp_path, keys, message):
    with pytest.raises(UsageError, match=message):
        check(mcp_target(tmp_path, mapping=NOTES | keys))


def test_a_wrong_tool_is_exit_2_with_the_servers_own_list(tmp_path):
    file = mcp_target(tmp_path, mapping=NOTES | {"read": READ | {"tool": "list_note"}})
    line = file.read_text().splitlines().index("    tool: list_note") + 1

    run = memsuite("check", file)

    assert run.status == 2
    assert f"memsuite.yml:{line}: mcp.read.tool: the server has no tool 'list_note'" in run.stderr
    assert "Did you mean 'list_notes'?" in run.stderr
    assert "search_notes(user, query, limit?)" in run.stderr


def test_a_bare_key_lists_the_tools(tmp_path):
    file = mcp_target(tmp_path, "Weather", None)
    file.write_text(file.read_text() + "mcp:\n")

    with pytest.raises(UsageError, match=r"get_forecast\(city, days\?\)"):
        check(file)


def test_a_command_that_is_no_server_is_named_with_its_last_words(tmp_path):
    command = [sys.executable, "-c", "raise SystemExit('no such flag')"]

    with pytest.raises(UsageError, match=r"command: it did not start as an MCP .*no such flag"):
        check(mcp_target(tmp_path, command=command))


def test_an_unquoted_placeholder_reads_as_a_quoted_one(tmp_path):
    file = mcp_target(tmp_path)
    clean = load_target(file).spec
    file.write_text(re.sub(r"'(\{\w+\})'", r"\1", file.read_text()))

    assert "user: {context}" in file.read_text()
    assert load_target(file).spec == clean
