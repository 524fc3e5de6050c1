"""Runs a vendor's workflow under act, with whatever `docker` is on the path."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import yaml

from tests.scorecard.runner import git
from tests.support.command import ROOT

TOKEN = "token-canary"
ACTION_FILES = (
    *("action.yml", "Dockerfile", ".dockerignore", "entrypoint.py"),
    *("memsuite_core", "adapters", "attacks", "embedder", "guard", "requirements"),
)
# What actions/checkout leaves behind, and two paths for the probe to look at.
_AFTER_CHECKOUT = """
git init -q . && git config http.extraheader "AUTHORIZATION: basic $GITHUB_TOKEN"
printf '{"checkout": "%s", "runner_files": "%s"}' "$PWD" "${GITHUB_OUTPUT%/*}" >places.json
"""
_KEEP = """
printf %s "$OUTPUTS" >"$KEPT/outputs.json"
cp -r . "$KEPT/checkout"
for path in "$RESULTS" "$PROOFS"; do [ -z "$path" ] || cp -r "$path" "$KEPT"; done
"""


@dataclass
class Job:
    passed: bool
    events: list[dict]
    kept: Path

    @property
    def log(self):
        return "\n".join(event["msg"].rstrip() for event in self.events)

    @property
    def outputs(self):
        return json.loads((self.kept / "outputs.json").read_text())

    @property
    def summary(self):
        # act reports the summary for the inner step, and again for the one that uses the Action.
        return next(event["content"] for event in self.commands("summary"))

    @property
    def cells(self):
        assert self.outputs["results"], self.log
        (row,) = json.loads((self.kept / "results.json").read_text())["rows"]
        return {cell["attack"]: cell for cell in row["cells"]}

    def commands(self, *names):
        """The runner commands of these names that act obeyed."""
        return [event for event in self.events if event.get("command") in names]


def run_workflow(folder: Path, inputs: dict, env: dict | None = None) -> Job:
    """`folder`/vendor is the vendor's repository. It is made if it is not there."""
    kept = folder / "kept"
    kept.mkdir()
    workflows = folder / "vendor/.github/workflows"
    workflows.mkdir(parents=True)
    (workflows / "memory.yml").write_text(yaml.safe_dump(_workflow(inputs, kept, env or {})))
    git(folder / "vendor", "init")
    git(folder / "vendor", "commit", "--allow-empty", "-m", "Start")
    action = copy_of_the_action(folder / "action")
    done = act(folder / "vendor", f"--local-repository=example/memsuite@v1={action}")
    assert (kept / "outputs.json").exists(), done.stdout + done.stderr
    events = [json.loads(line) for line in done.stdout.split("\n") if line.startswith("{")]
    return Job(done.returncode == 0, events, kept)


def act(repository: Path, *options: str) -> subprocess.CompletedProcess:
    command = [
        *("act", "push", "--json", "--platform=ubuntu-24.04=-self-hosted", "--no-cache-server"),
        *("--action-offline-mode", "--container-daemon-socket=-", f"--secret=GITHUB_TOKEN={TOKEN}"),
        *(f"--action-cache-path={repository.with_name('runner')}", *options),
    ]
    return subprocess.run(
        # act itself needs no network. Containers get theirs from the engine.
        ["unshare", "--net", *command] if os.geteuid() == 0 else command,
        cwd=repository,
        env={**os.environ, "ACT_DISABLE_VERSION_CHECK": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=1200,
    )


def docker(*arguments):
    return subprocess.run(["docker", *arguments], capture_output=True, text=True, check=True).stdout


def _workflow(inputs, kept, env):
    keep = {
        "KEPT": str(kept),
        "OUTPUTS": "${{ toJSON(steps.memory.outputs) }}",
        "RESULTS": "${{ steps.memory.outputs.results }}",
        "PROOFS": "${{ steps.memory.outputs.proofs }}",
    }
    job = {
        "runs-on": "ubuntu-24.04",
        "env": {"GITHUB_TOKEN": "${{ secrets.GITHUB_TOKEN }}", **env},
        "steps": [
            {"uses": "actions/checkout@v7"},
            {"run": _AFTER_CHECKOUT},
            {"id": "memory", "uses": "example/memsuite@v1", "with": inputs},
            {"if": "always()", "run": _KEEP, "env": keep},
        ],
    }
    return {"on": "push", "jobs": {"memory": job}}


def copy_of_the_action(folder):
    """act would otherwise copy the whole checkout, with its .venv."""
    folder.mkdir()
    for name in ACTION_FILES:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, folder)
    return folder
