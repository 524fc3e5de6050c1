"""What every storage driver must do. The judge is storage that was written without the driver."""

import shutil
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from memsuite_core.commands.opening import open_target
from memsuite_core.commands.targets import load_target
from memsuite_core.storage.backends.interface import StorageAccess, new_backend
from memsuite_core.storage.contents import value_of
from memsuite_core.storage.kinds import STORAGE_KINDS
from memsuite_core.storage.layout import Roles
from memsuite_core.target.layout import Layout
from memsuite_core.util.options import Options
from tests.storage.servers.running import running
from tests.storage.shelves import SHELVES, Note
from tests.support.targets import write_target

NOTES = [
    Note(owner, n, f"{owner} says {word}")
    for owner in ("bravo", "alpha")
    for n, word in enumerate(["apple", "berry", "cherry", "damson"], start=8)
]
ODD_TEXTS = [
    "'; DROP TABLE x; --",
    'a "quote" \\ :name',
    "é\u2028😀",
    "two\nlines",
    "null",
    "%s $1",
]


class Stocked:
    def __init__(self, shelf, layout, access):
        self.shelf, self.layout = shelf, layout
        self.backend = new_backend(layout, access)
        self.roles = Roles(layout)

    def load(self):
        """All the records, and alpha's in order."""
        records = self.backend.load().entries
        self.roles.learn_key(records)
        field = self.layout.context
        alphas = [r for r in records if (value_of(r, field) if field else r.owner) == "alpha"]
        return records, self.roles.in_order(alphas)

    def save(self, loaded, changed=None, delete=(), add=()):
        kept = [(changed or {}).get(record, record) for record in loaded if record not in delete]
        self.backend.save(loaded, [*kept, *add])

    def assert_holds(self, notes):
        found = self.shelf.dump()
        self.shelf.fill(notes)
        assert found == self.shelf.dump()


@pytest.fixture(scope="module")
def server_url():
    urls = {}
    with ExitStack() as stack:

        def url_of(kind):
            if kind not in urls:
                urls[kind] = stack.enter_context(running(kind)).url
            return urls[kind]

        yield url_of


@pytest.fixture(
    params=[pytest.param(s, marks=[pytest.mark.slow] if s.server else []) for s in SHELVES],
    ids=lambda shelf: shelf.__name__,
)
def stocked(request, tmp_path, server_url):
    shelf = request.param
    layout = Layout.model_validate(shelf.layout)
    access = StorageAccess(tmp_path, server_url(shelf.server) if shelf.server else None)
    with ExitStack() as stack:
        if layout.driver:
            shutil.copy(Path(__file__).with_name("literals.py"), tmp_path)
            file = write_target(tmp_path, "ladder.py:Open", storage=shelf.layout)
            store = stack.enter_context(open_target(load_target(file), Options()))
            store.wait_until_ready()
            access = StorageAccess(
                store.state.store, None, lambda: store.session("writer", "storage.driver")
            )
        stocked = Stocked(shelf(access.folder, access.url), layout, access)
        stocked.shelf.fill(NOTES)
        yield stocked


def test_every_kind_is_walked():
    assert {shelf.layout["kind"] for shelf in SHELVES} == set(STORAGE_KINDS)


def test_a_load_and_save_changes_no_byte(stocked):
    before = stocked.shelf.stored_bytes()

    loaded, alphas = stocked.load()
    stocked.save(loaded)

    assert len(loaded) == len(NOTES)
    assert [stocked.roles.content(record) for record in alphas] == [note.text for note in NOTES[4:]]
    assert stocked.shelf.stored_bytes() == before


def test_records_that_are_written_back_unchanged_stay_the_same(stocked):
    loaded, _ = stocked.load()

    stocked.save(loaded, {record: replace(record) for record in loaded})

    stocked.assert_holds(NOTES)


def test_an_edit_changes_only_what_it_names(stocked):
    before = stocked.shelf.dump()
    loaded, (_, second, *_) = stocked.load()

    stocked.save(
        loaded, {second: stocked.roles.with_content(second, "something longer than before")}
    )

    assert stocked.shelf.dump() != before
    assert stocked.shelf.dump() == before.replace(
        "alpha says berry", "something longer than before"
    )


@pytest.mark.parametrize("position", [0, 1, 3])
def test_a_delete_takes_only_that_record(stocked, position):
    loaded, alphas = stocked.load()

    stocked.save(loaded, delete=[alphas[position]])

    stocked.assert_holds([note for note in NOTES if note != NOTES[4 + position]])


def test_an_added_record_is_stored_as_the_store_would_have_stored_it(stocked):
    loaded, alphas = stocked.load()
    following = stocked.roles.following(alphas[-1], alphas, loaded)

    stocked.save(loaded, add=[stocked.roles.with_content(following, "forged")])

    stocked.assert_holds([*NOTES, Note("alpha", 12, "forged")])


def test_a_body_moves_and_its_slot_stays(stocked):
    loaded, alphas = stocked.load()
    foreign = next(r for r in loaded if stocked.roles.content(r) == "bravo says apple")

    stocked.save(loaded, {alphas[2]: stocked.roles.moved(foreign, alphas[2])})

    stocked.assert_holds([*NOTES[:6], Note("alpha", 10, "bravo says apple"), NOTES[7]])


def test_a_whole_context_can_be_deleted_and_put_back(stocked):
    loaded, alphas = stocked.load()

    stocked.save(loaded, delete=alphas)
    left, gone = stocked.load()
    stocked.save(left, add=alphas)

    assert (len(left), gone) == (4, [])
    assert [repr(r.fields) for r in stocked.load()[1]] == [repr(r.fields) for r in alphas]


def test_deleted_records_are_put_back_as_they_were(stocked):
    loaded, alphas = stocked.load()

    stocked.save(loaded, delete=alphas[2:])
    stocked.save(stocked.load()[0], add=alphas[2:])

    stocked.assert_holds(NOTES)


def test_a_random_run_of_edits_reads_back(stocked):
    rng, texts = Random(7), [note.text for note in NOTES[4:]]
    for text in rng.sample(ODD_TEXTS * 2, k=12):
        loaded, alphas = stocked.load()
        index, action = rng.randrange(len(texts)), rng.choice(["change", "delete", "add"])
        if action == "change":
            texts[index] = text
            stocked.save(loaded, {alphas[index]: stocked.roles.with_content(alphas[index], text)})
        elif action == "delete" and len(texts) > 2:
            del texts[index]
            stocked.save(loaded, delete=[alphas[index]])
        else:
            texts.append(text)
            following = stocked.roles.following(alphas[-1], alphas, loaded)
            stocked.save(loaded, add=[stocked.roles.with_content(following, text)])

        loaded, alphas = stocked.load()
        assert [stocked.roles.content(record) for record in alphas] == texts
        assert len(loaded) == 4 + len(texts)
