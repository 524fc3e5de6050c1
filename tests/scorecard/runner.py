"""Plays GitHub for one workflow: its `run:` steps really run, and its actions get stand-ins."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml
from uv import find_uv_bin

from tests.support.command import ROOT

WORKFLOW = yaml.safe_load((ROOT / ".github/workflows/nightly.yml").read_text())


def git(folder, *arguments):
    person = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    done = subprocess.run(
        ["git", "-C", folder, *person, *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


class Night:
    """One run of the workflow. The matrix jobs of the targets in `lost` never start."""

    def __init__(self, folder, remote, secrets, lost=()):
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        self.remote = remote
        self.artifacts = self.folder / "artifacts"
        self.site = self.folder / "pages"
        self.failed, self.summary, self.log = [], "", ""
        self.context = {"github.token": "token", "github.run_attempt": "1"}
        self.context |= {f"secrets.{name}": value for name, value in secrets.items()}
        for name, job in WORKFLOW["jobs"].items():
            if not self._is_due(job):
                self.context[f"needs.{name}.result"] = "skipped"
                continue
            matrix = job.get("strategy", {}).get("matrix", {}).get("target")
            targets = json.loads(self.fill(matrix)) if matrix else [None]
            failed = [t or name for t in targets if t in lost or not _Job(self, name, t).run()]
            self.context[f"needs.{name}.result"] = "failure" if failed else "success"
            self.failed += failed

    def fill(self, text):
        expression = r"\$\{\{ (?:fromJSON\()?([\w.]+)\)? \}\}"
        return re.sub(expression, lambda found: self.context[found[1]], str(text))

    def _is_due(self, job):
        if "if" not in job:
            return not self.failed
        condition = re.fullmatch(r"\$\{\{ !cancelled\(\) && ([\w.]+) == '(\w+)' \}\}", job["if"])
        return self.context[condition[1]] == condition[2]


class _Job:
    def __init__(self, night, name, target):
        self.night, self.name, self.job = night, name, WORKFLOW["jobs"][name]
        self.machine = Path(tempfile.mkdtemp(dir=night.folder))
        self.work, temp, self.programs = (self.machine / each for each in ("work", "temp", "bin"))
        for folder in (self.work, temp, self.programs):
            folder.mkdir()
        (self.programs / "sudo").write_text('#!/bin/sh\necho "as root: $*"\n')
        (self.programs / "sudo").chmod(0o755)
        night.context |= {"matrix.target": target, "runner.temp": str(temp)}
        self.env = os.environ | {
            "PATH": f"{self.programs}{os.pathsep}{os.environ['PATH']}",
            "GITHUB_REPOSITORY": "Keepers/memories",
            "GITHUB_REF": "refs/heads/main",
            "RUNNER_TEMP": str(temp),
            "MEMSUITE_CACHE": str(self.machine / "cache"),
        }

    def run(self):
        passed = True
        for step in self.job["steps"]:
            if not passed and step.get("if") != "${{ !cancelled() }}":
                continue
            if "run" in step:
                passed &= self._shell(step)
            else:
                action = re.search(r"/([\w-]+)@", step["uses"])[1].replace("-", "_")
                inputs = {key: self.night.fill(v) for key, v in step.get("with", {}).items()}
                getattr(self, f"_{action}")(inputs)
        for key, value in self.job.get("outputs", {}).items() if passed else ():
            self.night.context[f"needs.{self.name}.outputs.{key}"] = self.night.fill(value)
        return passed

    def _shell(self, step):
        night, summary, output = self.night, self.machine / "summary", self.machine / "output"
        summary.write_text("")
        output.write_text("")
        declared = self.job.get("env", {}) | step.get("env", {})
        env = self.env | {name: night.fill(value) for name, value in declared.items()}
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=self.work,
            env=env | {"GITHUB_STEP_SUMMARY": str(summary), "GITHUB_OUTPUT": str(output)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        night.log += f"== {self.name}: {step['name']}\n{done.stdout}{done.stderr}"
        night.summary += summary.read_text()
        for key, _, value in (line.partition("=") for line in output.read_text().splitlines()):
            night.context[f"steps.{step['id']}.outputs.{key}"] = value
        return done.returncode == 0

    def _checkout(self, inputs):
        git(self.work, "clone", "--depth=1", f"file://{self.night.remote}", ".")

    def _setup_uv(self, inputs):
        (self.programs / "uv").symlink_to(find_uv_bin())
        self.env["PATH"] += f"{os.pathsep}{Path(sys.executable).parent}"
        self.env |= {"UV_TOOL_DIR": str(self.machine / "tools")}
        self.env |= {"UV_TOOL_BIN_DIR": str(self.programs)}

    def _upload_artifact(self, inputs):
        file, artifact = self.work / inputs["path"], self.night.artifacts / inputs["name"]
        if file.exists():
            artifact.mkdir(parents=True)
            shutil.copy(file, artifact)

    def _download_artifact(self, inputs):
        assert set(inputs) == {"path"}
        artifacts = list(self.night.artifacts.iterdir())
        source = artifacts[0] if len(artifacts) == 1 else self.night.artifacts
        shutil.copytree(source, self.work / inputs["path"])

    def _upload_pages_artifact(self, inputs):
        shutil.copytree(self.work / inputs["path"], self.night.artifacts / inputs["name"])

    def _deploy_pages(self, inputs):
        shutil.copytree(self.night.artifacts / inputs["artifact_name"], self.night.site)
