"""Which steps are handed the runner's proxies. The runtimes' commands are recorded, not run."""

import sys
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from memsuite_core.action import proxies
from memsuite_core.action.inputs import Inputs
from memsuite_core.action.log import Finished, JobLog
from memsuite_core.action.runtimes.docker import Docker
from memsuite_core.action.runtimes.host import Host
from memsuite_core.action.runtimes.interface import INSTALL, MEASURE, PLAN, REPORT
from tests.support.command import memsuite
from tests.support.targets import notes_target

PROXY = "http://ci:hunter2@proxy.example:3128"


class Recorder(JobLog):
    def run(self, command, env, **options):
        self.command, self.env = list(map(str, command)), env
        return Finished(0, [])


@pytest.fixture(autouse=True)
def behind_a_proxy(monkeypatch):
    for name in proxies.NAMES:
        monkeypatch.setenv(name, "localhost" if name.upper() == "NO_PROXY" else PROXY)


@pytest.fixture
def log():
    return Recorder()


@pytest.fixture
def docker(log, tmp_path, monkeypatch):
    monkeypatch.setattr(Docker, "_into_the_engine", [])
    return Docker(Inputs(), tmp_path, tmp_path, log)


@pytest.mark.parametrize("step", [PLAN, INSTALL, MEASURE, REPORT], ids=lambda step: step.name)
def test_only_the_install_step_gets_them(step, docker, log, tmp_path):
    Host(Inputs(), tmp_path, tmp_path, log).run(step, [])
    assert [name in log.env for name in proxies.NAMES] == [step == INSTALL] * 8

    docker.run(step, [])
    for name in proxies.NAMES:
        assert (f"--env={name}" in log.command) == (step == INSTALL)
        assert (f"--env={name}=" in log.command) == (step != INSTALL)


def test_a_build_gets_them_by_name(docker, log):
    docker.add_system_packages(["git"])

    assert {f"--build-arg={name}" for name in proxies.NAMES} <= set(log.command)
    assert log.env["https_proxy"] == PROXY
    assert "hunter2" not in " ".join(log.command)


@pytest.mark.parametrize(
    ("address", "is_on_runner"),
    [
        (PROXY, False),
        ("http://[broken", False),
        ("http://localhost:3128", True),
        ("ci:hunter2@127.0.0.2:3128", True),
        ("socks5://[::1]:1080", True),
    ],
)
def test_a_proxy_on_the_runner_needs_its_network(address, is_on_runner, docker, log, monkeypatch):
    monkeypatch.setenv("https_proxy", address)

    docker.add_system_packages(["git"])
    assert ("--network=host" in log.command) == is_on_runner
    docker.run(INSTALL, [])
    assert ("--network=host" in log.command) == is_on_runner
    docker.run(MEASURE, [])
    assert "--network=host" not in log.command


@pytest.mark.parametrize("scheme", ["http://", ""])
def test_a_proxys_password_is_masked(scheme, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}me:open%2Fsesame@proxy.example")
    printed = f"open%2Fsesame open/sesame {b64encode(b'me:open/sesame').decode()} proxy.example"

    done = JobLog("", proxies.addresses()).run([sys.executable, "-c", f"print({printed!r})"], {})

    assert done.last_lines == ["*** *** *** proxy.example"]


@pytest.mark.slow
def test_the_engines_install_goes_through_the_proxy(tmp_path, monkeypatch):
    asked = []

    class Proxy(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(404)

        def do_GET(self):
            self.do_HEAD()

    for name in proxies.NAMES:
        monkeypatch.delenv(name)
    with HTTPServer(("127.0.0.1", 0), Proxy) as server:
        threading.Thread(target=server.serve_forever).start()
        address = f"http://127.0.0.1:{server.server_port}"
        target = notes_target(
            tmp_path, "ladder.py:Open", install=[f"{address}/a-1-py3-none-any.whl"]
        )
        run = memsuite("install", target, env={"http_proxy": address})
        server.shutdown()

    # Only a request to a proxy names the whole address.
    assert (run.status, set(asked)) == (2, {f"{address}/a-1-py3-none-any.whl"})
