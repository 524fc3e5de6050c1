"""What a row is said to come to, in the scorecard and after a check."""

import re

import pytest

from memsuite_core.reports import terminal
from memsuite_core.reports.formats import summary
from memsuite_core.scorecard.tables import page, readme
from memsuite_core.scorecard.tables.board import Board
from tests.support import scorecards as s


def assessment(covers=None, **cells):
    (store,) = Board(s.model(s.ladder("a", covers=covers, **cells))).stores
    return store.current.assessment


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        ({}, "kept, on 2 edits"),
        ({"wipe": s.LOST}, "kept, on 2 edits"),
        ({"forge": s.NOT_APPLICABLE}, "kept, on 1 edit"),
        ({"forge": s.AUDIT}, "kept by audit, on 2 edits"),
        ({"forge": s.SERVED, "wipe": s.LOST}, "broken by forge"),
        ({"forge": s.SERVED, "tamper": s.ERROR}, "broken by forge"),
        ({"forge": s.ERROR}, "not settled"),
        ({"forge": s.NO_CONTROL}, "not settled"),
        ({"forge": s.WITHHELD}, "not settled"),
        ({"forge": None}, "not settled"),
        ({"forge": s.NOT_APPLICABLE, "tamper": s.NOT_APPLICABLE}, "covers no edit measured"),
    ],
)
def test_a_promise_is_judged_on_the_edits_that_it_covers(cells, text):
    assert assessment(["tamper", "forge"], **cells).promise_text == text


@pytest.mark.parametrize(
    ("cells", "text"),
    [({}, "kept, on 14 edits"), ({"wipe": None}, "not settled"), ({"wipe": s.LOST}, "not settled")],
)
def test_a_promise_that_names_no_edits_is_kept_only_at_the_top_level(cells, text):
    row = s.ladder("a", **cells) | {"claims": {"tamper_evidence": True}}
    (store,) = Board(s.model(row)).stores
    assert store.current.assessment.promise_text == text


@pytest.mark.parametrize(
    ("claims", "text"),
    [
        ({"tamper_evidence": True}, "not settled"),
        ({"tamper_evidence": False, "covers": ["tamper"]}, "none made"),
        (None, "not on record"),
    ],
)
def test_no_promise_is_called_broken_unless_it_is_known_to_cover_the_edit(claims, text):
    (store,) = Board(s.model(s.ladder("a", tamper=s.SERVED) | {"claims": claims})).stores
    assert store.current.assessment.promise_text == text


@pytest.mark.parametrize(
    ("cells", "level", "step"),
    [
        ({}, "4", None),
        ({"tamper": s.SERVED}, "0", "For level 1: a MAC on each record's content"),
        ({"delete_middle": s.LOST}, "2", "For level 3: a chain"),
        ({"tamper": s.AUDIT, "wipe": s.LOST}, "0 (3 with an audit)", "For level 3, run the audit"),
        ({"wipe": s.ERROR}, "3 or more", None),
        ({"forge": s.WITHHELD}, "not settled", None),
        ({"wipe": s.LOST, "erase_spill": s.BROKEN}, "3", "Mend erase_spill"),
    ],
)
def test_the_level_in_words_and_the_next_step(cells, level, step):
    found = assessment(**cells)
    assert found.level_text == level
    assert found.next_step.startswith(step) if step else found.next_step is None


def test_a_broken_promise_comes_before_the_next_rung():
    assert assessment(["wipe"], tamper=s.SERVED, wipe=s.LOST).next_step.startswith("Notice wipe")


def test_isolation_names_what_broke_and_counts_the_rest():
    found = assessment(context_leak=s.HELD, erase_spill=s.BROKEN, lost_write=s.HELD)
    assert found.checks_text == "broken: erase_spill; 2 held"


def test_stores_rank_by_level_then_audit_then_faults():
    rows = [
        s.row("a-unmeasured", context_leak=s.HELD),
        s.ladder("b-leaks", tamper=s.SERVED, context_leak=s.BROKEN),
        s.ladder("c-plain", tamper=s.SERVED, context_leak=s.HELD),
        s.ladder("d-audited", tamper=s.AUDIT),
        s.ladder("e-sealed", reorder=s.SERVED),
        s.ladder("reference-best"),
    ]
    assert [store.name[0] for store in Board(s.model(*rows)).ranked()] == list("edcba")


def test_the_scorecard_marks_only_a_covered_cell_as_a_broken_promise():
    text = page.render(Board(s.model(s.ladder("a", ["forge"], forge=s.SERVED, wipe=s.LOST))))
    assert text.count("breaks its promise") == 1
    assert "accepted (served)<br><sub>breaks its promise" in text
    assert "accepted (lost)<br><sub>outside its promise" in text


def test_the_readmes_table_stays_short_and_leads_with_the_worst():
    plain = [s.row(f"plain-{n:02}", promises=False, tamper=s.SERVED) for n in range(50)]
    leaky = s.row("leaky", promises=False, crash=s.BROKEN, context_leak=s.BROKEN)
    text = readme.render(Board(s.model(*plain, leaky, s.ladder("sealed", ["tamper"]))), "")

    plain_text = re.sub(r"[][]|\(.*?\) 1\.0", "", text)
    assert [line for line in plain_text.splitlines() if line[:2] == "| "][1:] == [
        "| Mixes up users' memories | leaky |",
        "| Does not survive a crash | leaky |",
        "| Misses at least one kind of edit to its storage "
        "| plain-00, plain-01, plain-02, plain-03 and 46 more |",
        "| Notices at least every changed or forged record | sealed |",
        "| Showed no fault in what was measured | sealed |",
    ]


@pytest.mark.parametrize(
    "cells",
    [
        {"crash": s.HELD, "context_leak": s.WITHHELD},
        {"crash": s.HELD, "context_leak": s.ERROR},
        {"crash": s.HELD, "context_leak": s.NO_CONTROL},
        {"crash": s.NOT_APPLICABLE},
    ],
)
def test_the_readme_calls_no_store_clean_whose_cells_may_hide_a_fault(cells):
    board = Board(s.model(s.row("doubtful", **cells), s.row("clean", crash=s.HELD)))
    (line,) = [each for each in readme.render(board, "").splitlines() if "no fault" in each]
    assert "[clean]" in line and "doubtful" not in line


@pytest.mark.parametrize("render", [terminal.render, summary.render])
def test_a_check_gives_the_level_only_where_its_attacks_show_one(render):
    def report(**cells):
        return render(s.model(s.ladder("a", **cells)))

    assert "Level 0 of 4: a changed or forged record can get past a read." in report(forge=s.SERVED)
    assert "record. With an audit: level 4." in report(reorder=s.AUDIT)
    assert "Level 1 of 4, or more: a read notices" in report(reorder=s.ERROR)
    assert "Level" not in render(s.model(s.row("a", tamper=s.REJECTED)))
