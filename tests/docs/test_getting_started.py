"""Follows docs/getting-started.md from top to bottom, as a reader would."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.support.command import ROOT, memsuite

PAGE = (ROOT / "docs/getting-started.md").read_text()
BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?```(\w+)\n(.*?)```", re.S)


@pytest.mark.slow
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
    assert re.search(r"seals: \[mac\].*refusals: \[notes.Tampered\]", "".join(printed), re.S)
    assert all((tmp_path / name).exists() for name in ("kept", "report.html", "memsuite.xml"))
    assert re.search(r"name: memsuite\non:.*", printed[0], re.S)[0] in PAGE
    tested = subprocess.run(
        [sys.executable, "-m", "pytest", "test_memory.py"], cwd=tmp_path, capture_output=True
    )
    assert tested.returncode == 0, tested.stdout.decode()


def test_the_page_lists_the_flags_that_init_has():
    page = (ROOT / "docs/init.md").read_text()
    table = page.partition("## The flags of `init`")[2].partition("\n## ")[0]
    flags = set(re.findall(r"^  (--[\w-]+)", memsuite("init", "--help").stdout, re.M))

    assert set(re.findall(r"`(--[\w-]+)", table)) == flags
