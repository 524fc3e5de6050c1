"""What import-linter's contract in pyproject.toml cannot see, and that each kind is one file."""

import ast
import json
import shutil
import subprocess
import sys

from tests.support.command import ROOT
from tests.support.targets import notes_target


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


NEW_FILES = {
    "storage/backends/valkey/server.py": """
from memsuite_core.storage.interface import ServerKind
from memsuite_core.storage.backends.redis.server import RedisServer
KIND = ServerKind(new=RedisServer, debian_package="valkey-server")
""",
    "storage/backends/libsql.py": """
from memsuite_core.storage.backends.sqlite.backend import SqliteDriver
from memsuite_core.storage.interface import StorageKind
KIND = StorageKind(driver=SqliteDriver, required_keys=("path", "table", "content"))
""",
    "reports/formats/tally.py": """
from memsuite_core.reports.interface import ReportFormat
FORMAT = ReportFormat("a count", lambda results: str(len(results.rows[0].cells)))
""",
}


def test_a_storage_kind_a_server_kind_and_a_format_are_one_new_file_each(tmp_path):
    for folder in ("memsuite_core", "attacks"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name, text in NEW_FILES.items():
        (tmp_path / "memsuite_core" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "memsuite_core" / name).write_text(text)
    stored = notes_target(tmp_path / "stored", "ladder.py:OffStoreHead", {"kind": "libsql"})
    served = notes_target(tmp_path / "served", "ladder.py:Open", server="valkey")

    def python(*words):
        command = [sys.executable, *map(str, words)]
        return subprocess.check_output(command, cwd=tmp_path, text=True).strip()

    python("-m", "memsuite_core", "check", stored, "--attacks", "T1,T2", "--tally", "tally.txt")
    python("-m", "memsuite_core", "schema")
    schema = json.dumps(json.loads((tmp_path / "docs/schemas/target.schema.json").read_text()))

    assert (tmp_path / "tally.txt").read_text() == "2"
    assert '"libsql"' in schema and '"valkey"' in schema
    assert (
        python("-m", "memsuite_core", "scorecard", served, "--system-packages") == "valkey-server"
    )
    inputs = "from memsuite_core.action.inputs import *; print(REPORT_INPUTS)"
    assert "tally" in python("-c", inputs)
