import re
from urllib.parse import unquote

from hypothesis import given, settings
from hypothesis import strategies as st

from memsuite_core.commands.baseline.compare import gated
from memsuite_core.reports import annotations
from memsuite_core.reports.workflow_command import annotation
from tests.support.scorecards import model

AWKWARD = st.lists(st.sampled_from([*"%\r\n:,=a ", "::", "%0A"])).map("".join)


def render(cells, fail_on=("accepted",), **row):
    cells = [{"attack": f"a{n}", "attack_version": 1, **cell} for n, cell in enumerate(cells)]
    results = model({"target": "notes", "cells": cells, **row})
    return annotations.render(gated(results, fail_on))


@settings(derandomize=True, deadline=None)
@given(AWKWARD, AWKWARD)
def test_the_runner_reads_back_the_title_and_the_message(title, message):
    line = re.fullmatch(
        r"::error title=([^:,\r\n]*)::([^\r\n]*)", annotation("error", title, message)
    )

    assert (unquote(line[1]), unquote(line[2])) == (title, message)


def test_a_long_message_is_cut_to_the_limit():
    assert len(unquote(annotation("error", "", "%" * 9000).split("::")[2])) == 4096


def test_too_many_are_gathered_in_the_last():
    lines = render([{"verdict": "accepted"}] * 14)

    assert len(lines) == 9
    assert lines[-1].startswith("::error title=6 more::notes: a8 accepted;")
    assert "a13" in lines[-1]


def test_only_what_stops_the_build_is_an_error():
    cells = [{"verdict": "accepted"}, {"verdict": "error"}, {"verdict": "rejected"}]

    assert [line.split(" title=notes%3A ")[0] for line in render(cells)] == ["::error"] * 2
    assert [line.partition(" ")[0] for line in render(cells, ())] == ["::error", "::warning"]


def test_a_failed_control_is_named_once():
    cells = [{"verdict": "n/a", "control_failed": True, "reason": "it forgot"}] * 3
    lines = render(cells, controls=[{"name": "restart", "passed": False, "reason": "it forgot"}])

    assert lines == ["::error title=notes%3A a control failed::it forgot"]
