"""A check says how far it has come: by a bar on a terminal, and by plain lines elsewhere."""

import os
import pty
import re
import subprocess
import termios
from contextlib import suppress

from tests.support.command import MEMSUITE, check

ARGUMENTS = ("reference-naive", "--attacks", "tamper,forge,path_escape", "--lanes", "2")


def on_a_terminal(term):
    """What the terminal is sent, and the standard output."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (24, 100))
    command, env = [*MEMSUITE, "check", *ARGUMENTS], os.environ | {"TERM": term}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # a terminal that nobody holds any longer
            while data := os.read(ours, 4096):
                shown += data
        os.close(ours)
        return shown.decode(), process.stdout.read().decode()


def test_a_terminal_gets_a_bar_that_is_wiped_at_the_end():
    shown, results = on_a_terminal("xterm")

    assert re.search(r"\rreference-naive .*█.* 2/3 attacks, \d\d:\d\d, path_escape", shown)
    assert re.search(r"\r +\r$", shown) and "attack 1 of 3" not in shown
    assert results.startswith("reference-naive (version 1) failed") and "\r" not in results


def test_a_log_gets_a_plain_line_as_each_family_starts():
    lines = check(*ARGUMENTS).stderr.splitlines()

    assert lines[0] == "reference-naive: attack 1 of 3: tamper"
    assert lines[-1] == "reference-naive: attack 3 of 3: path_escape"
    assert "attack 1 of 3" in on_a_terminal("dumb")[0]


def test_an_attack_that_the_target_leaves_out_and_nobody_chose_is_not_counted():
    assert "attack 1 of 1: bad_write" in check("reference-fragile", "--attacks=bad_write").stderr
