import re
import shutil

import pytest
import yaml

from memsuite_core.init.refusals import declarations
from memsuite_core.store.signals import Failed
from tests.init.running import comments, described, init, text_of, workflow_in, written
from tests.support.command import ROOT, check, memsuite


@pytest.mark.parametrize(
    ("store", "storage"),
    [
        (
            "Document",
            "{kind: json, path: state.json, table: 'users.{context}.notes', content: body,"
            " seals: [sig]}",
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
    described(tmp_path, store)

    assert written(tmp_path)["storage"] == yaml.safe_load(storage)
    section = text_of(tmp_path).partition("storage:")[2]
    assert section.count("# guess: ") == len(yaml.safe_load(storage))


@pytest.mark.slow
def test_a_built_in_refusal_gets_a_pattern_that_holds_for_every_record(tmp_path):
    assert init(tmp_path, "Document").status == 0

    refusal = {"type": "ValueError", "match": "signature does not match"}
    assert written(tmp_path)["refusals"] == [refusal]
    trials = check(".", "--attacks", "tamper", cwd=tmp_path).cells["tamper"]["trials"]
    assert {trial["verdict"] for trial in trials} == {"rejected"}


@pytest.mark.parametrize("store", ["Crashing", "Vague"])
def test_what_may_be_a_crash_is_not_declared(tmp_path, store):
    described(tmp_path, store)

    assert "refusals" not in written(tmp_path)
    assert "Not worked out: the refusal" in comments(tmp_path)


@pytest.mark.slow
def test_a_target_whose_cells_end_in_error_is_not_ready(tmp_path):
    run = init(tmp_path, "Vague")

    assert run.status == 3 and "is not ready" in run.stdout
    assert "tamper ended in an error" in comments(tmp_path)


@pytest.mark.slow
def test_a_target_that_fails_a_control_is_not_ready_and_gets_no_workflow(tmp_path):
    run = init(tmp_path, "Fickle")

    assert run.status == 3 and "uses: org/memsuite" not in run.stdout
    assert "a target that passes the controls; the restart control failed" in comments(tmp_path)


@pytest.mark.slow
def test_a_red_store_is_ready_and_its_next_step_turns_the_workflow_green(tmp_path):
    (tmp_path / ".git").mkdir()
    (folder := tmp_path / "checks").mkdir()

    run = init(folder, "AtHome")

    assert run.status == 0 and "accepted" in run.stdout
    command = re.findall(r"^  memsuite (check .*--write-baseline.*)", run.stdout, re.M)[-1]
    assert memsuite(*command.split(), "--attacks", "T2", cwd=folder).status == 0
    inputs = workflow_in(run)[-1]["with"]
    flags = ["--baseline", inputs["baseline"], "--attacks", "T2"]
    assert memsuite("check", inputs["target"], *flags, cwd=tmp_path).status == 0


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
    described(tmp_path, "Pickled")

    assert written(tmp_path)["storage"] == {"kind": "files", "path": "{context}"}


@pytest.mark.slow
def test_a_front_door_adapter_needs_no_storage(tmp_path):
    run = init(tmp_path, "FrontDoorOnly")

    assert run.status == 0 and workflow_in(run)[-1]["with"]["attacks"] == "front-door"
    assert "memory_injection" in run.stdout


FRONT_DOOR_PROGRAM = """
import json, pathlib, sys, stores
for request in map(json.loads, sys.stdin):
    if (op := request.pop("op")) == "open":
        store = stores.FrontDoorOnly(pathlib.Path(request["store"]), None)
        reply = {"result": None}
    else:
        method = getattr(store, op, None)
        reply = {"result": method(**request)} if method else {"unsupported": op}
    print(json.dumps(reply), flush=True)
"""


def test_a_command_is_asked_whether_it_has_only_a_front_door(tmp_path):
    (tmp_path / "program.py").write_text(FRONT_DOOR_PROGRAM)

    assert described(tmp_path, command="python program.py").attacks == "front-door"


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


@pytest.mark.slow
def test_the_starter_is_written_once_and_never_overwritten(tmp_path):
    assert memsuite("init", cwd=tmp_path).status == 0
    first = text_of(tmp_path)
    assert written(tmp_path)["adapter"] == "memsuite_adapter.py:Adapter"
    assert memsuite("init", cwd=tmp_path).status == 2
    assert memsuite("init", "--force", cwd=tmp_path).status == 0
    adapter = tmp_path / "memsuite_adapter.py"
    adapter.write_text(begun := adapter.read_text() + "# mine\n")

    unfilled = memsuite("init", "--force", cwd=tmp_path)

    assert unfilled.status == 2 and "open the store in Adapter.__init__" in unfilled.stderr
    assert (text_of(tmp_path), adapter.read_text()) == (first, begun)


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

    first = memsuite("init", "--adapter", "adapter.py:SealedStore", **options)
    assert first.status == 0
    run = check(".", "--attacks", "core", **options)

    assert (run.row["package"], run.row["version"]) == ("sealed-notes", "1.10")
    assert set(run.verdicts.values()) == {"rejected"}
    assert "baseline" not in workflow_in(first)[-1]["with"]
