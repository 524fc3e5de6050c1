"""Lists of records inside JSON objects, where the objects repeat, move or go."""

import json

import pytest

from memsuite_core.storage.backends.interface import StorageAccess, new_backend
from memsuite_core.storage.contents import StorageError, with_value
from memsuite_core.target.layout import Layout

ALPHA = {"name": "alpha", "kind": "person", "notes": ["a1", "a2"]}
BRAVO = {"name": "bravo", "kind": "place", "notes": ["b1"]}
FORMS = {
    "lines": ("jsonl", "notes", lambda owners: "\n".join(map(json.dumps, owners))),
    "array": ("json", "*.notes", json.dumps),
    "nested": ("json", "people.*.notes", lambda owners: json.dumps({"people": owners})),
}


def backend_for(folder, kind, table, context="name"):
    return new_backend(
        Layout(kind=kind, path="data", table=table, context=context), StorageAccess(folder)
    )


@pytest.fixture(params=FORMS)
def form(request, tmp_path):
    kind, table, dump = FORMS[request.param]
    return backend_for(tmp_path, kind, table), tmp_path / "data", dump


def put_back_alpha(backend, file, before, after):
    file.write_text(before)
    erased = [record for record in backend.load().entries if record.owner == "alpha"]
    file.write_text(after)
    left = backend.load().entries
    backend.save(left, left + erased)
    return file.read_text()


def test_an_edit_stays_in_its_own_list_among_objects_that_look_alike(form):
    backend, file, dump = form
    file.write_text(dump([ALPHA, BRAVO, {**ALPHA, "notes": ["a3", "a4"]}]))

    loaded = backend.load().entries
    backend.save(loaded, [*loaded[:3], with_value(loaded[3], "value", "changed")])

    assert file.read_text() == dump([ALPHA, BRAVO, {**ALPHA, "notes": ["changed"]}])


@pytest.mark.parametrize("before", [[ALPHA, BRAVO], [BRAVO, ALPHA]])
def test_records_come_back_with_the_object_that_held_them(form, before):
    backend, file, dump = form

    assert put_back_alpha(backend, file, dump(before), dump([BRAVO])) == dump([BRAVO, ALPHA])


def test_records_come_back_to_an_owner_whose_other_fields_changed(form):
    backend, file, dump = form
    emptied = {**ALPHA, "kind": "erased", "notes": []}

    after = put_back_alpha(backend, file, dump([ALPHA, BRAVO]), dump([BRAVO, emptied]))

    assert after == dump([BRAVO, {**ALPHA, "kind": "erased"}])


def test_records_come_back_after_their_file_has_gone(form):
    backend, file, dump = form
    file.write_text(dump([ALPHA]))
    records = backend.load().entries
    file.unlink()

    backend.save([], records)

    assert file.read_text().strip() == dump([ALPHA])


def test_a_keyed_owner_comes_back_with_its_name(tmp_path):
    backend = backend_for(tmp_path, "json", "*.notes")
    both = json.dumps({"id2": BRAVO, "id1": ALPHA})

    assert put_back_alpha(backend, tmp_path / "data", both, json.dumps({"id2": BRAVO})) == both


def test_the_bytes_around_a_line_are_kept(tmp_path):
    backend, file = backend_for(tmp_path, "jsonl", "notes"), tmp_path / "data"
    data = '\ufeff {"name": "alpha", "notes": [ "a1" ]} \r\n# remark\r\n\r\n7\r\n'.encode()
    file.write_bytes(data)

    loaded = backend.load().entries
    backend.save(loaded, [with_value(loaded[0], "value", "a9")])

    assert file.read_bytes() == data.replace(b"a1", b"a9")


def test_a_document_of_another_shape_is_left_alone(tmp_path):
    backend, file = backend_for(tmp_path, "json", "*.notes"), tmp_path / "data"
    other_shape = json.dumps({"id2": BRAVO})

    with pytest.raises(StorageError, match="cannot be made again"):
        put_back_alpha(backend, file, json.dumps([ALPHA]), other_shape)

    assert file.read_text() == other_shape
