"""One Chromium and one rendering of each site, served on loopback, for all the browser's tests."""

import threading
from contextlib import ExitStack, chdir, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from memsuite_core.cli.main import main
from memsuite_core.families.catalogue import all_attacks
from memsuite_core.results.reasons import Reason
from tests.scorecard.site import cells
from tests.support import scorecards as s

expect.set_options(timeout=30_000)

GUARDED = {"guarded_as": "wrappable-guarded"}
WRAPS = {"target": "wrappable", "extra": "graphs", "code": "saver = GuardedSaver(saver, guard)"}
GUARD = GUARDED | {"reference": True, "wraps": WRAPS}
NO_USERS = Reason("no_users", "this store has no users").as_outcome()
PLANTED = s.front_door("kept_out", "surfaced", "surfaced")


class QuietHandler(SimpleHTTPRequestHandler):
    def handle(self):
        with suppress(ConnectionError):  # a page may be left before it has loaded
            super().handle()

    def log_message(self, *_):
        pass


def sample(sealed_version="2.0"):
    data = s.sample()
    data["rows"][1]["version"] = sealed_version
    data["rows"][1]["claims"]["covers"] = ["tamper", "truncate"]
    edits = [attack.name for attack in all_attacks() if attack.family == "at_rest"]
    calm = {attack.name: cells.HELD for attack in all_attacks() if attack.family == "isolation"}

    def row(name, language, stored_in, at_rest, **more):
        about = {"language": language, "stored_in": stored_in}
        return s.row(name, "1.0", False, about, **dict.fromkeys(edits, at_rest) | calm | more)

    data["rows"] += [
        row("strong", "Python", "SQLite", s.REJECTED),
        row("spilling", "JavaScript", "SQLite", s.SERVED, erase_spill=cells.SPILT),
        row("wide", "JavaScript", "JSON files", s.SERVED, context_leak={"verdict": "withheld"}),
        row(
            "wrappable",
            "Python",
            "PostgreSQL",
            s.SERVED,
            unsafe_load={"verdict": "accepted", "effect": "executed"},
        )
        | GUARDED,
        row("wrappable-locked", "Python", "PostgreSQL", s.SERVED) | GUARDED,
        row("wrappable-guarded", "Python", "PostgreSQL", s.REJECTED) | GUARD,
        row("one-person", "Python", "files", s.SERVED, context_leak=NO_USERS),
        row("crashing", "Python", "Lance", s.SERVED, crash=s.BROKEN, memory_injection=PLANTED)
        | {"coverage": [{"place": f"a-table.column_{n}", "status": "untried"} for n in range(200)]},
        *(row(f"usual-{number:02}", "Python", "Redis", s.SERVED) for number in range(24)),
    ]
    return data


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    """`later` is the sample after a new release, in a repository with a name."""
    folder = tmp_path_factory.mktemp("sites")
    later = sample("3.0")
    later["rows"] = later["rows"][:3]
    for name, data, flags in [
        ("sample", sample(), []),
        ("later", later, ["--repository", "Keepers/memories"]),
        ("kinds", s.results(*cells.rows()), []),
        ("hostile", s.hostile(), []),
    ]:
        with chdir(s.project(folder / name, data)):
            assert main(["render", *flags]) == 0
    return folder


@pytest.fixture(scope="package")
def origin(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def visit(browser, origin):
    """Opens pages. Any script error, missing file or request elsewhere fails the test."""
    problems = []

    def refuse(route):
        problems.append(route.request.url)
        route.abort()

    def open_pages(*paths, site="sample", **options):
        context = contexts.enter_context(browser.new_context(**options))
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.route(lambda url: not url.startswith((f"{origin}/", "file:")), refuse)
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on("response", lambda reply: is_missing(reply) and problems.append(reply.url))
        for path in paths:
            is_whole = path.startswith(("file:", origin))
            page.goto(path if is_whole else f"{origin}/{site}/docs/site/{path}")
            yield page

    with ExitStack() as contexts:
        yield open_pages
    assert problems == []


def is_missing(reply):
    return reply.status >= 400 and not reply.url.endswith("/favicon.ico")
