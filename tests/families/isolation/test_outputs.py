"""A broken cell and its calls reach every output, and a store's words stay text there."""

import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from memsuite_core.reports.calls import call_lines
from memsuite_core.results.model import Call, Cell, Results, Row
from memsuite_core.scorecard.masks import masked
from memsuite_core.scorecard.site import pages
from memsuite_core.scorecard.tables import page
from memsuite_core.scorecard.tables.board import Board
from tests.families.isolation.targets import ATTACKS, target
from tests.support.command import check, memsuite

ERASE = 'erase(context="alpha")'
SPILL = "--attacks", "erase_spill"


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reported")
    flags = [
        word for name in ("summary", "junit", "sarif") for word in (f"--{name}", folder / name)
    ]
    return folder, check(target(folder, "SpeaksMarkup"), *SPILL, *flags, "--keep", folder / "kept")


def test_the_calls_stand_alone_and_in_order(reported):
    cell = reported[1].cells["erase_spill"]

    write, before, erase, after = cell["calls"]
    assert [call["op"] for call in cell["calls"]] == ["write", "read", "erase", "read"]
    assert before["returned"] == [write["arguments"]["text"]]
    assert erase["arguments"] == {"context": "alpha"} != after["arguments"] == before["arguments"]
    assert after["raised"].startswith("KeyError")
    assert "--seed" in cell["reproduce"]


def test_the_terminal_has_the_calls_and_the_fix(reported):
    text = reported[1].stdout

    assert "1 broken" in text and ERASE in text and "To close erase_spill: Delete by" in text
    assert "\x1b" not in text
    assert not any(line.lstrip().startswith("::") for line in text.splitlines())


def test_the_summary_keeps_them_in_one_block(reported):
    tokens = MarkdownIt("commonmark").parse((reported[0] / "summary").read_text())

    (block,) = (token.content for token in tokens if token.type == "fence")
    assert ERASE in block and "<script>" in block
    assert not any("<script>" in token.content for token in tokens if token.type != "fence")


def test_junit_and_sarif_fail_with_them(reported):
    failure = ElementTree.parse(reported[0] / "junit").find(".//failure")
    (result,) = json.loads((reported[0] / "sarif").read_text())["runs"][0]["results"]

    assert failure.get("type") == "broken" and ERASE in failure.text.splitlines()
    assert result["level"] == "error" and ERASE in result["message"]["text"].splitlines()


def test_the_scorecard_and_the_site_show_them(reported):
    board = Board(Results.model_validate(reported[1].results))
    site = pages.render(board)

    assert ERASE in page.render(board) and "## Isolation and erasure" in page.render(board)
    assert "erase(context=&#34;alpha&#34;)" in site["stores/small.html"]
    assert "erases other users" in site["badges/small.svg"]
    assert not any("<script>alert" in text for text in site.values())


def test_keep_leaves_the_store_and_the_trial(reported):
    kept = reported[0] / "kept/small/erase_spill/write-plain"

    assert json.loads((kept / "trial.json").read_text())["verdict"] == "broken"
    assert (kept / "after/notes.db").exists()


@pytest.mark.slow
def test_a_baseline_knows_a_broken_cell_and_sees_it_close(tmp_path):
    file, broken = tmp_path / "baseline.yml", target(tmp_path / "a", "ErasesAll")
    assert check(broken, *SPILL, "--fail-on", "accepted,surfaced").status == 0
    assert check(broken, *SPILL, "--write-baseline", file).status == 0

    assert "attack: erase_spill, verdict: broken" in file.read_text()
    assert check(broken, *SPILL, "--baseline", file).status == 0
    mended = check(target(tmp_path / "b", "Files"), *SPILL, "--baseline", file)
    assert mended.status == 1 and "it was broken and is now held" in mended.stdout


@pytest.mark.parametrize(
    "entry",
    [
        "attack: tamper, verdict: broken",
        "attack: erase_spill, verdict: surfaced, channel: external",
        "attack: erase_spill, verdict: broken, channel: external",
    ],
)
def test_a_baseline_cannot_mix_the_families(entry, tmp_path):
    file = tmp_path / "baseline.yml"
    file.write_text(f"schema_version: 1\ngaps: [{{target: small, {entry}}}]\n")

    assert check("reference-leaky", "--attacks", "standard", "--baseline", file).status == 2


def test_explain_gives_a_fix_and_the_hunt_says_that_it_has_none():
    assert "Fix" in memsuite("explain", ATTACKS[2]).stdout
    run = memsuite("hunt", "reference-leaky", "--attacks", "isolation")
    assert run.status == 2 and "only `check`" in run.stderr


def test_look_alike_names_are_spelt_out():
    calls = [Call(op="read", arguments={"context": name}) for name in ("a  b ", "e\u0301")]
    cell = Cell(verdict="broken", attack="any", attack_version=1, calls=calls)

    assert call_lines(cell) == [r'read(context="a \u0020b ")', r'read(context="e\u0301")']


@pytest.mark.slow
def test_a_race_is_published_in_the_same_bytes_each_time(tmp_path):
    file = target(tmp_path, "ReadsThenWrites")
    runs = [check(file, "--attacks", "lost_write", "--seed", 1) for _ in range(3)]

    assert len({masked(Row.model_validate(run.row)).model_dump_json() for run in runs}) == 1
    assert "of the 50 acknowledged writes are in no answer" in runs[0].stdout
