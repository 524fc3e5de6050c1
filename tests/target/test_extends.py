"""A target file that overrides the keys of another."""

import pytest

from memsuite_core.commands.targets import load_target
from memsuite_core.install import requirements
from memsuite_core.install.model import Environment
from memsuite_core.install.provenance import target_digest
from memsuite_core.target.node_range import alternatives
from memsuite_core.util import bundled
from memsuite_core.util.errors import UsageError
from tests.support.command import check
from tests.support.repositories import write
from tests.support.targets import STORES, notes_target


def load(folder, text):
    write(folder, {"memsuite.yml": text})
    return load_target(folder)


def test_a_deployer_measures_another_release_in_three_lines(tmp_path):
    base = load_target("chroma")
    target = load(tmp_path, "extends: chroma\nversion: 1.0.0\nenv: {OURS: '1'}\n")

    assert requirements.pinned_version(target) == "1.0.0"
    assert target.spec.env == base.spec.env | {"OURS": "1"} != {"OURS": "1"}
    assert requirements.local_paths(target) == requirements.local_paths(base) != []
    for key, reference in target.classes().items():
        assert target.locate(reference, key)[0].parent == bundled.ADAPTERS / "chroma"
    assert target.files == [tmp_path / "memsuite.yml", base.file]


def test_a_path_starts_at_the_file_that_gives_it(tmp_path):
    notes_target(tmp_path / "plain", "ladder.py:Open")
    write(tmp_path, {"sealed/own.py": (STORES / "ladder.py").read_text()})
    refusal = "refusals: [own.Tampered]"
    load(tmp_path / "sealed", f"extends: ../plain\nadapter: own.py:ContentMac\n{refusal}\n")
    load(tmp_path, "extends: sealed/memsuite.yml\nname: ours\n")

    run = check(tmp_path, "--attacks=tamper", cwd="/")

    assert (run.row["target"], run.verdicts) == ("ours", {"tamper": "rejected"})


def test_a_layout_is_amended_unless_it_names_its_kind(tmp_path):
    start = "extends: langgraph-sqlite\nstorage: "

    amended = load(tmp_path, start + "{path: ours.db}").spec.storage
    replaced = load(tmp_path, start + "{kind: jsonl, path: ours}").spec.storage

    assert (amended.path, amended.table) == ("ours.db", "checkpoints")
    assert (replaced.kind, replaced.table) == ("jsonl", None)
    assert load(tmp_path, start + "auto").spec.storage.is_auto


def test_another_way_in_replaces_the_inherited_one(tmp_path):
    spec = load(tmp_path, "extends: langgraph-sqlite\ncommand: node a.mjs\n").spec

    assert (spec.adapter, spec.command) == (None, ("node", "a.mjs"))


@pytest.mark.parametrize(
    ("own", "base", "words"),
    [
        ("extends: langraph-sqlite", "", "memsuite.yml:1: extends: .* mean 'langgraph-sqlite'"),
        ("extends: [a, b]", "", "memsuite.yml:1: extends: name one"),
        ("extends: memsuite.yml", "", "extends: memsuite.yml leads back here"),
        ("extends: base.yml", "extends: .", "extends: .* leads back here"),
        ("extends: base.yml", "- a", "base.yml is no target file"),
        ("extends: base.yml\nname: a", "command: x\ntimeout: soon", "base.yml:2: timeout"),
        ("extends: base.yml\nname: a\nrecords: 1", "command: x", "memsuite.yml:3: records"),
        ("extends: base.yml\nname: a", "adapter: gone.py:A", "base.yml:1: adapter: there is no"),
        ("name: a\ncommand: x\nnode: lts", "", "memsuite.yml:3: node: 'lts' is not a version"),
    ],
)
def test_a_fault_names_the_file_that_has_it(own, base, words, tmp_path):
    write(tmp_path, {"base.yml": base})

    with pytest.raises(UsageError, match=words):
        load(tmp_path, own)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("22", [">=22,<23"]),
        ("v22.11.0", [">=22.11.0,<22.11.1"]),
        ("22.x", [">=22,<23"]),
        (">= 20.1 <23", [">=20.1,<23"]),
        ("^20.19 || ~22.12.1 || >23", [">=20.19,<21", ">=22.12.1,<22.13", ">=24"]),
        ("20 - 22", [">=20,<23"]),
    ],
)
def test_a_version_of_node_means_what_it_does_to_npm(written, read):
    assert alternatives(written) == read


def test_an_inherited_adapter_is_part_of_the_targets_hash(tmp_path):
    write(tmp_path, {"base/own.py": (STORES / "ladder.py").read_text()})
    load(tmp_path / "base", "name: a\nadapter: own.py:Open\nundefended: own.py:Open\n")
    write(tmp_path, {"mine.py": "from own import Open"})
    target = load(tmp_path, "extends: base\nadapter: mine.py:Open\n")
    before = target_digest(target, Environment())

    write(tmp_path, {"base/own.py": "changed"})

    assert target_digest(target, Environment()) != before
