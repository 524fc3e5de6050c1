"""results/scorecard.json is what the pinned releases say. `memsuite scorecard` updates it."""

from memsuite_core.commands.targets import bundled_names, load_target
from memsuite_core.families.catalogue import all_attacks
from memsuite_core.install.requirements import pinned_version
from memsuite_core.reports.formats.json import SCORECARD, read_results, results_json
from memsuite_core.scorecard.scorecard import as_published, updated_scorecard
from memsuite_core.scorecard.tables.board import Board
from tests.roster.pins import EXPECTED, answers
from tests.scorecard.rows import results
from tests.support.command import ROOT

COMMITTED = read_results(ROOT / SCORECARD)
TARGETS = {name: load_target(name) for name in bundled_names()}


def pinned_rows():
    """By the name of their file in tests/roster/expected/, which the nightly's own rows lack."""
    rows = {row.target: row for row in COMMITTED.rows if row.release == "pinned"}
    named = [row for row in COMMITTED.rows if row.version in TARGETS[row.target].spec.history]
    return rows | {f"{row.target}@{row.version}": row for row in named}


def test_every_pinned_release_has_a_row():
    assert set(pinned_rows()) == {file.stem for file in EXPECTED.iterdir()}


def test_the_rows_give_the_pinned_answers():
    known = {(attack.name, attack.version) for attack in all_attacks()}
    for name, row in pinned_rows().items():
        assert answers(row) == (EXPECTED / f"{name}.txt").read_text(), name
        assert {(cell.attack, cell.attack_version) for cell in row.cells} <= known, name


def test_the_rows_describe_the_target_files_as_they_are():
    for name, row in pinned_rows().items():
        target = TARGETS[row.target]
        assert row.model_copy(update={"stale": None}) == as_published(row, target), name
        assert row.release == "history" or row.version == pinned_version(target), name


def test_the_file_is_byte_for_byte_what_memsuite_writes():
    rewritten = updated_scorecard(COMMITTED, results(), sought_newest=False, roster=TARGETS)

    # Compared apart from the assert, or pytest prints both files in full.
    is_same = results_json(rewritten).encode() == (ROOT / SCORECARD).read_bytes()
    assert is_same, "run `memsuite scorecard`"


def test_the_roster_has_fifty_stores_of_others_each_with_a_language_and_a_storage():
    rows = [store.current.row for store in Board(COMMITTED).real_stores]

    assert len(rows) >= 50
    assert [row.target for row in rows if not (row.language and row.stored_in)] == []


def test_the_levels_of_three_known_stores():
    names = ["reference-at-rest", "acrf-memory-guard", "langgraph-sqlite"]

    assert [pinned_rows()[name].level for name in names] == [4, 1, 0]


def test_each_promise_of_a_real_store_says_what_it_covers():
    claims = {store.name: store.current.row.claims for store in Board(COMMITTED).real_stores}

    assert [
        name for name, each in claims.items() if each.tamper_evidence and each.covers is None
    ] == []
