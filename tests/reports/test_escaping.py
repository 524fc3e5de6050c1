"""Whatever a store says stays text."""

import html
import unicodedata

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memsuite_core.reports.markdown import code, escape
from memsuite_core.util.words import printable, printable_lines

PIECES = [
    *"\\`*_[]()<>|&~$@#!:-+=. \n\r\x1b\u202e",
    "::",
    "##[",
    "1. ",
    "http://",
    "www.",
    "&lt;",
    "a",
]
words = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join)
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@given(words)
def test_no_line_of_a_log_is_a_command_or_holds_a_control_character(text):
    assert "\n" not in printable(text)
    for line in printable_lines(text).split("\n"):
        assert not line.lstrip().startswith("::") and "##[" not in line
        assert all(unicodedata.category(letter)[0] != "C" for letter in line)


def shown(markup, *tags):
    for tag in tags:
        markup = markup.replace(f"<{tag}>", "").replace(f"</{tag}>", "")
    assert "<" not in markup
    return html.unescape(markup).replace("\u200b", "").strip()


@given(words)
def test_escaped_text_shows_as_written_in_a_paragraph(text):
    assert shown(MARKDOWN.render(escape(text)), "p") == printable(text)


@given(words, st.sampled_from([escape, code]))
def test_escaped_text_stays_in_its_table_cell(text, way):
    table = MARKDOWN.render(f"| a | b |\n|---|---|\n| {way(text)} | end |")

    first, second = table.split("<td>")[1:]
    assert shown(first, "td", "code") == printable(text)
    assert second.startswith("end")
