"""A user with no home, a locale that is not UTF-8, and a store whose words are not Unicode."""

import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from memsuite_core.install.cache import cache_root
from memsuite_core.util.errors import UsageError
from tests.support.command import MEMSUITE, memsuite
from tests.support.targets import notes_target

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
LOCALES = [
    pytest.param(ASCII, rb"n\xe9 \u65e5", id="C"),
    pytest.param(
        {"PYTHONIOENCODING": "latin-1"}, b"n\xe9 \\u65e5", id="Latin-1", marks=pytest.mark.slow
    ),
    pytest.param({}, "né 日".encode(), id="UTF-8", marks=pytest.mark.slow),
]
# What Python finds for a user who is not in /etc/passwd.
AS_A_STRANGER = """
import pwd
pwd.getpwuid = {}.__getitem__
from memsuite_core.cli.main import program
program()
"""


@pytest.fixture
def odd_target(tmp_path):
    return notes_target(tmp_path, "unruly.py:SpeaksOddly", env={"WORDS": "né 日本"})


@pytest.mark.parametrize(("locale", "shown"), LOCALES)
@pytest.mark.slow
def test_odd_words_reach_every_report_in_any_locale(locale, shown, odd_target, tmp_path):
    outputs = [f"--{name}={name}" for name in ("json", "junit", "sarif", "summary", "keep")]
    attacks = "--attacks=T1,T2,T4,context_leak,memory_injection"

    done = subprocess.run(
        [*MEMSUITE, "check", odd_target, attacks, "--write-baseline=baseline", *outputs],
        cwd=tmp_path,
        env=os.environ | locale,
        capture_output=True,
    )

    assert (done.returncode, b"Traceback" in done.stderr) == (0, False), done.stderr
    assert shown in done.stdout
    (row,) = json.loads((tmp_path / "json").read_text())["rows"]
    assert all(control["passed"] for control in row["controls"])
    assert ElementTree.parse(tmp_path / "junit").getroot().tag == "testsuites"
    assert memsuite("merge", "json", cwd=tmp_path).status == 0


@pytest.mark.slow
def test_odd_words_reach_a_proof(odd_target, tmp_path):
    options = ["--attacks=memory_injection", "--budget=2", "--json=json", "--summary=summary"]

    assert memsuite("hunt", odd_target, *options, cwd=tmp_path).status == 1
    assert memsuite("replay", "memsuite-proofs", cwd=tmp_path).status == 1


def test_a_user_with_no_home_can_install_and_measure(tmp_path):
    target = notes_target(tmp_path / "store", "ladder.py:Open", setup=['touch "$HOME/was-here"'])
    env = {"PATH": os.environ["PATH"], "TMPDIR": str(tmp_path)}
    command = [sys.executable, "-c", AS_A_STRANGER, "check", target, "--attacks=T1"]

    done = subprocess.run(command, env=env, capture_output=True, text=True)

    assert (done.returncode, "T1 tamper " in done.stdout) == (1, True), done.stderr
    assert len(list(tmp_path.glob("memsuite-cache-*/memsuite/home/was-here"))) == 1


def test_a_cache_that_others_can_write_in_is_refused(tmp_path, monkeypatch):
    for name in ("MEMSUITE_CACHE", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "nonexistent"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    cache_root().parent.chmod(0o777)

    with pytest.raises(UsageError, match="Set MEMSUITE_CACHE"):
        cache_root()
