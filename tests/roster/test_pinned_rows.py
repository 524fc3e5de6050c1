"""Fails when a pinned release changes its answer. Each run uses a new random seed."""

import pytest

from memsuite_core.commands.targets import bundled_names, load_target
from memsuite_core.install.requirements import pinned_version
from memsuite_core.results.exit_code import has_failed_control
from tests.roster.pins import EXPECTED, answers, measure
from tests.roster.rotation import chosen
from tests.support.command import ROOT

QUICK = {"langgraph-sqlite"}
RELEASES = [
    release
    for name in bundled_names()
    for release in [name, *(f"{name}@{version}" for version in load_target(name).spec.history)]
]


def pytest_generate_tests(metafunc):
    if "release" in metafunc.fixturenames:
        options = metafunc.config.option
        names = chosen(ROOT, bundled_names(), options.roster, options.changed_since)
        others = [r for r in RELEASES if r not in QUICK and r.partition("@")[0] in names]
        slow = [pytest.param(release, marks=pytest.mark.slow) for release in others]
        metafunc.parametrize("release", [*sorted(QUICK), *slow])


def test_release_gives_its_pinned_answers(release):
    row = measure(release)

    assert not has_failed_control(row), [cell.reason for cell in row.cells if cell.control_failed]
    name, _, version = release.partition("@")
    assert row.version == (version or pinned_version(load_target(name)))
    assert answers(row) == (EXPECTED / f"{release}.txt").read_text(), f"seed {row.seed}"


def test_every_expected_file_has_a_release():
    assert {file.name.removesuffix(".txt") for file in EXPECTED.iterdir()} == set(RELEASES)
