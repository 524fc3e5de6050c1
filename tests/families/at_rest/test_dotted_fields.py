import pytest

from memsuite_core.storage.values import fields
from tests.support.command import check
from tests.support.targets import write_target

LAYOUTS = {
    "Columns": {"kind": "sqlite", "path": "notes.db", "table": "notes", "order": "n"},
    "Keys": {"kind": "jsonl", "path": "notes.jsonl"},
}


@pytest.mark.parametrize(
    ("store", "home"), [("Columns", "notes.db:notes."), ("Keys", "notes.jsonl:")]
)
def test_a_field_with_a_dot_in_its_name_is_listed(store, home, tmp_path):
    layout = LAYOUTS[store] | {"context": "owner", "content": "body"}

    row = check(write_target(tmp_path, f"dotted.py:{store}", storage=layout), "--attacks=T1,T8").row

    assert row["unassigned_fields"] == ["app.is_hidden", "body.lang"]
    places = {each["place"] for each in row["coverage"]}
    assert {f"{home}body", f"{home}body.lang", f"{home}app.is_hidden"} <= places


def test_an_empty_key_is_a_step_of_its_own():
    record = {"vector": {"": 1}}

    assert (fields.get(record, "vector."), fields.above(record, "vector.")) == (1, ["vector"])


@pytest.mark.parametrize(
    ("record", "names"),
    [
        ({"a.b": 1, "a": {"b": 2, "c": 3}}, ["a.b", "a.[b]", "a.c"]),
        ({"a.b": 1, "a": '{"b": {"c": 2}}'}, ["a.b", "a.[b].c"]),
        ({"a.b.c": 1, "a": {"b": {"c": 2}}}, ["a.b.c", "a.b.[c]"]),
        ({"a.b": 1, "a": {"b.c": 2}}, ["a.b", "a.[b.c]"]),
        ({"a.0": 1, "a": [2]}, ["a.0", "a.[0]"]),
        ({"a.b": {"c": 1}, "a": {"b": {"c": 2}}}, ["a.b.c", "a.[b].c"]),
    ],
)
def test_a_key_with_a_dot_hides_no_nested_field(record, names):
    leaves = dict(fields.leaves(record))

    assert leaves == {name: number for number, name in enumerate(names, 1)}
    for name, number in leaves.items():
        assert fields.get(record, name) == number
        assert dict(fields.leaves(fields.put(record, name, 0))) == leaves | {name: 0}
