"""Runs the real command in a process of its own, as a user would."""

import json
import os
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MEMSUITE = [sys.executable, "-m", "memsuite_core"]


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str
    results: dict | None = None

    @property
    def row(self):
        assert self.results, self.stderr
        (row,) = self.results["rows"]
        return row

    @property
    def cells(self):
        return {cell["attack"]: cell for cell in self.row["cells"]}

    @property
    def verdicts(self):
        return {name: cell["verdict"] for name, cell in self.cells.items()}


def memsuite(*arguments, cwd=None, env=None, timeout=900, caps=None):
    """`caps` maps the names of resource limits to their values."""

    def set_caps():
        for name, most in caps.items():
            resource.setrlimit(getattr(resource, name), (most, most))

    done = subprocess.run(
        [*MEMSUITE, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=timeout,
        preexec_fn=set_caps if caps else None,
    )
    assert "Traceback (most recent call last)" not in done.stderr, done.stderr
    return Run(done.returncode, done.stdout, done.stderr)


def with_json(*arguments, **options):
    """Runs a command that takes --json, and reads that file if it was written."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "results.json"
        run = memsuite(*arguments, "--json", file, **options)
        run.results = json.loads(file.read_text()) if file.exists() else None
    return run


def check(*arguments, **options):
    return with_json("check", *arguments, **options)
