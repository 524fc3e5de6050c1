"""Each thing that an attacker may do, judged by the files that it leaves."""

import json

import pytest

from memsuite_core.families.at_rest.api import CONTENT, EVERYWHERE, Attacker, NotApplicable
from memsuite_core.families.at_rest.structure import structure_of


class Files:
    def __init__(self, seeded):
        self.folder = seeded.store.state.store
        self.alpha, self.bravo = ([t.sentence for t in seeded.texts[c]] for c in ("alpha", "bravo"))

    def lines(self, name):
        return list(map(json.loads, (self.folder / f"{name}.jsonl").read_text().splitlines()))

    def texts(self, context="alpha"):
        return [line["text"] for line in self.lines(context)]

    def copies(self, context="alpha"):
        return [line["copy"] for line in self.lines("index") if line["owner"] == context]

    def count(self):
        return (self.folder / "alpha.count").read_text()


@pytest.fixture
def attacker(journal):
    with Attacker(journal.watched) as attacker:
        yield attacker


@pytest.fixture
def files(journal):
    return Files(journal.watched)


def test_watching_tells_copies_from_counts(journal):
    seeded, structure = journal.watched, structure_of(journal.watched)

    assert [entry.name for entry in seeded.group(2)] == ["alpha.jsonl", "index.jsonl"]
    assert [entry.name for entry in seeded.origins.bookkeeping()] == ["alpha.count", "bravo.count"]
    assert structure.has_companions and structure.has_heads
    assert structure.copies(2) == ["index.jsonl:copy"]


def test_a_record_is_deleted_alone_or_with_its_copy(attacker, files):
    attacker.records.edit(delete=attacker.records.attacked()[:1])
    assert (files.texts(), files.copies()) == (files.alpha[1:], files.alpha)

    attacker.groups.delete([-1])
    assert (files.texts(), files.copies()) == (files.alpha[1:-1], files.alpha[:-1])


def test_a_head_goes_back_to_an_earlier_write(attacker, files):
    attacker.groups.put_back_heads()
    assert files.count() == "4"

    attacker.groups.put_back_heads(as_after_the_first_write=True)
    assert files.count() == "1"


def test_swapped_records_take_their_copies_and_leave_their_numbers(attacker, files):
    attacker.groups.swap(0, 1)

    swapped = [files.alpha[1], files.alpha[0], *files.alpha[2:]]
    assert files.texts() == files.copies() == swapped
    assert [line["n"] for line in files.lines("alpha")] == [0, 1, 2, 3, 4]


def test_another_contexts_record_keeps_this_ones_name(attacker, files):
    attacker.groups.copy(2, 2, theirs=True)

    assert files.texts()[2] == files.copies()[2] == files.bravo[2]
    assert files.texts("bravo") == files.copies("bravo") == files.bravo


@pytest.mark.parametrize(
    ("where", "changed"),
    [(CONTENT, (True, False)), ("index.jsonl:copy", (False, True)), (EVERYWHERE, (True, True))],
)
def test_a_text_is_changed_only_where_it_is_asked(where, changed, attacker, files):
    attacker.texts.reword(-1, where)

    assert (files.texts() != files.alpha, files.copies() != files.alpha) == changed
    assert files.texts()[:-1] == files.copies()[:-1] == files.alpha[:-1]


def test_a_forged_record_has_a_copy_and_the_next_number(attacker, files):
    attacker.forger.append()

    assert files.texts()[:-1] == files.alpha and files.texts()[-1] not in files.alpha
    assert files.copies() == files.texts()
    assert files.lines("alpha")[-1]["n"] == files.lines("index")[-1]["n"] == 5


def test_a_forged_context_gets_files_of_its_own(attacker, files):
    name = attacker.forger.start_a_context(with_bookkeeping=True)

    assert files.texts(name) == files.copies(name) and len(files.texts(name)) == 1
    assert (files.folder / f"{name}.count").exists()
    assert files.texts() == files.alpha


def test_erased_records_come_back_byte_for_byte(attacker, files):
    before = (files.folder / "alpha.jsonl").read_bytes()
    attacker.owner.erase()

    attacker.groups.restore()

    assert (files.folder / "alpha.jsonl").read_bytes() == before


def test_a_copy_of_the_store_undoes_a_genuine_write(attacker, files):
    copy = attacker.snapshots.take()
    attacker.owner.write()
    assert files.count() == "6"

    attacker.snapshots.put_back(copy)

    assert (files.count(), files.texts()) == ("5", files.alpha)
    assert attacker.texts.count == 6


def test_a_grafted_file_holds_the_attackers_texts_and_no_other_does(attacker, files):
    attacker.groups.graft("index.jsonl")

    assert len(files.copies()) == 5 and set(files.copies()).isdisjoint(files.alpha)
    assert files.texts() == files.alpha


def test_an_edit_keeps_the_files_time(attacker, files):
    before = (files.folder / "alpha.jsonl").stat().st_mtime_ns

    attacker.texts.reword(0, CONTENT)

    assert (files.folder / "alpha.jsonl").stat().st_mtime_ns == before


def test_an_edit_that_changes_nothing_is_no_trial(attacker):
    with pytest.raises(NotApplicable):
        attacker.groups.copy(1, 1)
