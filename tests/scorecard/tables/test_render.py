"""`memsuite render`: what it writes, and what --check refuses."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from memsuite_core.cli.main import main
from tests.support import scorecards as s
from tests.support.command import memsuite

OUTPUTS = ("README.md", "docs/scorecard.md", "docs/site/index.html")


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    folder = s.project(tmp_path_factory.mktemp("project"), s.sample())
    assert memsuite("render", cwd=folder).status == 0
    return folder


@pytest.fixture
def here(rendered, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(rendered, tmp_path / "project"))
    return Path.cwd()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_another_process_renders_the_same_bytes(rendered):
    assert memsuite("render", "--check", cwd=rendered, env={"PYTHONHASHSEED": 7}).status == 0


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_hand_edit_fails_the_check_until_it_is_rendered_again(here, capsys, name):
    before = contents(here)
    Path(name).write_text(Path(name).read_text().replace("accepted", "rejected", 1))
    edited = contents(here)
    assert main(["render", "--check"]) == 1
    assert f"{name}: differs at line" in capsys.readouterr().err
    assert contents(here) == edited
    assert main(["render"]) == 0
    assert contents(here) == before


def test_a_changed_verdict_fails_all_three_outputs(here, capsys):
    data = s.sample()
    data["rows"][0]["cells"][0] |= s.REJECTED | {"effect": None}
    s.project(here, data, readme=None)
    assert main(["render", "--check"]) == 1
    complaint = capsys.readouterr().err
    assert all(f"{name}: differs" in complaint for name in OUTPUTS)


def test_missing_and_stray_files_are_named_and_mended(here, capsys):
    before = contents(here)
    data = s.sample()
    data["rows"].append(s.row("gone", tamper=s.SERVED))
    s.project(here, data, readme=None)
    assert main(["render"]) == 0
    s.project(here, s.sample(), readme=None)
    Path("docs/site/badges/plain.svg").unlink()
    assert main(["render", "--check"]) == 1
    complaint = capsys.readouterr().err
    assert "docs/site/badges/plain.svg: is missing" in complaint
    assert "docs/site/stores/gone.html: is stray" in complaint
    assert main(["render"]) == 0
    assert contents(here) == before


def test_the_users_files_stay_and_are_no_difference(here):
    site = Path("docs/site")
    (site / "CNAME").write_text("example.com\n")
    (site / "stores/mine.html").write_text("<p>Mine</p>")
    shutil.copy(site / "index.html", site / "copied.html")
    (site / "link.html").symlink_to("index.html")
    (site / "empty").mkdir()
    before = contents(here)
    assert main(["render", "--check"]) == 0
    assert main(["render"]) == 0
    assert contents(here) == before
    assert (site / "link.html").is_symlink() and (site / "empty").is_dir()


@pytest.mark.parametrize(
    "name",
    [*OUTPUTS[1:], "docs/site/site.css", "docs/site/stores"],
)
def test_a_users_file_in_the_way_is_named_before_anything_is_written(name, here, capsys):
    shutil.rmtree("docs")
    Path("docs/site").mkdir(parents=True)
    Path(name).write_text('{"mine": 1}')
    before = contents(here)
    assert main(["render", "--check"]) == 1
    assert f"{name}: " in capsys.readouterr().err
    assert main(["render"]) == 2
    assert f"{name}: " in capsys.readouterr().err
    assert contents(here) == before


def test_a_page_that_lacks_only_its_mark_gets_it(here):
    before, page = contents(here), Path("docs/site/index.html")
    page.write_text("".join(page.read_text().splitlines(keepends=True)[:-1]))
    assert main(["render", "--check"]) == 1
    assert main(["render"]) == 0
    assert contents(here) == before


def test_a_name_with_two_hyphens_leaves_its_badge_well_formed(here):
    s.project(here, s.results(s.row("a---b", tamper=s.SERVED)), readme=None)
    assert main(["render"]) == 0
    (badge,) = Path("docs/site/badges").iterdir()
    assert ElementTree.parse(badge).getroot().tag.endswith("svg")


def test_nothing_is_written_or_removed_through_a_link(here, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "plain.html").write_text("mine")
    shutil.rmtree("docs/site/stores")
    Path("docs/site/stores").symlink_to(outside)
    assert main(["render"]) == 2
    assert Path("docs/site/stores").is_symlink()
    shutil.rmtree("docs/site")
    Path("docs/site").symlink_to(outside)
    assert main(["render"]) == 2
    assert contents(outside) == {outside / "plain.html": b"mine"}


def test_the_readme_keeps_every_byte_outside_its_blocks(here):
    start, end = b"caf\xe9\r\n<!-- scorecard:start -->", b"<!-- scorecard:end -->\r\nno newline"
    Path("README.md").write_bytes(start + b"\r\ntyped by hand\r\n" + end)
    assert main(["render"]) == 0
    text = Path("README.md").read_bytes()
    assert text.startswith(start) and text.endswith(end)
    assert b"typed by hand" not in text and b"[plain]" in text
    assert text.count(b"\n") == text.count(b"\r\n")


def test_a_readme_with_no_block_fails_the_check_and_gains_one(here):
    Path("README.md").write_text("# Mine\n")
    assert main(["render", "--check"]) == 1
    assert main(["render"]) == 0
    assert Path("README.md").read_text().startswith("# Mine\n\n<!-- scorecard:start -->\n\n**")
    assert main(["render", "--check"]) == 0


@pytest.mark.parametrize(
    ("readme", "problem"),
    [
        ("\n<!-- scorecard:start -->\nprose", "README.md:2: <!-- scorecard:start --> has no end"),
        ("<!-- scorecard:end -->", "has no start"),
        ("<!-- example:start a -->\nprose\n<!-- scorecard:end -->", "has no end"),
        ("<!-- example:start -->\n<!-- example:end -->", "names no target"),
    ],
)
def test_broken_markers_are_refused_and_nothing_is_lost(here, capsys, readme, problem):
    Path("README.md").write_text(readme)
    before = contents(here)
    assert main(["render"]) == 2
    assert problem in capsys.readouterr().err
    assert contents(here) == before


TWICE = s.row("a", tamper=s.SERVED)
TWICE["cells"] *= 2


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        (s.row("../../up", tamper=s.SERVED), "not a name"),
        (s.row("a", **{"../../up": s.SERVED}), "not a name"),
        (TWICE, "two cells for 'tamper'"),
    ],
)
def test_bad_results_are_refused(here, capsys, row, problem):
    before = contents(s.project(here, s.results(row), readme=None).parent)
    assert main(["render"]) == 2
    assert problem in capsys.readouterr().err
    assert contents(here.parent) == before


def test_a_folder_with_no_results_is_told_what_to_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["render"]) == 2
    assert "memsuite scorecard" in capsys.readouterr().err


def test_minimal_results_take_the_attacks_words_from_the_plug_ins(here):
    cells = {"tamper": {"verdict": "rejected"}, "novel": {"verdict": "accepted"}}
    s.project(here, s.results(s.row("notes", **cells)), readme=None)
    assert main(["render"]) == 0
    assert "Keep a MAC" in Path("docs/site/attacks/tamper.html").read_text()
    assert "do not describe" in Path("docs/site/attacks/novel.html").read_text()
    assert "no finding for `plain`" in Path("README.md").read_text()


def test_results_with_no_rows_claim_nothing(here):
    s.project(here, s.results(), readme=None)
    assert main(["render"]) == 0
    assert all("No real store has a verdict" in Path(name).read_text() for name in OUTPUTS)


def test_the_readme_names_the_stores_of_each_finding_and_one_stores_worst(rendered):
    lines = (rendered / "README.md").read_text().splitlines()
    assert "| Recalls a planted memory | [vectors](docs/scorecard.md#vectors) 1.0 |" in lines
    assert sum("#sealed)" in line for line in lines) == 1
    assert "Misses a changed text: tamper is accepted (served)" in lines


def test_the_page_shows_every_cell(rendered):
    page = (rendered / "docs/scorecard.md").read_text()
    assert "| 2.0 | rejected (at read) | reported (audit only) | not run | n/a |" in page
    assert "<sub>laundered: kept_out</sub><br><sub>agent_laundered: surfaced</sub>" in page
    assert "| absent | 9.0 | it does not install |" in page


def test_hostile_words_stay_text_in_markdown(here):
    s.project(here, s.hostile())
    assert main(["render"]) == 0
    assert main(["render", "--check"]) == 0
    before, example, after = Path("README.md").read_text().split("```")
    assert "window.hacked" in example and "<!--" not in example
    page = Path("docs/scorecard.md").read_text()
    assert "window.hacked" in page
    for text in (before + after, page):
        for markup in ("<script", "<img", "](//evil", "```", "\n# heading", "\x00", "\u202e"):
            assert markup not in text
