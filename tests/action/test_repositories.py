"""Each kind of vendor's repository, and each kind of runner, gets a row from the Action."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.action.act import run_workflow
from tests.support.command import ROOT
from tests.support.repositories import REPOSITORIES

pytestmark = pytest.mark.slow


def run_action(checkout, runner, env=None, before=(), **inputs):
    """As the runner starts it. act would move the checkout, and drop its history and its modes."""
    variables = {f"MEMSUITE_INPUT_{name.upper()}": value for name, value in inputs.items()}
    variables |= {"GITHUB_WORKSPACE": checkout, "RUNNER_TEMP": runner, **(env or {})}
    done = subprocess.run(
        [*before, sys.executable, "-I", ROOT / "entrypoint.py"],
        env=os.environ | variables | {"MEMSUITE_INPUT_ATTACKS": "tamper"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    (results,) = runner.glob("memsuite-*/results.json")
    (row,) = json.loads(results.read_text())["rows"]
    return row["version"], row["cells"][0]["verdict"]


@pytest.mark.parametrize("kind", REPOSITORIES)
@pytest.mark.in_turn(3)
def test_it_gets_a_row(kind, tmp_path):
    repository = REPOSITORIES[kind](tmp_path / "vendor")

    measured = run_action(repository.root, tmp_path, target=repository.target)

    assert measured == (repository.version, "rejected")


def test_a_closed_checkout_in_the_home_folder_is_measured_by_another_user(tmp_path):
    with tempfile.TemporaryDirectory(dir=Path.home()) as folder:
        repository = REPOSITORIES["sibling by path"](Path(folder))
        with repository.source.open("a") as source:
            source.write("import os\nassert os.getuid() != 0\n")
        subprocess.run(["chmod", "-R", "go-rwx", folder], check=True)

        assert run_action(folder, tmp_path, target=repository.target)[1] == "rejected"


def test_a_container_job_with_a_builder_of_its_own(tmp_path):
    """The job's files are in a mount namespace, so the engine sees an empty folder there."""
    shutil.copytree(ROOT / "adapters/reference-at-rest", tmp_path / "files")
    (tmp_path / "checkout").mkdir()
    mount = f'mount --bind {tmp_path}/files {tmp_path}/checkout && exec "$@"'
    inside = ["unshare", "--mount", "sh", "-c", mount, "sh"]
    if os.geteuid() != 0:
        inside = ["sudo", "--preserve-env", "env", f"PATH={os.environ['PATH']}", *inside]
        inside += ["setpriv", f"--reuid={os.getuid()}", f"--regid={os.getgid()}", "--init-groups"]
    docker = tmp_path / "bin/docker"
    docker.parent.mkdir()
    docker.write_text(
        '#!/bin/sh\n[ "$1 $2" = "build --help" ] || [ "$1" != build ] || [ -z "$BUILDX_BUILDER" ] '
        f'|| exit 9\nPATH=${{PATH#*:}} exec {shutil.which("docker")} "$@"\n'
    )
    docker.chmod(0o755)
    env = {"BUILDX_BUILDER": "apart"}
    inside += ["env", f"PATH={docker.parent}:{os.environ['PATH']}"]

    assert run_action(tmp_path / "checkout", tmp_path, env, inside)[1] == "rejected"


@pytest.mark.in_turn(2)
def test_letta_gets_postgres_with_pgvector(tmp_path):
    job = run_workflow(tmp_path, {"target": "letta-blocks", "attacks": "tamper", "fail-on": "none"})

    assert job.passed, job.log
    assert job.cells["tamper"]["verdict"] == "accepted"
