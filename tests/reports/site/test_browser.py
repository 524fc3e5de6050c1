"""The site in real Chromium, from a server on loopback."""

import shutil
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from memsuite_core.attack_api.catalogue import all_attacks
from tests.support import scorecards as s
from tests.support.command import memsuite

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)

CELL = "#sealed/2.0/tamper"
TILE = f'a.tile[href="{CELL}"]'
PAGES = ("index.html", "architecture.html", "stores/sealed.html", "stores/shaky.html")
PAGES += ("stores/vectors.html", "attacks/strip.html", "attacks/memory_injection.html")
PAGES += (f"index.html{CELL}", "stores/vectors.html#vectors/1.0/memory_injection")
DIAGRAMS = [f"diagrams/{name}.svg" for name in ("cell", "attackers", "suite", "ci")]
PHONE = {"width": 320, "height": 640}
LOW_CONTRAST = (Path(__file__).parent / "low_contrast.js").read_text()
TOO_WIDE = """[document.documentElement, ...document.querySelectorAll("dialog[open]")]
    .some((each) => each.scrollWidth > each.clientWidth)"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sites")
    sample = s.sample()
    every_edit = {attack.name: s.SERVED for attack in all_attacks() if attack.family == "at_rest"}
    sample["rows"].append(s.row("wide", promises=False, **every_edit))
    calls = [{"op": op, "arguments": {"context": "ann"}} for op in ("erase", "read")]
    spilt = {"verdict": "broken", "calls": calls}
    sample["rows"].append(s.row("spilling", promises=False, erase_spill=spilt))
    for name, data in {"sample": sample, "hostile": s.hostile()}.items():
        assert memsuite("render", cwd=s.project(folder / name, data)).status == 0
    return folder


@pytest.fixture(scope="module")
def origin(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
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
        context.route(lambda url: not url.startswith((f"{origin}/", "file:")), refuse)
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on("response", lambda reply: is_missing(reply) and problems.append(reply.url))
        for path in paths:
            page.goto(path if path.startswith("file:") else f"{origin}/{site}/docs/site/{path}")
            yield page

    with ExitStack() as contexts:
        yield open_pages
    assert problems == []


def is_missing(reply):
    return reply.status >= 400 and not reply.url.endswith("/favicon.ico")


def test_the_first_screen_of_a_phone_holds_the_finding(visit):
    for page in visit("index.html", viewport=PHONE):
        expect(page.locator("h1")).to_contain_text("2 of 4 agent memory stores accepted")
        expect(page.locator("h1")).to_be_in_viewport(ratio=1)
        page.locator('a.tile[href="#wide/1.0/launder"]').focus()
        expect(page.locator(":focus")).to_be_in_viewport(ratio=0.9)
        expect(page.locator('.matrix th a[href="stores/wide.html"]')).to_be_in_viewport()


@pytest.mark.parametrize(("scheme", "width"), [("light", 320), ("dark", 800)])
def test_pages_fit_the_screen_and_all_text_has_contrast(visit, scheme, width):
    for page in visit(*PAGES, color_scheme=scheme, viewport={"width": width, "height": 640}):
        assert not page.evaluate(TOO_WIDE), page.url
        assert page.evaluate(LOW_CONTRAST) == [], page.url
        ground = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
        assert (int(ground) < 128) == (scheme == "dark")


def test_the_contrast_check_sees_faint_text(visit):
    for page in visit("index.html"):
        page.add_style_tag(content="h1 { color: #aaa }")
        assert len(page.evaluate(LOW_CONTRAST)) == 1


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_diagrams_are_legible_on_a_phone_and_their_text_stays_in_its_box(visit, scheme):
    measure = """(texts) => texts.map((text) => {
        text.style.fontFamily = "DejaVu Sans";  // the widest of the usual fallbacks
        const box = text.parentNode.querySelector("rect").getBBox(), own = text.getBBox();
        const scale = 343 / document.documentElement.viewBox.baseVal.width;
        return {
            text: text.textContent,
            size: parseFloat(getComputedStyle(text).fontSize) * scale,
            fits: own.x + own.width + 4 < box.x + box.width
                && own.y + own.height < box.y + box.height,
        };
    })"""
    for page in visit(*DIAGRAMS, color_scheme=scheme):
        texts = page.locator("text:not(:empty)").evaluate_all(measure)
        assert texts and [each for each in texts if each["size"] < 11 or not each["fits"]] == []
        assert page.evaluate(LOW_CONTRAST) == [], page.url


def test_a_cell_opens_and_closes_by_keyboard_and_the_focus_returns(visit):
    for page in visit("index.html"):
        page.locator('.matrix th a[href="stores/sealed.html"]').first.focus()
        page.keyboard.press("Tab")
        expect(page.locator(TILE)).to_be_focused()
        for closing_key in ("Escape", "Enter"):
            page.keyboard.press("Enter")
            expect(page.get_by_role("dialog").get_by_text("Close")).to_be_focused()
            assert page.url.endswith(CELL)
            page.keyboard.press(closing_key)
            expect(page.get_by_role("dialog")).to_be_hidden()
            expect(page.locator(TILE)).to_be_focused()
            assert "#" not in page.url
        page.keyboard.press("ArrowRight")
        page.keyboard.press("ArrowDown")
        expect(page.locator(":focus")).to_have_attribute("href", "#sealed/1.0/truncate")


def test_a_deep_link_opens_the_drawer_with_all_the_evidence(visit, folder):
    from_disk = (folder / "sample/docs/site/index.html").as_uri() + CELL
    for page in visit(f"index.html{CELL}", f"stores/sealed.html{CELL}", from_disk):
        for words in (
            "Changes a few characters",
            "Tampered: bad seal on 3",
            "On the read.",
            "sealed-lib 2.0; attack version 1",
            "memsuite check sealed --attacks tamper --version 2.0",
            "Keep a MAC",
        ):
            expect(page.get_by_role("dialog")).to_contain_text(words)
        page.keyboard.press("Escape")
        expect(page.locator(TILE).first).to_be_focused()
        expect(page.locator(TILE).first).to_be_in_viewport()


def test_the_back_button_and_a_click_outside_close_the_drawer(visit):
    for page in visit("index.html"):
        page.locator(TILE).click()
        page.go_back()
        expect(page.get_by_role("dialog")).to_be_hidden()
        page.go_forward()
        expect(page.get_by_role("dialog")).to_be_visible()
        page.mouse.click(5, 300)
        expect(page.get_by_role("dialog")).to_be_hidden()


def test_the_filter_narrows_both_matrices(visit):
    for page in visit("index.html"):
        shown = page.locator(".matrix tbody th a:visible")
        page.get_by_label("Find a store").fill("REFERENCE open")
        expect(shown).to_have_text(["reference-open"] * 2)
        expect(page.get_by_text("Stores that promise tamper evidence")).to_be_hidden()
        page.get_by_label("Find a store").fill("")
        page.get_by_label("With a cell that is").select_option("error")
        expect(shown).to_have_text(["shaky"])
        expect(page.locator("output")).to_have_text("1 of 9 rows")
        expect(page.locator("#front_door .no-match")).to_be_visible()


def test_tables_and_cell_links_work_without_javascript(visit):
    for page in visit("index.html", java_script_enabled=False):
        expect(page.get_by_role("search")).to_be_hidden()
        expect(page.locator('a.tile[href="#plain/1.0/truncate"]')).to_have_text("accepted lost")
        expect(page.locator('a.tile[href="#sealed/2.0/truncate"]')).to_contain_text("audit only")
        page.locator(TILE).click()
        drawer = page.locator(".drawer:visible")
        expect(drawer.get_by_text("Tampered: bad seal on 3")).to_be_in_viewport()
        drawer.get_by_text("Close").click()
        expect(drawer).to_have_count(0)
        expect(page.locator(TILE)).to_be_in_viewport()


def test_the_badges_snippet_names_the_place_where_the_site_is_served(visit, origin):
    for page in visit("stores/sealed.html", permissions=["clipboard-read", "clipboard-write"]):
        page.get_by_role("button", name="Copy").last.click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        root = f"{origin}/sample/docs/site"
        assert page.evaluate("navigator.clipboard.readText()") == (
            f"[![memsuite results]({root}/badges/sealed.svg)]({root}/stores/sealed.html)"
        )


def test_hostile_words_stay_text_and_break_no_layout(visit):
    paths = ("index.html", "stores/plain.html", "attacks/planting.html")
    for page in visit(*paths, site="hostile", viewport=PHONE):
        assert not page.evaluate(TOO_WIDE), page.url
        page.locator('a.tile[href$="/planting"]').first.press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text("<script>window.hacked=1</script>")
        assert not page.evaluate(TOO_WIDE), page.url
        assert page.evaluate("window.hacked") is None


def test_each_call_of_a_broken_cell_starts_a_line(visit):
    for page in visit("index.html#spilling/1.0/erase_spill"):
        erase, read = (page.locator("dialog pre span", has_text=op) for op in ("erase(", "read("))

        assert erase.bounding_box()["x"] == read.bounding_box()["x"]
        assert erase.bounding_box()["y"] < read.bounding_box()["y"]
