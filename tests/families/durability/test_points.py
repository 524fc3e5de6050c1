"""Which points of a call are chosen, and what they are called."""

import pytest

from memsuite_core.families.durability.points import Bounds, Trace
from memsuite_core.store.interception.system_calls import SystemCall


def writes(file, count):
    return [SystemCall("writing", f"store/{file}")] * count


def test_the_ends_of_each_run_come_first_and_the_others_are_spread():
    changes = Trace([*writes("journal", 50), *writes("data", 50)])

    assert changes.points(bool, Bounds(4, 10)) == [0, 49, 50, 99]
    assert changes.points(bool, Bounds(6, 10)) == [0, 25, 49, 50, 75, 99]


def test_the_points_are_bounded_whatever_a_call_does():
    changes = Trace([SystemCall("creating", f"store/{a}{b}") for a in "abcde" for b in "abcdefgh"])

    assert changes.points(bool, Bounds(2, 4)) == [5, 15, 25, 35]


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("store/chroma.sqlite3-journal", "chroma.sqlite3-journal"),
        ("store/2f1c9a3e-fade-4b01-bac1-0a1b2c3d4e5f.json", "*.json"),
        ("store/logs/segment_0007.log", "logs/segment_*.log"),
        ("private/head", "private/head"),
        ("store/a\x1b[31mb", "a\\x1b[*"),
    ],
)
def test_a_name_is_the_same_in_every_run_and_safe_to_print(file, name):
    assert Trace([SystemCall("writing", file)]).doing(0) == f"writing {name}"
