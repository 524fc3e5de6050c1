"""No value on a command line is dropped in silence."""

import pytest

from tests.support.command import check, memsuite


@pytest.mark.parametrize("command", ["check", "hunt", "install", "replay"])
def test_two_versions_are_refused(command):
    run = memsuite(command, "reference-naive", "--version", "1", "--vers=2")

    assert run.status == 2
    assert "--version is given twice, as '1' and '2'" in run.stderr


def test_lists_add_up_and_an_overridden_value_is_named():
    attacks = ["--attacks", "wipe", "--attacks", "truncate"]
    fail_on = ["--fail-on", "accepted", "--fail-on", "reported"]

    run = check("reference-naive", *attacks, *fail_on, "--seed=1", "--seed=2")

    assert (run.status, set(run.cells), run.row["seed"]) == (1, {"wipe", "truncate"}, 2)
    assert run.stderr.startswith("memsuite: --seed is given again: '2' counts, and not '1'.\n")


def test_a_later_none_still_overrides():
    run = check("reference-naive", "--attacks=wipe", "--fail-on=accepted", "--fail-on=none")

    assert run.status == 0
    assert "'none' counts, and not 'accepted'" in run.stderr
