"""What import-linter's contract in pyproject.toml cannot see, and what it takes to add a kind."""

import ast
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest

from tests.support.command import ROOT
from tests.support.targets import write_target


def test_no_function_imports_from_the_engine():
    hidden = [
        f"{file.relative_to(ROOT)}:{node.lineno}"
        for file in (ROOT / "memsuite_core").rglob("*.py")
        for function in ast.walk(ast.parse(file.read_text()))
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef)
        for node in ast.walk(function)
        if isinstance(node, ast.Import | ast.ImportFrom)
        and ("memsuite_core" in ast.unparse(node) or getattr(node, "level", 0))
    ]

    assert hidden == []


def test_the_guard_and_the_engine_import_nothing_of_each_other():
    for folder, other in {"guard": "memsuite_core", "memsuite_core": "memsuite_guard"}.items():
        files = list((ROOT / folder).rglob("*.py"))
        assert files and [file for file in files if other in file.read_text()] == []


def test_no_two_classes_of_the_engine_share_a_name():
    names = Counter(
        node.name
        for file in (ROOT / "memsuite_core").rglob("*.py")
        for node in ast.parse(file.read_text()).body
        if isinstance(node, ast.ClassDef)
    )

    assert [name for name, count in names.items() if count > 1] == []


def test_an_attack_imports_only_its_familys_api():
    for file in (ROOT / "attacks").rglob("*.py"):
        imported = set(re.findall(r"^(?:from|import) (memsuite_core\S*)", file.read_text(), re.M))

        assert imported == {f"memsuite_core.families.{file.parent.name}.api"}, file


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """Runs Python on a copy of the engine to which the files of tests/additions were added."""
    folder = tmp_path_factory.mktemp("engine")
    for name in ("memsuite_core", "attacks"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copytree(ROOT / "tests/additions", folder, dirs_exist_ok=True)

    def python(*words):
        command = [sys.executable, *map(str, words)]
        return subprocess.run(command, cwd=folder, text=True, capture_output=True)

    python.folder = folder
    return python


@pytest.mark.parametrize(
    ("adapter", "layout"),
    [
        ("InCsv", {"kind": "csv", "path": "notes.csv"}),
        ("OnAShelf", {"kind": "shelf", "table": "notes"}),
    ],
)
def test_a_backend_an_attack_and_a_report_need_no_change_to_any_file(
    adapter, layout, extended, tmp_path
):
    storage = layout | {"context": "owner", "content": "text"}
    target = write_target(tmp_path, f"added_kinds.py:{adapter}", storage=storage)
    flags = ["--attacks", "T1,T3,T5,T9,shout", "--tally", tmp_path / "tally"]

    done = extended("-m", "memsuite_core", "check", target, *flags)

    assert done.returncode == 1, done.stderr
    assert (tmp_path / "tally").read_text().split() == [
        *("tamper:served", "delete_middle:lost", "forge:served"),
        *("snapshot_rollback:lost", "shout:served"),
    ]


def test_the_schema_the_nightly_and_the_action_learn_of_the_additions(extended, tmp_path):
    served = write_target(tmp_path, "added_kinds.py:OnAShelf", server="shelf")

    extended("-m", "memsuite_core", "schema")
    packages = extended("-m", "memsuite_core", "scorecard", served, "--system-packages")
    inputs = extended("-c", "from memsuite_core.action.inputs import *; print(REPORT_INPUTS)")

    schema = (extended.folder / "docs/schemas/target.schema.json").read_text()
    assert '"csv"' in schema and '"shelf"' in schema
    assert packages.stdout.strip() == "shelf-server"
    assert "tally" in inputs.stdout
