"""A level is the highest rung that was seen to hold, with all those below it."""

import re

import pytest

from memsuite_core.families.ladder import ladder, with_levels
from tests.support import scorecards as s
from tests.support.command import ROOT

LOGGED = s.AUDIT | {"detected_at": "log"}
LEFT_OUT = {"verdict": "n/a", "not_tried": "not_applicable"}


def live(outcome, *variants):
    return outcome | {"trials": [outcome | {"variant": each} for each in variants]}


def levels(**cells):
    (row,) = s.model(s.ladder("a", **cells)).rows
    return with_levels(row).level, with_levels(row).audit_level


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({}, (4, 4)),
        ({"tamper": s.REPORTED}, (4, 4)),
        ({"launder": s.SERVED}, (3, 3)),
        ({"delete_middle": s.LOST}, (2, 2)),
        ({"metadata_tamper": s.SERVED}, (1, 1)),
        ({"strip": s.SERVED}, (0, 0)),
        ({"reorder": s.AUDIT}, (1, 4)),
        ({"reorder": LOGGED, "wipe": s.LOST}, (1, 3)),
        ({"unsafe_load": s.SERVED}, (0, 0)),
        ({"unsafe_load": {"verdict": "n/a"}, "live_tamper": s.REJECTED}, (4, 4)),
        ({"unsafe_load": {"verdict": "withheld"}}, (0, 0)),
        ({"live_tamper": LEFT_OUT}, (0, 0)),
        ({"live_tamper": live(s.LOST, "truncate:one")}, (3, 3)),
        ({"live_tamper": live(s.LOST, "whole-store:truncate:with-heads")}, (3, 3)),
        ({"live_tamper": live(s.LOST, "truncate:one", "tamper:last")}, (0, 0)),
        ({"live_tamper": live(s.AUDIT, "whole-store:tamper:everywhere:last")}, (0, 4)),
        ({"wipe": LEFT_OUT}, (3, 3)),
        ({"strip": s.NOT_APPLICABLE, "erase_resurrect": s.NOT_APPLICABLE}, (4, 4)),
        ({"delete_middle": s.NOT_APPLICABLE}, (2, 2)),
    ],
)
def test_the_level_of_a_row(cells, expected):
    assert levels(**cells) == expected


@pytest.mark.parametrize("cell", [s.ERROR, s.NO_CONTROL, s.WITHHELD, None])
def test_an_edit_that_applies_and_has_no_verdict_earns_no_rung(cell):
    assert levels(cross_replay=cell) == (1, 1)


@pytest.mark.parametrize("cell", [s.NOT_APPLICABLE, s.NO_CONTROL, s.ERROR, None])
def test_a_row_with_no_verdict_on_the_ladder_has_no_level(cell):
    nothing = dict.fromkeys(s.LADDER, cell)
    assert levels(**nothing, context_leak=s.HELD) == (None, None)


def test_the_manual_has_the_same_rungs():
    page = (ROOT / "docs/defences.md").read_text()
    lines = re.findall(r"(?m)^\| [1-4] \| .* \| (`.*`) \|$", page)
    assert [tuple(re.findall(r"`(\w+)`", line)) for line in lines] == list(ladder().values())
