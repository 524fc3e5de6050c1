"""Values and comments of the YAML files that memsuite writes for people to edit."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

import yaml


def quoted(text: str) -> str:
    """On one line, whatever it holds."""
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=sys.maxsize).strip()


def scalar(text: str) -> str:
    """Without quotes where any YAML reader takes it for this text, even inside brackets."""
    is_plain = re.fullmatch(r"[A-Za-z_.][\w./=-]*", text) and yaml.safe_load(text) == text
    return text if is_plain else quoted(text)


class Comment(NamedTuple):
    line: int
    text: str
    is_alone: bool
    """Nothing else stands on its line."""


def comments_in(text: str) -> Iterator[Comment]:
    """A `#` starts a comment unless it lies within a value. The text must be valid YAML."""
    letters = list(text)
    for token in yaml.scan(text, yaml.BaseLoader):
        for index in range(token.start_mark.index, token.end_mark.index):
            letters[index] = "\n" if letters[index] == "\n" else "x"
    for number, line in enumerate("".join(letters).split("\n"), 1):
        before, mark, rest = line.partition("#")
        if mark:
            yield Comment(number, (mark + rest).rstrip(), not before.strip())
