import sys
from base64 import b64encode

import pytest

from memsuite_core.action.log import JobLog


def run(code, index_url="", **options):
    return JobLog(index_url).run([sys.executable, "-c", f"import sys; {code}"], {}, **options)


def test_all_that_a_program_prints_stands_between_stop_and_resume(capfd):
    run(r"print('::error::a\r::error::b\x1b[2J'); sys.stderr.write('##[error]c')")
    run("pass")

    stop, *printed, resume, next_stop, _ = capfd.readouterr().out.splitlines()
    token = stop.removeprefix("::stop-commands::")
    assert resume == f"::{token}::"
    assert sorted(printed) == ["##[error]c", "::error::a ::error::b [2J"]
    assert len(token) == 32
    assert next_stop != stop


def test_a_reply_is_kept_apart_from_the_log(capfd):
    finished = run("print('reply'); sys.exit('said')", wants_reply=True)

    assert (finished.status, finished.reply, finished.last_lines) == (1, "reply\n", ["said"])
    assert "reply" not in capfd.readouterr().out


def test_little_of_a_flood_is_kept(capfd):
    finished = run("print('x' * 4_000_000)")

    assert len("".join(finished.last_lines)) < 1_000_000


def test_the_complaint_is_memsuites_own_message():
    finished = run(r"print('installing\nmemsuite: bad key\nmend it')")

    assert finished.complaint == "bad key\nmend it"


@pytest.mark.parametrize(
    ("address", "printed"),
    [
        ("https://ci:hunter%402@example.com/simple", "https://ci:hunter%402@example.com/simple/x"),
        ("https://ci:hunter%402@example.com/simple", "password hunter@2"),
        ("https://ci:hunter2@example.com/", f"Basic {b64encode(b'ci:hunter2').decode()}"),
        ("https://hunter2@example.com/simple", "token hunter2"),
        ("https://ci:password@example.com/hunter2/simple/", "https://example.com/hunter2/simple/x"),
        ("https://example.com/simple?key=hunter2", "https://example.com/simple/x?key=hunter2"),
    ],
)
def test_the_indexs_secrets_are_masked(capfd, address, printed):
    finished = run(f"print({printed!r})", address)

    shown = capfd.readouterr().out + finished.complaint
    assert "***" in shown
    assert "hunter" not in shown
    assert "aHVudGVy" not in shown
    assert "Y2k6" not in shown
