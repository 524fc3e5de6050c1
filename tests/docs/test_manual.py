"""`memsuite docs`, and the messages that point to it."""

import re
from functools import cache

import pytest

from memsuite_core.cli.main import main
from tests.docs.pointers import messages, pages_named
from tests.support.command import ROOT, memsuite

PAGES = "|".join(re.escape(page.name) for page in ROOT.glob("docs/*.md"))
FILE_OF_A_CHECKOUT = re.compile(rf"\b(docs/|examples/|{PAGES}|CONTRIBUTING|[Ss]ee (the )?README)")


@pytest.fixture
def docs(capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)  # the test process keeps its handlers
    return lambda *words: (main(["docs", *words]), "".join(capsys.readouterr()))


def test_no_message_points_to_a_file_that_an_install_lacks(docs):
    assert [each for each in messages() if FILE_OF_A_CHECKOUT.search(each[1])] == []
    pages = pages_named()
    assert "defences" in pages
    for page in pages:
        assert docs(page) == (0, (ROOT / f"docs/{page}.md").read_text())


def test_what_a_page_links_to_is_printed_by_that_name(docs):
    links = re.findall(r"\]\((.*?)\)", docs("defences")[1])

    assert [docs(link)[0] for link in links] == [0] * len(links) != []
    assert "examples/ladder/rung1_mac.py\n" in docs("examples/ladder")[1]
    assert "class MacStore" in docs("examples/ladder/rung1_mac.py")[1]
    assert docs("docs/verdicts.md#alarms") == docs("verdicts")


def test_the_list_has_every_page_once_from_the_tutorial_to_the_reference(docs):
    listed = docs()[1]
    pages = {page.stem for page in ROOT.glob("docs/*.md")} - {"index", "scorecard"}

    assert re.findall(r"^\w+$", listed, re.M) == ["Tutorial", "Guides", "Explanation", "Reference"]
    assert sorted(re.findall(r"^  (\S+)", listed, re.M)) == sorted(pages)


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_every_link_leads_to_a_file_and_a_heading_that_exist(page):
    for link in set(re.findall(r"\]\((?!https?:)(.*?)\)", prose_of(page))):
        name, _, anchor = link.partition("#")
        file = page.parent / name if name else page
        assert file.exists() and (not anchor or anchor in anchors_of(file)), link


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


@cache
def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_a_wrong_name_gets_the_nearest_and_no_other_file_is_printed(docs):
    assert docs("defence") == (
        2,
        "memsuite: there is no page 'defence'. Did you mean 'defences'?\n",
    )
    assert docs("../pyproject.toml")[0] == docs(str(ROOT / "LICENSE"))[0] == 2


def test_the_manual_lists_the_flags_that_check_has():
    page = (ROOT / "docs/check.md").read_text()
    table = page.partition("## The flags of `check`")[2].partition("\n## ")[0]
    flags = set(re.findall(r"^  (--[\w-]+)", memsuite("check", "--help").stdout, re.M))

    assert set(re.findall(r"`(--[\w-]+)", table)) == flags
