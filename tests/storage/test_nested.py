"""A value inside another is changed in the form in which it is stored."""

import gzip

import msgpack
import pytest

from memsuite_core.storage.values.fields import MISSING
from memsuite_core.storage.values.nested import opened, with_inner


@pytest.mark.parametrize(
    ("value", "steps", "new", "expected"),
    [
        ('{"a":  [1, 2]}', ("a", 1), 3, '{"a":  [1, 3]}'),
        ({"a": '{"b": 1, "c": 2}'}, ("a", "b"), MISSING, {"a": '{"c": 2}'}),
        (b'{"a": 1}\n{"a": 2}\n', (1, "a"), 3, b'{"a": 1}\n{"a": 3}\n'),
        (msgpack.packb({"a": [b"x"]}), ("a", 0), b"y", msgpack.packb({"a": [b"y"]})),
    ],
)
def test_only_the_inner_value_changes(value, steps, new, expected):
    assert with_inner(value, steps, new) == expected


def test_compressed_lines_are_packed_again():
    changed = with_inner(gzip.compress(b"one\ntwo\n"), (0,), MISSING)

    assert gzip.decompress(changed) == b"two\n"


@pytest.mark.parametrize(
    "value", [None, 7, "a text", "two\nlines", b"\xff\n", [0.5, 0.25], "[0.5]"]
)
def test_a_plain_value_or_a_vector_holds_no_others(value):
    assert opened(value) is None
