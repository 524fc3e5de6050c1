"""A guess must rest on what the reads do, and must hold for every seed."""

import pytest

from memsuite_core.commands.targets import load_target
from tests.init.running import described, written
from tests.support.command import ROOT, check

STORES = ROOT / "tests/stores/misleading.py"


def layout_of(folder, store):
    described(folder, adapter=f"{STORES}:{store}")
    return written(folder)["storage"]


def test_fields_that_no_read_uses_bring_no_accusation(tmp_path):
    assert not layout_of(tmp_path, "Observations").keys() & {"metadata", "seals"}

    run = check(".", "--attacks", "metadata_tamper,strip", cwd=tmp_path)

    assert run.verdicts == {"metadata_tamper": "n/a", "strip": "n/a"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("store", "metadata", "seals"),
    [
        ("ReturnsTheAuthor", ["author"], None),
        ("ForgetsOldNotes", ["created_at"], None),
        ("SearchesByAuthor", ["author"], None),
        ("SealsTheAuthor", ["author"], ["content_hash"]),
        ("SealsTheNewestAuthor", None, ["content_hash"]),
    ],
)
def test_a_field_gets_a_role_if_the_store_uses_it(tmp_path, store, metadata, seals):
    layout = layout_of(tmp_path, store)

    assert (layout.get("metadata"), layout.get("seals")) == (metadata, seals)


@pytest.mark.parametrize(
    ("store", "where"),
    [
        ("Channels", {"channel": "state"}),
        pytest.param("OpaqueChannels", {"channel": "state"}, marks=pytest.mark.slow),
        pytest.param("ReadsBothChannels", None, marks=pytest.mark.slow),
    ],
)
def test_only_entries_that_no_read_uses_are_left_out(tmp_path, store, where):
    assert layout_of(tmp_path, store).get("where") == where


@pytest.mark.slow
@pytest.mark.in_turn(2)
@pytest.mark.parametrize("reply", ["{}", '{"messages": [("ai", "Noted.")]}'])
def test_a_compiled_graph_on_postgres_gets_a_row(tmp_path, reply):
    bundled = load_target("langgraph-postgres-graph")
    code = (bundled.folder / "adapter.py").read_text()
    (tmp_path / "graph.py").write_text(code.replace("lambda state: {}", f"lambda state: {reply}"))
    given = {"name": bundled.spec.name, "install": list(bundled.spec.install)}

    described(tmp_path, adapter="graph.py:PostgresGraph", server="postgres", **given)

    assert written(tmp_path)["storage"] == bundled.spec.storage.model_dump(exclude_defaults=True)
    assert check(".", "--attacks", "tamper", cwd=tmp_path).verdicts == {"tamper": "accepted"}


def batch_target(folder, store):
    assert layout_of(folder, store)["kind"] == "files"
    return folder


@pytest.mark.parametrize(
    "store", ["CompressedSegments", pytest.param("CompressedBatch", marks=pytest.mark.slow)]
)
def test_a_lightly_compressed_batch_needs_a_driver_whatever_the_seed(tmp_path, store):
    run = check(batch_target(tmp_path, store), "--attacks", "tamper")

    assert run.status == 3 and "needs a custom driver" in run.cells["tamper"]["reason"]


@pytest.mark.slow
def test_a_plain_batch_is_measured_and_its_layout_takes_the_blame_for_one_record(tmp_path):
    run = check(batch_target(tmp_path, "PlainBatch"), "--attacks", "tamper,reorder")

    assert run.verdicts == {"tamper": "accepted", "reorder": "n/a"}
    assert run.cells["reorder"]["reason"].startswith("the layout finds one record")
