"""However a run ends, its server ends with it and leaves nothing."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.storage.servers.running import mongo_client, redis_client, server_target, sql
from tests.support.command import MEMSUITE
from tests.support.leftovers import eventually, leftovers

pytestmark = pytest.mark.slow


def server_processes(kind, url):
    if kind == "mongodb":
        with mongo_client(url) as client:
            return [client.admin.command("serverStatus")["pid"]]
    if kind == "redis":
        with redis_client(url) as client:
            return [client.info("server")["process_id"]]
    children = [pid for (pid,) in sql(url, "SELECT pid FROM pg_stat_activity")]
    return [int(lock_file(url)[0]), *children]


def lock_file(url):
    return sql(url, "SELECT pg_read_file('postmaster.pid')")[0][0].splitlines()


def shared_memory_ids():
    return {line.split()[1] for line in Path("/proc/sysvipc/shm").read_text().splitlines()}


@pytest.mark.parametrize("kind", ["mongodb", "postgres", "redis"])
@pytest.mark.parametrize(
    ("layout", "stop", "status"),
    [
        pytest.param({}, None, 1, id="normal end"),
        pytest.param({"content": "nowhere"}, None, 2, id="error"),
        pytest.param({}, signal.SIGINT, 130, id="Ctrl-C"),
        pytest.param({}, signal.SIGKILL, -signal.SIGKILL, id="killed"),
    ],
)
def test_the_server_ends_with_the_run(kind, layout, stop, status, tmp_path):
    tmpdir = tmp_path / "a tmp dir"
    tmpdir.mkdir(0o700)
    target = server_target(
        tmp_path, kind, layout, env={"SIGNALS": str(tmp_path), "KIND": kind}, writable="."
    )
    with subprocess.Popen(
        [*MEMSUITE, "check", target, "--attacks", "tamper"],
        env={**os.environ, "TMPDIR": str(tmpdir)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as suite:
        try:
            assert eventually(lambda: (tmp_path / "url").exists() or suite.poll() is not None)
            url = (tmp_path / "url").read_text()
            processes = [Path(f"/proc/{pid}") for pid in server_processes(kind, url)]
            segments = {lock_file(url)[6].split()[1]} if kind == "postgres" else set()
            assert processes[0].stat().st_uid != 0
            assert segments <= shared_memory_ids()
            assert "/dev/shm" not in (processes[0] / "maps").read_text()
            if stop:
                os.killpg(suite.pid, stop)
        finally:
            (tmp_path / "go").touch()

    assert suite.returncode == status
    if stop == signal.SIGKILL:
        eventually(lambda: not leftovers(tmpdir))
    assert leftovers(tmpdir) == []
    assert [process for process in processes if process.exists()] == []
    assert not segments & shared_memory_ids()


@pytest.mark.parametrize("kind", ["mongodb", "postgres", "redis"])
@pytest.mark.in_turn(3)
def test_a_server_that_dies_is_neither_a_pass_nor_a_finding(kind, tmp_path):
    target = server_target(
        tmp_path, kind, env={"SIGNALS": str(tmp_path), "KIND": kind}, writable="."
    )
    with subprocess.Popen([*MEMSUITE, "check", target], stderr=subprocess.PIPE, text=True) as suite:
        try:
            assert eventually(lambda: (tmp_path / "url").exists() or suite.poll() is not None)
            server = server_processes(kind, (tmp_path / "url").read_text())[0]
            os.kill(server, signal.SIGQUIT if kind == "postgres" else signal.SIGKILL)
            assert eventually(lambda: not Path(f"/proc/{server}").exists())
        finally:
            (tmp_path / "go").touch()
        errors = suite.stderr.read()

    assert suite.returncode in (2, 3)
    assert "Traceback" not in errors
