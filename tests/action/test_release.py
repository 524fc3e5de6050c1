"""The release workflow's own script, on a scratch repository."""

import os
import subprocess

import pytest
import yaml

from tests.scorecard.runner import git
from tests.support.command import ROOT

pytestmark = pytest.mark.slow

WORKFLOW = yaml.safe_load((ROOT / ".github/workflows/release.yml").read_text())


def test_v1_follows_only_the_newest_rightly_numbered_release(tmp_path):
    clone = tmp_path / "clone"
    git(tmp_path, "init", "--bare", "remote")
    git(tmp_path, "clone", "remote", clone)
    (clone / "memsuite_core").mkdir()
    printed = []

    def release(tag, version):
        (clone / "memsuite_core/version.py").write_text(f'__version__ = "{version}"\n')
        git(clone, "add", ".")
        git(clone, "commit", "--allow-empty", "-m", tag)
        git(clone, "tag", tag)
        script = ["bash", "-ec", WORKFLOW["jobs"]["release"]["steps"][-1]["run"]]
        env = {**os.environ, "GITHUB_REF_NAME": tag}
        done = subprocess.run(script, cwd=clone, env=env, capture_output=True, text=True)
        printed.append(done.stdout)
        return done.returncode, v1()

    def v1():
        return git(tmp_path / "remote", "log", "-1", "--format=%s", "v1")

    assert release("v1.9.0", "1.9.0") == (0, "v1.9.0")
    assert release("v1.10.0", "1.10.0") == (0, "v1.10.0")
    assert release("v1.9.1", "1.9.1") == (0, "v1.10.0")
    assert release("v1.11.0", "1.10.0") == (1, "v1.10.0")

    # The remote refuses the job's push, and the maintainer runs the command that the job gives.
    hook = tmp_path / "remote/hooks/pre-receive"
    hook.write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    assert release("v1.12.0", "1.12.0") == (1, "v1.10.0")
    hook.unlink()
    subprocess.run(printed[-1].partition("yourself: ")[2], shell=True, cwd=clone, check=True)
    assert v1() == "v1.12.0"
