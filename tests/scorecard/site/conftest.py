"""One Chromium and one rendering of each site, served on loopback, for all the browser's tests."""

import shutil
import threading
from contextlib import ExitStack, chdir, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from memsuite_core.cli.main import main
from memsuite_core.families.catalogue import all_attacks
from tests.scorecard.site import cells
from tests.support import scorecards as s

expect.set_options(timeout=30_000)


class QuietHandler(SimpleHTTPRequestHandler):
    def handle(self):
        with suppress(ConnectionError):  # a page may be left before it has loaded
            super().handle()

    def log_message(self, *_):
        pass


def sample(sealed_version="2.0"):
    data = s.sample()
    data["rows"][1]["version"] = sealed_version
    edits = [attack.name for attack in all_attacks() if attack.family == "at_rest"]
    calm = {attack.name: cells.HELD for attack in all_attacks() if attack.family == "isolation"}

    def row(name, language, stored_in, at_rest, **more):
        about = {"language": language, "stored_in": stored_in}
        return s.row(name, "1.0", False, about, **dict.fromkeys(edits, at_rest), **calm | more)

    data["rows"] += [
        row("strong", "Python", "SQLite", s.REJECTED),
        row("spilling", "JavaScript", "SQLite", s.SERVED, erase_spill=cells.SPILT),
        row("wide", "JavaScript", "JSON files", s.SERVED, context_leak={"verdict": "withheld"}),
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


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, beside which no later async test could start one."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    program = program or shutil.which("google-chrome")
    assert program, "These tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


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
