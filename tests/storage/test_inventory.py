"""The inventory of a folder: any file can be loaded, and an edit changes only what it names."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memsuite_core.storage.contents import StorageError, edited, moved
from memsuite_core.storage.inventory import EveryFile
from memsuite_core.storage.names import Names
from memsuite_core.storage.values import fields, loaders, neighbours
from memsuite_core.store.mirror import Mirror

NAMES = Names(["alpha", "bravo"])


def backend_with(folder, name, data):
    (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return EveryFile(Mirror(folder, None), NAMES)


def changed(backend, entries, entry, field, value):
    new = replace(entry, fields=fields.put(entry.fields, field, value))
    backend.save(entries, [new if each is entry else each for each in entries])


@pytest.mark.parametrize(
    ("name", "before", "place", "after"),
    [
        ("a.json", '{ "x": 1,\n  "on": true }', "a.json:on", '{ "x": 1,\n  "on": false }'),
        ("a.json", '{"alpha": {"on": 1}}', "a.json:on", '{"alpha": {"on": 0}}'),
        ("a.jsonl", '{"x":1}\r\n{"on":"yes"}\r\n', "a.jsonl:on", '{"x":1}\r\n{"on":"no"}\r\n'),
        ("a.toml", '# why\nverify = "on"\n', "a.toml:verify", '# why\nverify = "off"\n'),
        ("a.tsv", "x\tmaybe\ny\tTRUE\n", "a.tsv:column2", "x\tmaybe\ny\tFALSE\n"),
        ("alpha-17.flag", "enabled", "{context}-*.flag", "disabled"),
    ],
)
def test_a_flag_is_found_and_flipped_and_no_other_byte_moves(name, before, place, after, tmp_path):
    backend = backend_with(tmp_path, name, before)
    entries = backend.load().entries
    leaves = [(e, field, value) for e in entries for field, value in fields.leaves(e.fields)]
    entry, field, value = [each for each in leaves if neighbours.opposite(each[2]) is not None][-1]

    changed(backend, entries, entry, field, neighbours.opposite(value))

    assert NAMES.place(entry, field) == place
    assert (tmp_path / name).read_bytes() == after.encode()


def test_the_items_of_a_long_list_are_entries_and_a_records_own_list_is_not(tmp_path):
    notes = [{"text": text, "tags": ["a", "b"]} for text in "wxyz"]
    backend = backend_with(tmp_path, "a.json", json.dumps({"head": "h", "notes": notes}))
    entries = backend.load().entries

    backend.save(entries, [*entries[:2], *entries[3:], replace(entries[1], key=None)])

    assert [NAMES.container(entry) for entry in entries] == ["a.json:head", *["a.json:notes"] * 4]
    left = json.loads((tmp_path / "a.json").read_text())
    assert left == {"head": "h", "notes": [notes[0], *notes[2:], notes[0]]}


def test_a_link_is_never_followed(tmp_path):
    (tmp_path / "store").mkdir()
    (tmp_path / "secret").write_text("kept")
    (tmp_path / "store/file").symlink_to(tmp_path / "secret")
    (tmp_path / "store/folder").symlink_to(tmp_path)

    assert EveryFile(Mirror(tmp_path / "store", None), NAMES).load().entries == []


words = st.text(st.characters(codec="utf-8") | st.sampled_from(".=:,|\t\n 01"), max_size=8)
trees = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(words, inner, max_size=3),
    max_leaves=10,
)
files = st.one_of(
    st.binary(max_size=40),
    st.lists(words, max_size=5).map("\n".join),
    trees.map(json.dumps),
    st.lists(trees.map(json.dumps), max_size=4).map(lambda lines: "\n".join([*lines, ""])),
)


@given(files)
@pytest.mark.slow
def test_any_file_can_be_named_searched_changed_and_emptied(data):
    with tempfile.TemporaryDirectory() as folder:
        backend = backend_with(Path(folder), "data", data)
        entries = backend.load().entries
        for entry in entries:
            for field, value in fields.leaves(entry.fields):
                assert NAMES.place(entry, field).startswith("data")
                assert all(plant("/marker") != value for _, plant in loaders.planters(value))
                for new in [*neighbours.weakened(value).values(), neighbours.another(value)]:
                    backend_with(Path(folder), "data", data)
                    changed(backend, entries, entry, field, new)
        backend_with(Path(folder), "data", data)

        backend.save(entries, [])

        # What may be left of a nested document is the empty lists and objects that held entries.
        assert not any(values_in(json.loads(line)) for line in lines_left(Path(folder, "data")))


def lines_left(file):
    return file.read_text().removesuffix("\n").split("\n") if file.exists() else []


def values_in(tree):
    members = tree.values() if isinstance(tree, dict) else tree
    return sum(map(values_in, members)) if isinstance(tree, dict | list) else 1


SPELT = [
    '{"n": 1.00, "text": "\\u00e9"}',
    '{"text":"b","n":2}',
    '{"n": 3e0, "text": "c"}',
    '{ "n":4 }',
]
DOCUMENTS = {
    "a.json": '{{"users": {{"alpha": {{"since": 1, "notes": [{}]}}}}}}'.format,
    "a.jsonl": '{{"v": 1}}\n{{"since": 1, "notes": [{}]}}\nend\n'.format,
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_entries_deep_in_a_document_go_and_move_with_their_own_bytes(name, tmp_path):
    backend = backend_with(tmp_path, name, DOCUMENTS[name](", ".join(SPELT)))
    entries = backend.load().entries
    first, second, third, _ = (entry for entry in entries if entry.route[-1:] == ("notes",))

    backend.save(entries, edited(entries, {third: moved(first, third, ())}, [second]))

    assert (tmp_path / name).read_text() == DOCUMENTS[name](", ".join(SPELT[n] for n in (0, 0, 3)))


def test_a_file_of_lines_comes_back_with_its_own_line_ends(tmp_path):
    backend = backend_with(tmp_path, "a.md", "one\r\ntwo")
    entries = backend.load().entries
    backend.save(entries, [])
    assert not (tmp_path / "a.md").exists()

    backend.save([], entries)

    assert (tmp_path / "a.md").read_bytes() == b"one\r\ntwo"


@pytest.mark.parametrize("left", ["", "erased\n", "[]\n"])
@pytest.mark.parametrize("data", ["some text", '{"t": 1}\n{"t": 2}\n', "[{}, {}, {}, {}]"])
def test_entries_come_back_whatever_an_erase_left_in_their_file(data, left, tmp_path):
    backend = backend_with(tmp_path, "alpha.dat", data)
    entries = backend.load().entries
    (tmp_path / "alpha.dat").write_text(left)
    now = backend.load().entries

    backend.save(now, [*now, *entries])

    assert (tmp_path / "alpha.dat").read_text().endswith(data)


def test_a_body_that_does_not_fit_another_file_is_an_edit_that_did_not_land(tmp_path):
    (tmp_path / "bravo.txt").write_text("a,b\nc,d\n")
    backend = backend_with(tmp_path, "alpha.txt", "one\ntwo\n")
    entries = backend.load().entries

    with pytest.raises(StorageError, match="does not fit"):
        backend.save(entries, edited(entries, {entries[0]: moved(entries[-1], entries[0], ())}))
