import os
import zlib
from collections import defaultdict
from shutil import which

import pytest
from hypothesis import settings

from tests.roster.rotation import turn_of

# The tests keep every core busy, and by default the clock decides whether lanes start.
os.environ.setdefault("MEMSUITE_LANES", "1")

# Seeded, so that a failure repeats; and with no deadline, so that a busy machine causes none.
settings.register_profile("memsuite", derandomize=True, deadline=None, database=None)
settings.load_profile("memsuite")


def pytest_addoption(parser):
    parser.addoption(
        "--roster",
        metavar="all|NAME,...",
        help="the bundled targets to measure (default: the changed ones, and a part of the others)",
    )
    parser.addoption(
        "--changed-since", metavar="COMMIT", default="HEAD", help="what a target has changed from"
    )
    parser.addoption("--every-case", action="store_true", help="leave out no case marked in_turn")


def pytest_collection_modifyitems(config, items):
    """All the slow cases would not fit in one run, so those of the longest tests take turns."""
    if config.getoption("--every-case") or any("::" in argument for argument in config.args):
        return
    cases = defaultdict(list)
    for item in items:
        if item.get_closest_marker("in_turn") and item.get_closest_marker("slow"):
            cases[item.function].append(item)
    turn = turn_of(config.rootpath) if cases else 0
    # The name's hash staggers the tests, so that those with one case run on different commits.
    left_out = {
        item
        for test, its in cases.items()
        for number, item in enumerate(its, zlib.crc32(test.__name__.encode()))
        if (number + turn) % item.get_closest_marker("in_turn").args[0]
    }
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, beside which no later async test could start one."""
    program = which("chromium") or which("chromium-browser")
    program = program or which("google-chrome")
    assert program, "These tests need Chromium on the PATH."
    from playwright.sync_api import sync_playwright  # slow to load, and few tests need it

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
