"""Opening, sharing and closing a cell, in real Chromium, also when its page is slow to come."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def tile(page, cell):
    return page.locator(f'a.tile[href$="#{cell}"]')


def close(page):
    page.get_by_role("dialog").get_by_text("Close", exact=True).click()
    expect(page.get_by_role("dialog")).to_be_hidden()


def hold_back_the_stores_pages(page):
    held = []
    page.route("**/stores/*.html", lambda route: held.append(route))
    return held


@pytest.mark.parametrize("way_out", [close, lambda page: page.go_back()], ids=["close", "back"])
def test_closing_a_cell_returns_to_its_row_and_not_to_the_top_of_the_table(visit, way_out):
    for page in visit("index.html"):
        page.get_by_role("link", name="Pick a store").click()
        far = tile(page, "usual-23/tamper")
        far.scroll_into_view_if_needed()
        before = far.bounding_box()
        far.click()
        expect(page.get_by_role("dialog")).to_contain_text("What was done")
        way_out(page)
        expect(page).to_have_url(re.compile("index.html#stores$"))
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

        assert far.bounding_box() == before
        expect(far).to_be_focused()


def test_a_cell_that_is_loading_says_so_and_closes_even_after_the_filter_has_changed(visit):
    for page in visit("at-rest.html"):
        held = hold_back_the_stores_pages(page)
        tile(page, "sealed/tamper").click()
        expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("Loading")
        page.locator("[name=name]").evaluate(
            "(field) => { field.value = 'sealed'; field.form.dispatchEvent(new Event('input')) }"
        )
        close(page)
        expect(page).to_have_url(re.compile("/at-rest.html"))
        held.pop().continue_()
        expect(page.locator("iframe")).to_have_count(0)

        expect(page.get_by_role("dialog")).to_be_hidden()
        tile(page, "sealed/tamper").click()
        expect(page.get_by_role("dialog")).to_contain_text("bad seal")
        close(page)


def test_after_going_forward_another_cell_opens_and_closes(visit):
    for page in visit("at-rest.html"):
        tile(page, "sealed/tamper").click()
        close(page)
        expect(page).to_have_url(re.compile("/at-rest.html$"))
        page.get_by_label("Name").fill("s")
        page.go_forward()
        expect(page.get_by_role("dialog")).to_contain_text("bad seal")
        close(page)
        tile(page, "strong/wipe").click()
        expect(page.get_by_role("dialog")).to_contain_text("strong 1.0")
        close(page)

        expect(page).to_have_url(re.compile(r"/at-rest.html\?name=s$"))
        expect(page.get_by_label("Name")).to_have_value("s")


@pytest.mark.parametrize("path", ["index.html", "at-rest.html?name=plain", "attacks/tamper.html"])
def test_the_address_of_an_open_cell_shows_its_evidence_without_javascript(visit, path):
    for page in visit(path):
        tile(page, "plain/tamper").click()
        expect(page.get_by_role("dialog")).to_contain_text("What was done")
        shared = page.url
        page.reload()
        close(page)
        expect(page).to_have_url(re.compile(f"/{re.escape(path)}$"))
        expect(page.locator("h1")).not_to_have_text("plain")
    for page in visit(shared, java_script_enabled=False):
        expect(page.locator(".drawer:visible").get_by_text("changed the first")).to_be_in_viewport()


def test_without_javascript_a_tables_address_leads_on_to_the_cell(visit):
    for page in visit("at-rest.html#plain/tamper", java_script_enabled=False):
        page.mouse.click(600, page.viewport_size["height"] - 20)
        expect(page.locator(".drawer:visible")).to_contain_text("changed the first record")


@pytest.mark.parametrize("cell", ["strong/tamper", "strong/sweep"], ids=["outside", "under-it"])
def test_a_double_click_opens_a_cell_and_leaves_it_open(visit, cell):
    for page in visit("at-rest.html", "stores/strong.html"):
        tile(page, cell).dblclick(delay=40)
        expect(page.get_by_role("dialog")).to_contain_text("What was done")
        expect(page).to_have_url(re.compile(f"#{cell}$"))
        close(page)
