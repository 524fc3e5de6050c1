"""Choosing a store, in real Chromium: the first page's table, its filter, and the comparison."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

COLOURS = "(tile) => ['color', 'backgroundColor'].map((key) => getComputedStyle(tile)[key]).join()"


def names(page):
    return page.locator("tbody th a:visible")


def row_of(page, name):
    return page.locator("tbody tr", has=page.get_by_role("link", name=name, exact=True))


def test_the_table_has_each_stores_worst_finding_in_every_family(visit):
    for page in visit("index.html", viewport={"width": 1280, "height": 900}):
        expect(names(page).first).to_have_text("strong")
        expect(row_of(page, "wrappable").locator(".tile").first).to_contain_text("attacker's code")
        assert [
            each.split("\n")[0]
            for each in row_of(page, "crashing").locator(".tile").all_inner_texts()
        ] == [
            "Misses a changed text",
            "Recalls a planted false fact",
            "held",
            "Does not survive a crash",
        ]
        expect(row_of(page, "spilling")).to_contain_text("Erases other users' memories")
        expect(row_of(page, "wide")).to_contain_text("withheld")
        assert not re.search(r"MAC|seal\b|\w_\w", page.locator("#stores").inner_text())


def test_the_legend_stands_above_the_table_and_has_each_of_its_colours(visit):
    for page in visit("index.html"):
        legend, table = page.locator("#stores .legend"), page.locator(".overview").first
        in_legend, in_table = (
            set(each.locator(".tile").evaluate_all(f"(tiles) => tiles.map({COLOURS})"))
            for each in (legend, page.locator(".overview"))
        )

        assert legend.bounding_box()["y"] < table.bounding_box()["y"]
        assert in_table == in_legend and len(in_table) >= 5


def test_held_finds_the_stores_with_no_fault(visit):
    for page in visit("index.html", "isolation.html"):
        page.get_by_label("Verdict").select_option(label="held")
        shown = set(names(page).all_inner_texts())

        assert {"strong", "usual-00"} <= shown and not {"spilling", "wide", "plain"} & shown
        assert ("crashing" in shown) == ("isolation" in page.url)


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("OnePerson", ["one-person"]),
        ("one person", ["one-person"]),
        ("postgresql", ["wrappable", "wrappable-locked", "wrappable-guarded"]),
        ("javascript sqlite", ["spilling"]),
    ],
)
def test_a_search_takes_a_name_as_people_spell_it_or_a_database(visit, typed, found):
    for page in visit("index.html"):
        page.get_by_label("Name").fill(typed)
        expect(names(page)).to_have_text(found)


def test_three_stores_are_compared_in_one_view_with_the_promised_edits_marked(visit):
    headings = "thead th a"
    for page in visit("index.html"):
        for name in ("strong", "sealed", "crashing"):
            page.get_by_label(f"Compare {name}").check()
        page.get_by_role("button", name="Compare the ticked").click()
        expect(page.locator(headings)).to_have_count(3)
        assert sorted(page.locator(headings).all_inner_texts()) == ["crashing", "sealed", "strong"]
        marked = page.locator("td", has_text="promised").locator("a")
        assert marked.evaluate_all("(links) => links.map((link) => link.hash)") == [
            "#sealed/tamper",
            "#sealed/truncate",
        ]
        page.get_by_role("button", name="Remove strong").click()
        page.get_by_label("Add a store").select_option("wide")
        shared, shown = page.url, page.locator(headings).all_inner_texts()
        page.locator('a[href$="#wide/wipe"]').click()
        expect(page.get_by_role("dialog")).to_contain_text("What was done")
        page.keyboard.press("Escape")
        expect(page).to_have_url(shared)
    for page in visit(shared):
        expect(page.locator(headings)).to_have_text(shown)
        assert shown[-1] == "wide" and "strong" not in shown
    for page in visit(shared, java_script_enabled=False):
        expect(page.locator('a[href$="#sealed/tamper"]')).to_be_visible()
