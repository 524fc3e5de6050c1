"""`check` starts its first store before it loads the engine, but installs nothing that early."""

import subprocess
import sys

from tests.support.command import memsuite
from tests.support.leftovers import leftovers
from tests.support.targets import notes_target

WATCHED = """
import sys
from memsuite_core.cli.main import main

def watch(event, arguments):
    if event == "subprocess.Popen" and "work" in arguments[1]:
        print("memsuite_core.families" in sys.modules, file=sys.stderr)

sys.addaudithook(watch)
sys.exit(main())
"""


def test_the_first_stores_interpreter_starts_once_and_before_the_engine_loads(tmp_path):
    target = notes_target(tmp_path, "ladder.py:Open", causes={"truncate": "it has no head"})
    command = [sys.executable, "-c", WATCHED, "check", target, target, "--attacks=T2"]

    done = subprocess.run(command, capture_output=True, text=True)

    assert done.returncode == 1, done.stderr
    assert [word for word in done.stderr.split() if word in ("False", "True")] == ["False", "True"]


def test_a_wrong_flag_is_refused_before_any_install_and_leaves_nothing(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    env = {"TMPDIR": scratch, "MEMSUITE_CACHE": tmp_path / "cache"}
    ready = notes_target(tmp_path / "ready", "ladder.py:Open")
    unbuilt = notes_target(tmp_path / "unbuilt", "ladder.py:Open", setup=[f"touch {tmp_path}/ran"])

    for target in (ready, unbuilt):
        run = memsuite("check", target, "--attacks", "tampr", env=env)

        assert run.status == 2 and "there is no attack 'tampr'" in run.stderr
        assert leftovers(scratch) == []
    assert not (tmp_path / "ran").exists()
