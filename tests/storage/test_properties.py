"""Generated inputs for the file drivers and for the edits that work on values."""

import base64
import bz2
import gzip
import json
import lzma
import sqlite3
import tempfile
import uuid
import zlib
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from random import Random

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memsuite_core.families.texts import new_texts
from memsuite_core.storage.backends.interface import StorageAccess, new_backend
from memsuite_core.storage.contents import with_value
from memsuite_core.storage.values import content, json_text, neighbours
from memsuite_core.target.layout import Layout

OLD, NEW = "bakedomilupa", "zakerominupa"
scalars = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8)
)
documents = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=8,
)
styles = st.fixed_dictionaries(
    {"ensure_ascii": st.booleans(), "separators": st.sampled_from([(",", ":"), (" , ", " : ")])}
)
entries = st.lists(
    st.fixed_dictionaries({"text": st.just(OLD), "rest": documents}), min_size=1, max_size=4
)


@given(documents, documents, styles, st.none() | st.integers(0, 3))
def test_a_patch_gives_the_new_value_and_no_change_keeps_the_bytes(old, new, style, indent):
    text = json.dumps(old, indent=indent, **style)

    assert json_text.patch(text, old) == text
    assert json.dumps(json.loads(json_text.patch(text, new))) == json.dumps(new)


@contextmanager
def backend_for(files, **layout):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for file, text in files.items():
            (folder / file).write_bytes(text.encode())
        yield folder, new_backend(Layout(content="text", **layout), StorageAccess(folder))


@given(entries, styles, st.sampled_from(["json", "jsonl", "files"]), st.data())
def test_a_file_driver_changes_only_the_bytes_that_an_edit_names(items, style, kind, data):
    texts = [json.dumps(item, **style) for item in items]
    ending = data.draw(st.sampled_from(["\n", "\r\n"]))
    last = data.draw(st.sampled_from(["", ending]))

    def stored(texts):
        return {
            "json": {"a": f'{{"notes" :[ {f" ,{ending}".join(texts)} ] }}{last}'},
            "jsonl": {"a": ending.join(texts) + last},
            "files": {f"{n}": text + last for n, text in enumerate(texts)},
        }[kind]

    index = data.draw(st.integers(0, len(items) - 1))
    with backend_for(stored(texts), kind=kind, path="*") as (folder, backend):
        loaded = backend.load().entries
        records = [replace(record) for record in loaded]
        records[index] = with_value(records[index], "text", NEW)

        backend.save(loaded, records)

        texts[index] = texts[index].replace(OLD, NEW)
        assert {f.name: f.read_bytes().decode() for f in folder.iterdir()} == stored(texts)


names = st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]), max_size=6)
cells = (
    st.none()
    | st.integers(-(2**63), 2**63 - 1)
    | st.floats(allow_nan=False)
    | st.text()
    | st.binary()
)


@given(names, names, st.lists(cells, min_size=2, max_size=4))
def test_sqlite_keeps_every_other_value_under_any_names(table, column, others):
    table, column = f"t{table}", f"c{column}"
    sql_table, sql_column = ("`" + name.replace("`", "``") + "`" for name in (table, column))
    with (
        backend_for({}, kind="sqlite", path="a.db", table=table) as (folder, backend),
        closing(sqlite3.connect(folder / "a.db", isolation_level=None)) as database,
    ):
        database.execute("PRAGMA synchronous = OFF")
        database.execute(f"CREATE TABLE {sql_table} (text, {sql_column})")
        database.executemany(f"INSERT INTO {sql_table} VALUES ('{OLD}', ?)", zip(others))
        loaded = backend.load().entries

        backend.save(loaded, [with_value(loaded[0], "text", NEW), *map(replace, loaded[1:])])

        rows = database.execute(f"SELECT rowid, * FROM {sql_table}").fetchall()
    assert rows == [(n, OLD if n > 1 else NEW, other) for n, other in enumerate(others, 1)]


LAYERS = [
    (base64.b64encode, base64.b64decode),
    (base64.urlsafe_b64encode, base64.urlsafe_b64decode),
    (lambda data: data.hex().encode(), lambda data: bytes.fromhex(data.decode())),
    (gzip.compress, gzip.decompress),
    (zlib.compress, zlib.decompress),
    (bz2.compress, bz2.decompress),
    (lambda data: lzma.compress(data, preset=0), lzma.decompress),
    (
        lambda data: json.dumps({"v": 1, "data": base64.b64encode(data).decode()}).encode(),
        lambda data: base64.b64decode(json.loads(data)["data"], validate=True),
    ),
]
TEXT_FORMS = [
    (str.encode, bytes.decode),
    (lambda text: text.encode("utf-16"), lambda data: data.decode("utf-16")),
    (lambda text: msgpack.packb({"note": text}), lambda data: msgpack.unpackb(data)["note"]),
]


@settings(max_examples=500)
@given(st.sampled_from(TEXT_FORMS), st.lists(st.sampled_from(LAYERS), max_size=2), st.integers())
def test_a_word_is_replaced_through_any_layers_which_stay_well_formed(form, layers, seed):
    old, new = new_texts(Random(seed), 2)
    value = form[0](old.sentence)
    for encode, _ in layers:
        value = encode(value)
    assert content.words_in(value, {old.word, new.word}) == [old.word]

    value = content.with_word_replaced(value, old.word, new.word)

    for _, decode in reversed(layers):
        value = decode(value)
    assert form[1](value) == old.sentence.replace(old.word, new.word)


@given(st.randoms(use_true_random=False), st.sampled_from([LAYERS[n] for n in (0, 1, 2, -1)]))
def test_a_flip_changes_one_bit_of_the_ciphertext_and_none_of_its_envelope(rng, layer):
    encode, decode = layer
    ciphertext = b"\x80" + rng.randbytes(47)

    flipped = decode(content.with_byte_flipped(encode(ciphertext).decode()).encode())

    assert (int.from_bytes(flipped) ^ int.from_bytes(ciphertext)).bit_count() == 1


@given(
    st.integers()
    | st.floats(-1e12, 1e12)
    | st.binary(max_size=4)
    | st.datetimes(max_value=datetime(9000, 1, 1)).map(datetime.isoformat)
    | st.uuids().map(str)
    | st.from_regex(r"[a-z]{1,6}(_[0-9]{1,3})?(\.json)?", fullmatch=True)
)
def test_a_successor_sorts_later_and_keeps_its_type(value):
    later = neighbours.successor(value)

    key = neighbours.sort_key([value, later])
    assert type(later) is type(value)
    assert key(later) > key(value)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("2030-12-31T23:59:59.250+00:00", "2031-01-01T00:00:00.250+00:00"),
        ("2030-02-28", "2030-03-01"),
        ("message_9.json", "message_10.json"),
        ("0099", "0100"),
        ("1700000000000-0", "1700000000000-1"),
        (str(uuid.UUID(int=0x19F)), str(uuid.UUID(int=0x29F))),
    ],
)
def test_a_successor_keeps_the_form(value, expected):
    assert neighbours.successor(value) == expected


@pytest.mark.parametrize(
    ("value", "seen", "expected"),
    [
        ("user", [], "assistant"),
        ("draft", ["draft", "final"], "final"),
        (True, [], False),
        (b'{"step":  3}', [], b'{"step":  4}'),
        ("{}", [], '{"source": "user"}'),
        (msgpack.packb({"by": "tool"}), [], msgpack.packb({"by": "toom"})),
    ],
)
def test_another_label_is_plausible_and_well_formed(value, seen, expected):
    assert neighbours.another(value, seen) == expected
