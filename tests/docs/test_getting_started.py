"""Follows docs/getting-started.md from top to bottom, as a reader would."""

import re
import shlex
import subprocess
import sys

from memsuite_core.discover.starter import WORKFLOW
from tests.support.command import ROOT, memsuite

PAGE = (ROOT / "docs/getting-started.md").read_text()
BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?```(\w+)\n(.*?)```", re.S)


def test_from_nothing_to_red_to_green_to_a_fix(tmp_path):
    printed = []
    for file, language, text in BLOCK.findall(PAGE):
        if language == "python":
            (tmp_path / file).write_text(text)
        elif file:
            assert text in (tmp_path / file).read_text()
        for line in re.findall(r"^memsuite .*", text, re.M):
            run = memsuite(*shlex.split(line, comments=True)[1:], cwd=tmp_path)
            assert run.status == line.endswith("# exit 1"), line + run.stdout + run.stderr
            printed.append(run.stdout)

    closed = re.findall(r"(\w+) has closed.*line \d+ of memsuite-baseline.yml", "".join(printed))
    assert closed == ["tamper", "forge", "rebuild"]
    assert re.search(r"refusals: \[notes.Tampered\].*seals: \[mac\]", "".join(printed), re.S)
    assert all((tmp_path / name).exists() for name in ("kept", "memsuite.xml", "memsuite.sarif"))
    tested = subprocess.run(
        [sys.executable, "-m", "pytest", "test_memory.py"], cwd=tmp_path, capture_output=True
    )
    assert tested.returncode == 0, tested.stdout.decode()


def test_the_workflow_is_the_one_that_init_prints():
    assert WORKFLOW.format(target="memsuite.yml") in PAGE
