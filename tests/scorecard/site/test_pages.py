"""The site's files, read as a parser reads them."""

import posixpath
from typing import get_args
from xml.etree import ElementTree

import pytest

from memsuite_core.families.catalogue import all_attacks
from memsuite_core.reports.assessment import LEVELS
from memsuite_core.reports.plain import causes
from memsuite_core.reports.standards import standard
from memsuite_core.results.model import WITHOUT_ATTACKER
from memsuite_core.results.reasons import Code
from memsuite_core.scorecard.site import pages
from memsuite_core.scorecard.site.badge import badge
from memsuite_core.scorecard.tables.board import Board
from tests.scorecard.site import cells
from tests.support import scorecards as s
from tests.support.command import ROOT
from tests.support.pages import Page

LOOK_ALIKES = s.results(
    *(s.row(name, version, tamper=s.SERVED) for name in ("a", "A") for version in ("1+x", "1!x")),
    s.row("index", None, tamper=s.SERVED, Tamper=s.LOST),
)


def site_of(data):
    return pages.render(Board(s.model(**data)))


def html_of(site):
    return {name: Page(text) for name, text in site.items() if name.endswith(".html")}


@pytest.mark.parametrize("data", [s.sample(), s.hostile(), LOOK_ALIKES, s.results()])
def test_every_link_leads_to_one_place_inside_the_site_or_to_the_repository_or_a_standard(data):
    site = site_of(data)
    html = html_of(site)
    assert len({name.lower() for name in site}) == len(site)
    standards = {standard(name).url for attack in all_attacks() for name in attack.standards}
    for name, page in html.items():
        assert len(set(page.values("id"))) == len(page.values("id"))
        for link in set(page.values("href", "src")) - {"#!"} - standards:
            if link.startswith("https://github.com/org/memsuite"):
                continue
            path, _, fragment = link.partition("#")
            path = path.partition("?")[0]
            file = posixpath.normpath(posixpath.join(name, "..", path)) if path else name
            assert file in site, (name, link)
            assert not fragment or fragment in html[file].values("id"), (name, link)


def test_every_cell_has_a_drawer_of_its_own():
    html = html_of(site_of(LOOK_ALIKES))
    drawers = {name: page.values("class").count("drawer") for name, page in html.items()}
    assert sum(drawers.values()) == 6
    assert all(name.startswith("stores/") for name, number in drawers.items() if number)


def test_every_link_to_the_manual_names_a_file_that_exists():
    data = s.sample()
    data["rows"].append(s.row("a", erase_spill=cells.SPILT, context_leak={"verdict": "withheld"}))
    links = {link for page in html_of(site_of(data)).values() for link in page.values("href")}
    files = {link.partition("/blob/HEAD/")[2].partition("#")[0] for link in links} - {""}
    assert len(files) >= 4 and all((ROOT / file).is_file() for file in files)


def test_hostile_words_add_no_element_and_no_attribute():
    def vocabulary(site):
        markup = (Page(text) for name, text in site.items() if name.endswith((".html", ".svg")))
        return [(tag, *attributes) for page in markup for tag, attributes in page.tags]

    site = site_of(s.hostile())
    found = vocabulary(site)
    assert sum(each[0] == "script" for each in found) == len(html_of(site))
    assert not any("onerror" in each for each in found)
    assert "<script>window.hacked=1</script>" in Page(site["stores/plain.html"]).text
    for name, text in site.items():
        assert not {"\x00", "\x1b", "\u202e"} & set(text)
        if name.endswith(".svg"):
            ElementTree.fromstring(text)


def test_a_stores_page_tells_its_history_and_an_attacks_page_draws_it():
    tamper = {"name": "tamper", "family": "at_rest", "version": 1, "before": ["A", "B"]}
    tamper |= {"after": ["A", "*B2"], "summary": "Edits.", "threat": "Lies.", "fix": "Seal it."}
    html = html_of(site_of(s.sample() | {"attacks": [tamper]}))
    history = html["stores/sealed.html"].text
    assert "From 1.0 to 2.0" in history
    assert "tamper accepted (served) became rejected (at read)" in history
    assert history.count("became") == 1
    assert "no wheel" in html["stores/shaky.html"].text
    attack = html["attacks/tamper.html"]
    assert "B2 (the attacker's doing)" in attack.text
    assert "Of 3 configurations: 1 rejected, 1 reported, 1 accepted (served)." in attack.text


def test_code_in_an_attacks_description_is_set_as_code_and_the_rest_stays_text():
    tamper = {"name": "tamper", "family": "at_rest", "version": 1, "threat": "", "fix": ""}
    site = site_of(s.sample() | {"attacks": [tamper | {"summary": "Sets `a<b` to <i>."}]})
    assert "Sets <code>a&lt;b</code> to &lt;i&gt;." in site["attacks/tamper.html"]


def test_advice_explains_the_terms_of_its_defence():
    html = html_of(site_of(s.results(s.row("a", wipe=s.LOST), s.row("b", reorder=s.SERVED))))
    for page in (html["attacks/wipe.html"], html["stores/a.html"]):
        assert "A head is" in page.text and "A MAC is" not in page.text
    assert "A MAC is" in html["stores/b.html"].text


def test_the_chart_holds_no_unmeasured_cell_against_a_store():
    rows = s.row("a", wipe=s.AUDIT), s.row("b", wipe=s.LOST), s.row("c", wipe=s.NOT_APPLICABLE)
    table = site_of(s.results(*rows))["at-rest.html"]
    assert "Noticed by 1 of 2 measured" in table
    assert 'aria-label="1 reported (audit only), 1 accepted (lost), 1 n/a"' in table


def test_only_an_accepted_cell_that_the_promise_covers_is_framed():
    claims = {"claims": {"tamper_evidence": True, "covers": ["tamper", "forge"]}}
    edits = {"tamper": s.SERVED, "forge": s.AUDIT, "wipe": s.LOST}
    site = site_of(s.results(s.row("a", about=claims, **edits), s.row("b", "1", True, **edits)))
    links = [found for tag, found in Page(site["at-rest.html"]).tags if tag == "a"]
    framed = [link["href"] for link in links if "promised" in link.get("class", "")]
    assert framed == ["stores/a.html#a/tamper"]
    assert Page(site["index.html"]).text.count("broken by tamper") == 1


def test_an_attacks_page_names_its_standards_and_links_those_that_are_known():
    tamper = {"name": "tamper", "family": "at_rest", "version": 1, "standards": ["CWE-345", "X-1"]}
    tamper |= dict.fromkeys(("summary", "threat", "fix"), "Words.")
    page = Page(site_of(s.sample() | {"attacks": [tamper]})["attacks/tamper.html"])
    assert "CWE-345 Insufficient Verification of Data Authenticity\nX-1" in page.text
    assert "https://cwe.mitre.org/data/definitions/345.html" in page.values("href")


def test_every_reason_code_has_words():
    assert set(causes.CAUSES) == set(get_args(Code))


def test_each_control_that_the_site_explains_is_one_that_the_engine_has():
    files = (ROOT / "memsuite_core/families").rglob("*.py")
    engine = "".join(file.read_text() for file in files)
    assert [name for name in causes.CONTROLS if name not in engine] == []


def badges(*rows):
    board = Board(s.model(*rows))
    return {store.name: badge(board, store) for store in board.stores}


def test_a_badge_names_the_worst_fault_and_its_title_admits_what_was_not_measured():
    found = badges(*s.sample()["rows"], s.row("a", tamper=s.SERVED, crash=s.BROKEN))

    assert {name: each.segments[1].text for name, each in found.items()} == {
        "a": "does not survive a crash +1",
        "plain": "misses a changed text +3",
        "reference-open": "misses a changed text +1",
        "sealed": "a read misses a cut-off history",
        "shaky": "not settled, 1 error, stale",
        "vectors": "recalls a planted false fact",
    }
    assert "Release 2.0. Of 3 attacks" in found["sealed"].title
    assert "1 not measured" in found["sealed"].title


def test_a_level_that_is_not_settled_is_not_shown_or_filtered_as_level_0():
    html = html_of(site_of(s.results(s.row("a", tamper=s.REJECTED), s.row("b", tamper=s.SERVED))))
    assert sorted(html["index.html"].values("data-level")) == ["0", "none"]
    assert LEVELS[0] not in html["stores/a.html"].text and LEVELS[0] in html["stores/b.html"].text


def test_only_a_row_with_no_fault_and_no_doubt_gets_the_clean_colour():
    seconds = [s.REJECTED, s.AUDIT, s.NO_CONTROL, s.ERROR, s.LOST, s.WITHHELD]
    rows = [s.ladder(f"s{n}", wipe=cell) for n, cell in enumerate(seconds)]
    clean, *others = [each.segments[1] for each in badges(*rows).values()]

    assert clean.text == f"level 4, no fault in {len(s.LADDER)} tests"
    assert clean.colour not in [each.colour for each in others]


def test_a_clean_badge_says_where_its_level_is_only_a_floor():
    (found,) = badges(s.ladder("a", reorder=None)).values()
    assert found.segments[1].text == f"level 1 or more, no fault in {len(s.LADDER) - 1} tests"


def test_a_stores_page_says_that_no_test_showed_a_fault_only_if_no_cell_may_hide_one():
    rows = s.row("clean", crash=s.HELD), s.row("hidden", crash=s.HELD, context_leak=s.WITHHELD)
    html = html_of(site_of(s.results(*rows)))

    assert "No test showed a fault" in html["stores/clean.html"].text
    assert "No test showed a fault" not in html["stores/hidden.html"].text


@pytest.mark.slow
def test_sixty_full_rows_make_a_small_site():
    planted = s.front_door("kept_out", "surfaced", "surfaced")
    at_rest = s.REJECTED | {"trials": [s.REJECTED] * 3}
    held = {"verdict": "held"}
    by_family = {
        "at_rest": at_rest,
        "front_door": planted | {"trials": planted["trials"] * 8},
    } | dict.fromkeys(WITHOUT_ATTACKER, held | {"trials": [held] * 50})
    full = {attack.name: by_family[attack.family] for attack in all_attacks()}
    rows = [s.row(f"store-{number}", promises=True, **full) for number in range(60)]
    site = site_of(s.results(*rows, attacks=[a.info().model_dump() for a in all_attacks()]))
    assert len(site["index.html"]) < 300_000
    assert sum(map(len, site.values())) < 8_000_000
