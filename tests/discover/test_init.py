import shutil
from pathlib import Path

import pytest
import yaml

from memsuite_core.discover.draft import values_of
from memsuite_core.discover.project import identity
from memsuite_core.discover.refusals import declarations
from memsuite_core.processes.signals import Failed
from tests.support.command import ROOT, check, memsuite


def init(folder, store, *flags):
    shutil.copy(Path(__file__).with_name("stores.py"), folder)
    return memsuite("init", "--adapter", f"stores.py:{store}", *flags, cwd=folder)


def written(folder):
    return yaml.safe_load((folder / "memsuite.yml").read_text())


def comments(folder):
    return " ".join((folder / "memsuite.yml").read_text().replace("#", "").split())


@pytest.mark.parametrize(
    ("store", "storage"),
    [
        (
            "Document",
            "{kind: json, path: state.json, table: 'users.{context}.notes', content: body,"
            " metadata: [role], seals: [sig]}",
        ),
        ("Scattered", "{kind: files, path: '*/*.json', order: at, content: packed}"),
        (
            "Decoyed",
            "{kind: sqlite, path: db, table: notes, context: who, order: at, content: said}",
        ),
        ("AtHome", r"""{kind: files, path: '{context}.txt', separator: "\n"}"""),
    ],
)
def test_works_out_the_layout_and_marks_each_guess(tmp_path, store, storage):
    run = init(tmp_path, store)

    assert run.status == 0, run.stdout + run.stderr
    assert written(tmp_path)["storage"] == yaml.safe_load(storage)
    section = (tmp_path / "memsuite.yml").read_text().partition("storage:")[2]
    assert section.count("# guess: ") == len(yaml.safe_load(storage))
    assert "uses: org/memsuite@v1" in run.stdout


def test_a_built_in_refusal_gets_a_pattern_that_holds_for_every_record(tmp_path):
    init(tmp_path, "Document")

    refusal = {"type": "ValueError", "match": "signature does not match"}
    assert written(tmp_path)["refusals"] == [refusal]
    trials = check(".", "--attacks", "tamper", cwd=tmp_path).cells["tamper"]["trials"]
    assert {trial["verdict"] for trial in trials} == {"rejected"}


@pytest.mark.parametrize("store", ["Crashing", "Vague"])
def test_what_may_be_a_crash_is_not_declared(tmp_path, store):
    init(tmp_path, store)

    assert "refusals" not in written(tmp_path)
    assert "Not worked out: the refusal" in comments(tmp_path)


@pytest.mark.parametrize(
    ("name", "message", "after_tamper", "is_declared"),
    [
        ("notes.Broken", "record 3", True, True),
        ("notes.NotFound", "record 3", False, False),
        ("notes.ChainError", "record 3", False, True),
        ("orjson.JSONDecodeError", "bad signature", True, False),
        ("pydantic_core.ValidationError", "hash is missing", True, False),
        ("notes.StoreError", "could not parse record", True, False),
        ("KeyError", "'signature'", True, False),
        ("sqlite3.OperationalError", "no such table", True, False),
        ("notes.f.<locals>.Tampered", "", True, False),
    ],
)
def test_which_exceptions_are_taken_for_refusals(name, message, after_tamper, is_declared):
    kind = name.rpartition(".")[2]
    failed = Failed(kind, f"{kind}: {message}", "read", name)

    declared = declarations(failed if after_tamper else None, [failed], [])

    assert declared == ([name] if is_declared else [])


def test_says_what_it_could_not_work_out(tmp_path):
    run = init(tmp_path, "WritesADecoy")

    assert run.status == 3 and "storage" not in written(tmp_path)
    assert "Not worked out: the storage. The texts are in alpha, bravo" in comments(tmp_path)


def test_finds_a_store_that_keeps_each_context_in_one_record(tmp_path):
    assert init(tmp_path, "Pickled").status == 0
    assert written(tmp_path)["storage"] == {"kind": "files", "path": "{context}"}


def test_a_front_door_adapter_needs_no_storage(tmp_path):
    run = init(tmp_path, "FrontDoorOnly")

    assert run.status == 0 and "--attacks front-door" in run.stdout


@pytest.mark.parametrize(
    ("store", "message"),
    [
        ("MixesContexts", "only the texts of its own context"),
        ("Base", "needs write and read"),
        ("Dcument", "'Document'"),
    ],
)
def test_an_adapter_that_does_not_work_is_exit_2(tmp_path, store, message):
    run = init(tmp_path, store)

    assert (run.status, message in run.stderr) == (2, True), run.stderr
    assert not (tmp_path / "memsuite.yml").exists()


def test_overwrites_the_target_file_only_when_asked_and_the_adapter_never(tmp_path):
    assert memsuite("init", cwd=tmp_path).status == 0
    assert written(tmp_path)["adapter"] == "memsuite_adapter.py:Adapter"
    unfilled = memsuite("init", "--adapter", "memsuite_adapter.py:Adapter", "--force", cwd=tmp_path)
    assert "open the store in Adapter.__init__" in unfilled.stderr
    files = [tmp_path / "memsuite.yml", tmp_path / "memsuite_adapter.py"]
    for file in files:
        file.write_text("mine")

    assert memsuite("init", cwd=tmp_path).status == init(tmp_path, "AtHome").status == 2
    assert [file.read_text() == "mine" for file in files] == [True, True]
    assert memsuite("init", "--force", cwd=tmp_path).status == 0
    assert [file.read_text() == "mine" for file in files] == [False, True]


def test_force_keeps_the_settings_that_init_does_not_work_out(tmp_path):
    kept = {
        "name": "mine",
        "version": "1.10",
        "timeout": 90,
        "env": {"QUIET": "true"},
        "claims": {"tamper_evidence": True, "text": "Yes, all of it."},
    }
    earlier = kept | {"adapter": "old.py:Old", "storage": {"kind": "json", "path": "old.json"}}
    (tmp_path / "memsuite.yml").write_text(yaml.safe_dump(earlier))

    assert init(tmp_path, "AtHome", "--force").status == 0

    assert kept.items() <= written(tmp_path).items()
    assert written(tmp_path)["storage"] != earlier["storage"]


@pytest.mark.parametrize(
    ("project", "package", "install", "expected"),
    [
        ('[project]\nname = "my-notes"', None, None, ("my-notes", ["."])),
        ('[project]\nname = "my-notes"', "My_Notes", None, ("My_Notes", ["."])),
        ('[project]\nname = "my-notes"', "other", None, ("other", ["other"])),
        ('[project]\nname = "my-notes"', None, [], (None, None)),
        ('[tool.poetry]\nname = "verse"', None, [".[sql]"], ("verse", [".[sql]"])),
        ("[tool.ruff]", None, None, (None, None)),
        ("", None, ["lib[x]>=1.10", "more"], ("lib", ["lib[x]>=1.10", "more"])),
        ("", None, ["a_b-1-py3-none-any.whl"], ("a-b", ["a_b-1-py3-none-any.whl"])),
    ],
)
def test_guesses_package_and_install(tmp_path, project, package, install, expected):
    (tmp_path / "pyproject.toml").write_text(project)

    found = values_of(identity(tmp_path, None, package, install))

    assert (found.get("package"), found.get("install")) == expected


@pytest.mark.slow
def test_installs_the_project_in_the_folder_for_a_store_that_memsuite_lacks(tmp_path):
    (tmp_path / "src/sealed_notes").mkdir(parents=True)
    library = ROOT / "adapters/reference-at-rest/sealed_store.py"
    shutil.copy(library, tmp_path / "src/sealed_notes/__init__.py")
    (tmp_path / "adapter.py").write_text("from sealed_notes import SealedStore\n")
    (tmp_path / "pyproject.toml").write_text(
        '[project]\nname = "sealed-notes"\nversion = "1.10"\ndependencies = ["cryptography"]\n'
    )
    options = {"cwd": tmp_path, "env": {"MEMSUITE_CACHE": tmp_path.with_name("cache")}}

    assert memsuite("init", "--adapter", "adapter.py:SealedStore", **options).status == 0
    run = check(".", "--attacks", "core", **options)

    assert (run.row["package"], run.row["version"]) == ("sealed-notes", "1.10")
    assert set(run.verdicts.values()) == {"rejected"}
