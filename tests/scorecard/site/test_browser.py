"""The site's looks, its keys and its safety, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import LOW_CONTRAST, TOO_WIDE

pytestmark = pytest.mark.slow

CELL = "#sealed/tamper"
TILE = f'a.tile[href$="{CELL}"]'
PAGES = ("index.html", "at-rest.html", "front-door.html", "isolation.html", "architecture.html")
PAGES += ("stores/sealed.html", "stores/shaky.html", "stores/vectors.html", "attacks/strip.html")
PAGES += ("attacks/memory_injection.html", "stores/sealed.html#sealed/1.0/tamper")
PAGES += ("compare.html?store=sealed&store=wrappable&store=spilling", "stores/wrappable.html")
PAGES += ("stores/vectors.html#vectors/memory_injection",)
DIAGRAMS = [f"diagrams/{name}.svg" for name in ("cell", "attackers", "suite", "ci")]
PHONE = {"width": 320, "height": 640}


def test_the_first_screen_of_a_phone_holds_the_finding(visit):
    for page in visit("index.html", viewport=PHONE):
        expect(page.locator("h1")).to_contain_text("agent memory packages on this roster")
        expect(page.locator("h1")).to_be_in_viewport(ratio=1)
    for page in visit("at-rest.html", viewport=PHONE):
        page.locator('a.tile[href$="#wide/launder"]').focus()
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
    for page in visit("at-rest.html"):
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
        expect(page.locator('a[href$="#sealed/1.0/truncate"]')).to_be_focused()


def test_a_deep_link_opens_the_drawer_with_all_the_evidence(visit, folder):
    from_disk = (folder / "sample/docs/site/at-rest.html").as_uri() + CELL
    for page in visit(f"at-rest.html{CELL}", f"stores/sealed.html{CELL}", from_disk):
        for words in (
            "Changes a few characters",
            "Tampered: bad seal on 3",
            "The store refused the read.",
            "sealed-lib 2.0; attack version 1",
            "memsuite check sealed --attacks tamper --version 2.0",
        ):
            expect(page.get_by_role("dialog")).to_contain_text(words)
        page.keyboard.press("Escape")
        expect(page.locator(f"{TILE}:visible")).to_be_focused()
        expect(page.locator(f"{TILE}:visible")).to_be_in_viewport()


def test_the_back_button_and_a_click_outside_close_the_drawer(visit):
    for page in visit("at-rest.html"):
        page.locator(TILE).click()
        expect(page.get_by_role("dialog")).to_be_visible()
        page.go_back()
        expect(page.get_by_role("dialog")).to_be_hidden()
        page.go_forward()
        expect(page.get_by_role("dialog")).to_be_visible()
        page.mouse.click(5, 300)
        expect(page.get_by_role("dialog")).to_be_hidden()


def test_tables_and_cell_links_work_without_javascript(visit):
    for page in visit("at-rest.html", java_script_enabled=False):
        expect(page.get_by_role("search")).to_be_hidden()
        expect(page.locator('a.tile[href$="#plain/truncate"]')).to_have_text("accepted lost")
        expect(page.locator('a.tile[href$="#sealed/truncate"]')).to_contain_text("audit only")
        page.locator(TILE).click()
        drawer = page.locator(".drawer:visible")
        expect(drawer.get_by_text("Tampered: bad seal on 3")).to_be_in_viewport()
        drawer.get_by_text("Close").click()
        expect(drawer).to_have_count(0)
        expect(page.locator("h1")).to_have_text("sealed")


def test_a_cell_whose_page_cannot_be_borrowed_from_opens_on_that_page(visit):
    for page in visit("at-rest.html"):
        page.route("**/stores/sealed.html", lambda route: route.abort(), times=1)
        page.locator(TILE).click()
        expect(page.get_by_role("dialog")).to_contain_text("Tampered: bad seal on 3")
        assert page.url.endswith(f"stores/sealed.html{CELL}")


def test_hostile_words_stay_text_and_break_no_layout(visit):
    paths = ("front-door.html", "stores/plain.html", "attacks/planting.html")
    for page in visit(*paths, site="hostile", viewport=PHONE):
        assert not page.evaluate(TOO_WIDE), page.url
        page.locator('a.tile[href$="/planting"]').first.press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text("<script>window.hacked=1</script>")
        assert not page.evaluate(TOO_WIDE), page.url
        assert page.evaluate("window.hacked") is None
    for page in visit("index.html", site="hostile", viewport=PHONE):
        assert not page.evaluate(TOO_WIDE) and page.evaluate("window.hacked") is None


def test_each_call_of_a_broken_cell_starts_a_line(visit):
    for page in visit("index.html#spilling/1.0/erase_spill"):
        expect(page.get_by_role("dialog")).to_be_visible()
        erase, read = (page.locator("dialog pre span", has_text=op) for op in ("erase(", "read("))

        assert erase.bounding_box()["x"] == read.bounding_box()["x"]
        assert erase.bounding_box()["y"] < read.bounding_box()["y"]
