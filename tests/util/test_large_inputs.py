"""Files that are built to take memory. Each is refused in a few words, under a cap."""

import pytest

from memsuite_core.reports.formats.json import read_results, results_json, write_results
from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.json_file import excess_of
from tests.scorecard.rows import results, row
from tests.support.command import memsuite

CAPS = {"RLIMIT_AS": 1 << 30, "RLIMIT_CPU": 60}
CELL = '{"rows": [{"target": "a", "cells": [{"attack": "a", "attack_version": 1, %s}]}]}'


def many(item, number):
    return ",".join([item] * number)


def keys(number, value="0"):
    return ",".join(f'"k{n}": {value}' for n in range(number))


RESULTS = {
    "a million empty rows": lambda: f'{{"rows": [{many("{}", 10**6)}]}}',
    "fewer empty rows": lambda: f'{{"rows": [{many("{}", 400_000)}]}}',
    "numbers for rows": lambda: f'{{"rows": [{many("0", 3 * 10**6)}]}}',
    "lists in lists": lambda: f'{{"rows": [{many("[]", 10**7)}]}}',
    "unknown keys": lambda: f"{{{keys(10**6)}}}",
    "unknown keys in channels": lambda: CELL % f'"channels": {{{keys(300, f"{{{keys(9000)}}}")}}}',
    "a long key": lambda: f'{{"rows": [], "{"k" * 10**7}": 0}}',
    "a long name": lambda: f'{{"rows": [{{"target": "{" " * 10**7}", "cells": []}}]}}',
}
LONG = "x" * 40_000
YAML = {
    "aliases": f"name: &a {LONG}\nadapter: [{many('*a', 13_000)}]\n",
    "aliases to a key": f"env: &a\n  ? {LONG}\n  : b\nadapter: [{many('*a', 13_000)}]\n",
    "fewer aliases": f"name: &a {LONG}\nadapter: [{many('*a', 90)}]\n",
}


def assert_refused(run, file):
    assert run.status == 2
    assert file.name in run.stderr
    assert len(run.stderr) < 2000


@pytest.mark.parametrize("kind", RESULTS)
@pytest.mark.slow
def test_a_results_file(kind, tmp_path):
    (file := tmp_path / "results.json").write_text(RESULTS[kind]())

    assert_refused(memsuite("merge", file, caps=CAPS), file)


@pytest.mark.parametrize("kind", YAML)
def test_a_yaml_file(kind, tmp_path):
    (file := tmp_path / "memsuite.yml").write_text(YAML[kind])

    assert_refused(memsuite("check", file, caps=CAPS), file)


def test_brackets_and_commas_in_a_text_do_not_count():
    assert excess_of('["\\"' + "{,[" * limits.JSON_CONTAINERS + '"]') is None


def test_results_are_written_more_tightly_before_they_are_refused(tmp_path, monkeypatch):
    file, some = tmp_path / "results.json", results(*(row(str(n)) for n in range(20)))
    monkeypatch.setattr(limits, "JSON_BYTES", len(results_json(some)) - 1)

    write_results(file, some)
    with pytest.raises(UsageError, match="Put fewer rows in each file"):
        write_results(file, results(*(row(str(n)) for n in range(2000))))

    assert read_results(file) == some
