"""What a visitor comes to do, in real Chromium."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from playwright.sync_api import expect

from tests.scorecard.site.cells import EXAMPLES

pytestmark = pytest.mark.slow

TILE = 'a.tile[href$="#sealed/tamper"]'
OPEN_CELL = ".drawer:visible"
PHONE, DESKTOP = {"width": 360, "height": 640}, {"width": 1280, "height": 720}
INTERNAL = r"`|\b(adapter|layout|target|control|channel|variant|trial|undefended|companion)s?\b"
INTERNAL += r"|\b(kept_out|agent_laundered|laundered|seals|heads)\b|write:|None"


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def names(page):
    return page.locator("tbody th a:visible")


def test_a_maintainer_finds_the_install_the_workflow_and_the_repository(visit):
    for site, repository in {"sample": "org/memsuite", "later": "Keepers/memories"}.items():
        for page in visit("index.html", site=site):
            home = f"https://github.com/{repository}"
            page.get_by_role("link", name="Add memsuite to your CI").click()
            expect(page.get_by_text(f"pip install git+{home}@v1")).to_be_in_viewport()
            expect(page.get_by_role("link", name="the repository")).to_have_attribute("href", home)
            page.locator("#ci .copy").last.click()
            expect(page.get_by_role("button", name="Copied")).to_be_visible()
            (job,) = yaml.safe_load(clipboard(page))["jobs"].values()
            assert job["steps"][-1] == {"uses": f"{repository}@v1"}


def test_a_cell_leads_to_a_correction_that_is_filled_in(visit):
    for page in visit("at-rest.html#sealed/tamper", site="later"):
        link = page.get_by_role("dialog").get_by_role("link", name="Request a correction")
        address = urlsplit(link.get_attribute("href"))
        issue = {key: value for key, (value,) in parse_qs(address.query).items()}
        assert address[:3] == ("https", "github.com", "/Keepers/memories/issues/new")
        assert issue["title"] == "Correction: sealed 3.0, tamper"
        assert issue["body"].splitlines()[:4] == [
            "Store: sealed",
            "Release: 3.0",
            "Cell: tamper, rejected (at read)",
            "https://keepers.github.io/memories/stores/sealed.html#sealed/3.0/tamper",
        ]


def test_a_cells_link_is_copied_and_outlives_its_release(visit):
    for page in visit("at-rest.html"):
        page.locator(TILE).click()
        page.get_by_role("link", name="Link to this cell").click()
        expect(page.get_by_role("dialog").get_by_role("status")).to_have_text("Link copied.")
        links = [each.replace("/sample/", "/later/") for each in (clipboard(page), page.url)]
    for page in visit(*links):
        expect(page.locator(OPEN_CELL).locator("h2")).to_have_text("sealed 3.0 T1 tamper")
    for page in visit(links[0], java_script_enabled=False):
        expect(page.locator(OPEN_CELL).locator("h2")).to_have_text("sealed 3.0 T1 tamper")


def test_a_link_that_cannot_be_copied_is_shown_and_selected(visit):
    for page in visit("stores/sealed.html#sealed/tamper"):
        page.evaluate("delete Navigator.prototype.clipboard")
        page.get_by_role("link", name="Link to this cell").click()
        expect(page.get_by_role("status")).to_contain_text("would not copy")
        assert page.evaluate("String(getSelection())").strip() == page.url


@pytest.mark.parametrize("path", ["index.html", "stores/sealed.html"])
def test_a_link_that_names_a_release_still_leads_to_the_cell(visit, path):
    for page in visit(f"{path}#sealed/2.0/tamper", site="later"):
        expect(page.locator(OPEN_CELL)).to_contain_text("sealed 3.0")
        expect(page.locator(OPEN_CELL)).to_contain_text("This link was made for release 2.0.")
        page.goto(page.url.replace("/2.0/", "/1.0/"))
        expect(page.locator(OPEN_CELL)).to_contain_text("sealed 1.0")
        page.get_by_role("link", name="See the latest").click()
        expect(page.locator(OPEN_CELL)).to_contain_text("sealed 3.0")
    for page in visit("stores/sealed.html#sealed/2.0/tamper", java_script_enabled=False):
        expect(page.locator(OPEN_CELL)).to_contain_text("sealed 2.0")


def test_a_badge_has_absolute_addresses_with_and_without_javascript(visit, origin):
    for site, is_scripted, root in [
        ("later", False, "https://keepers.github.io/memories"),
        ("later", True, "https://keepers.github.io/memories"),
        ("sample", False, "https://org.github.io/memsuite"),
        ("sample", True, f"{origin}/sample/docs/site"),
    ]:
        for page in visit("stores/sealed.html", site=site, java_script_enabled=is_scripted):
            expect(page.locator("#badge pre")).to_have_text(
                f"[![memsuite results]({root}/badges/sealed.svg)]({root}/stores/sealed.html)"
            )


def test_after_opening_and_closing_cells_back_leads_to_the_previous_page(visit, folder):
    from_disk = (folder / "sample/docs/site/architecture.html").as_uri()
    for page in visit("architecture.html", from_disk):
        page.get_by_role("link", name="At rest").click()
        dialog = page.get_by_role("dialog")
        closings = [
            dialog.get_by_text("Close", exact=True).click,
            lambda page=page: page.keyboard.press("Escape"),
            lambda page=page: page.mouse.click(5, 300),
        ]
        for number, close in enumerate(closings):
            page.locator("a.tile").nth(number).click()
            expect(dialog).to_be_visible()
            close()
            expect(page).to_have_url(re.compile(r"/at-rest.html$"))
            expect(dialog).to_be_hidden()
        page.go_back()
        expect(page).to_have_url(re.compile(r"/architecture.html$"))


def test_a_selection_that_is_released_outside_leaves_the_cell_open(visit):
    for page in visit("stores/sealed.html#sealed/tamper"):
        box = page.locator("dialog samp").bounding_box()
        page.mouse.move(box["x"] + 150, box["y"] + 8)
        page.mouse.down()
        page.mouse.move(box["x"] + 15, box["y"] + 8)
        assert "ampered" in page.evaluate("String(getSelection())")
        page.mouse.move(100, box["y"] + 8)
        page.mouse.up()
        expect(page.get_by_role("dialog")).to_be_visible()
        page.mouse.click(100, 300)
        expect(page.get_by_role("dialog")).to_be_hidden()


@pytest.mark.parametrize("is_scripted", [True, False])
@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_column_headings_stay_above_their_cells(visit, viewport, is_scripted):
    above = """(tile) => {
        const box = tile.getBoundingClientRect(), x = box.x + box.width / 2;
        for (let y = box.y; y > 0; y -= 4) {
            const heading = document.elementFromPoint(x, y)?.closest("thead th");
            if (heading) return heading.textContent.trim();
        }
    }"""
    for path, attack in {"isolation.html": "lost_write", "at-rest.html": "launder"}.items():
        for page in visit(path, viewport=viewport, java_script_enabled=is_scripted):
            tile = page.locator(f'a.tile[href$="#usual-23/{attack}"]')
            tile.evaluate("(tile) => tile.scrollIntoView({block: 'end', inline: 'center'})")
            expect(page.get_by_role("link", name="usual-00")).not_to_be_in_viewport()
            expect(page.get_by_role("link", name="usual-23")).to_be_in_viewport()
            page.screenshot(clip={"x": 0, "y": 0, "width": 1, "height": 1})  # waits for a frame
            assert tile.evaluate(above) == attack.replace("_", " ")


def test_a_filtered_view_is_shared_by_its_address(visit):
    views = [
        ({"Language": "JavaScript"}, ["wide", "spilling"]),
        ({"Language": "JavaScript", "Storage": "JSON files"}, ["wide"]),
        ({"Level": "4"}, ["strong", "wrappable-guarded"]),
        ({"Verdict": "broken"}, ["crashing", "spilling"]),
        ({"Verdict": "reported (audit only)"}, ["sealed"]),
    ]
    shared = {}
    for page in visit("index.html"):
        for choices, stores in views:
            for label, choice in choices.items():
                page.get_by_label(label, exact=True).select_option(label=choice)
            expect(names(page)).to_have_text(stores)
            shared[page.url] = choices, stores
            page.get_by_role("button", name="Clear").click()
        assert "?" not in page.url
    for page in visit(*shared):
        choices, stores = shared[page.url]
        expect(names(page)).to_have_text(stores)
        for label, choice in choices.items():
            chosen = page.get_by_label(label, exact=True).locator("option:checked")
            expect(chosen).to_have_text(choice)


def test_a_filter_survives_a_cell_and_a_reload_and_admits_when_nothing_matches(visit):
    for page in visit("at-rest.html"):
        page.get_by_label("Name").fill("SEALED lib")
        page.locator(TILE).click()
        page.get_by_role("dialog").get_by_text("Close", exact=True).click()
        expect(page.get_by_role("dialog")).to_be_hidden()
        page.reload()
        expect(names(page)).to_have_text(["sealed"] * 2)
        expect(page.get_by_text("Stores that do not promise")).to_be_hidden()
    for page in visit("index.html?language=<b>Rust"):
        expect(page.get_by_text("No store matches")).to_be_visible()
        expect(page.get_by_label("Language")).to_have_value("<b>Rust")


def test_each_kind_of_cell_says_what_was_done_what_came_back_and_what_it_means(visit):
    for page in visit("index.html", site="kinds"):
        for name, example in EXAMPLES.items():
            page.evaluate("(hash) => { location.hash = hash }", f"{name}/{example.attack}")
            dialog = page.get_by_role("dialog", name=re.compile(f"^{name} 1.0"))
            dialog.evaluate("(d) => d.querySelector('details')?.setAttribute('open', '')")
            titles, parts = (dialog.locator(tag).all_inner_texts() for tag in ("dt", "dd"))
            assert titles[:3] == ["What was done", "What came back", "What that means"], name
            for words, part in zip(example[2:5], parts, strict=False):
                assert words in part, name
            whole = dialog.inner_text()
            assert example.never not in whole, name
            # A reason is quoted as it is on record. The site's own words hold no jargon.
            own_words = whole.replace(example.cell.get("reason", ""), "")
            assert not re.search(INTERNAL, own_words), (name, whole)
