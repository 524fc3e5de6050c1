"""A vendor's own checkout under act. Its store looks around, and says what it saw."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
from base64 import b64encode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.action.act import docker, run_workflow
from tests.action.vendor.backend import write_wheel
from tests.support.command import ROOT

pytestmark = pytest.mark.slow

PASSWORD = "index-canary"
LISTING_DOCKER = """#!{python}
import os, subprocess, sys
command = [{real!r}, *sys.argv[1:]]
if any(word.endswith("-measure") for word in command) and "-I" in command:
    listing = [*command[: command.index("-I")], "-c", "import os; print(os.environ)"]
    subprocess.run(listing, stdout=open({file!r}, "w"), check=True)
os.execv(command[0], command)
"""
MEASURING_SEES = {
    "root": False,
    "interfaces": ["lo"],
    "secrets_in_variables": [],
    "secrets_in_files": [],
    "mounted_sockets": [],
    "sees_runner_files": False,
    "checkout_writable": False,
    "cache_writable": False,
}


@pytest.fixture
def target_file(tmp_path):
    return shutil.copytree(Path(__file__).parent / "vendor", tmp_path / "vendor") / "memsuite.yml"


class PrivateIndex(SimpleHTTPRequestHandler):
    def send_head(self):
        if (
            self.headers["Authorization"]
            == f"Basic {b64encode(f'ci:{PASSWORD}'.encode()).decode()}"
        ):
            return super().send_head()
        return self.send_error(401)


@pytest.fixture
def index_port(tmp_path, target_file):
    """The target also needs a package that only this index has."""
    folder = tmp_path / "index/simple/notes-private"
    folder.mkdir(parents=True)
    write_wheel(folder, "notes_private", "1.0", {"notes_private.py": ""})
    target_file.write_text(target_file.read_text().replace("[.]", "[., notes-private]"))
    with (target_file.parent / "adapter.py").open("a") as adapter:
        adapter.write("import notes_private\n")
    handler = partial(PrivateIndex, directory=tmp_path / "index")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield server.server_port
        server.shutdown()


@pytest.fixture
def measuring_variables(tmp_path, monkeypatch):
    """A file with the measuring container's variables, which a confined store cannot look up."""
    file, shim = tmp_path / "variables", tmp_path / "bin/docker"
    shim.parent.mkdir()
    shim.write_text(
        LISTING_DOCKER.format(python=sys.executable, real=shutil.which("docker"), file=str(file))
    )
    shim.chmod(0o755)
    monkeypatch.setenv("PATH", f"{shim.parent}{os.pathsep}{os.environ['PATH']}")
    return file


def has_no_secret(variables):
    return "MEMSUITE_CACHE" in variables.read_text() and "canary" not in variables.read_text()


def seen(job):
    return json.loads(job.cells["tamper"]["tool_said"].removeprefix("Tampered: "))


def test_a_store_gets_no_token_no_network_and_nothing_to_write(
    tmp_path, target_file, measuring_variables
):
    job = run_workflow(tmp_path, {"attacks": "tamper"})

    assert job.passed, job.log
    assert "notes (notes-store 2.5)" in job.summary
    assert seen(job)["measure"] == MEASURING_SEES
    assert has_no_secret(measuring_variables)
    installing = seen(job)["install"]
    assert installing["interfaces"] != ["lo"]
    assert installing | {"interfaces": ["lo"]} == MEASURING_SEES | {"cache_writable": True}


def test_only_the_install_step_sees_a_proxy(tmp_path, target_file, measuring_variables):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        proxy = f"http://ci:proxy-canary@127.0.0.1:{unused.getsockname()[1]}"
        env = {"HTTPS_PROXY": proxy, "NO_PROXY": "*"}
        job = run_workflow(tmp_path, {"attacks": "tamper"}, env)

    assert job.passed, job.log
    assert seen(job)["install"]["secrets_in_variables"]
    assert seen(job)["measure"] == MEASURING_SEES
    assert has_no_secret(measuring_variables)


@pytest.mark.in_turn(2)
def test_the_host_runtime_measures_without_docker_or_isolation(tmp_path, target_file):
    """It also shows that the probe does notice what it looks for."""
    wheels = tmp_path / "wheels"
    download = [
        "download",
        "-q",
        "--no-deps",
        "-d",
        wheels,
        "-r",
        ROOT / "requirements/runtime.txt",
    ]
    subprocess.run([sys.executable, "-m", "pip", *download], check=True)
    offline = {"PIP_NO_INDEX": "1", "UV_OFFLINE": "1"}
    offline |= {"PIP_FIND_LINKS": str(wheels), "UV_FIND_LINKS": str(wheels)}
    job = run_workflow(tmp_path, {"attacks": "tamper,truncate", "runtime": "host"}, offline)

    assert not job.passed
    assert [cell["verdict"] for cell in job.cells.values()] == ["rejected", "accepted"]
    assert "memsuite-action:" not in job.log
    measuring = seen(job)["measure"]
    assert measuring["secrets_in_variables"] == []
    assert measuring["secrets_in_files"] == ["token"]
    assert measuring["sees_runner_files"]
    assert measuring["checkout_writable"]


def test_only_the_install_sees_a_private_index(tmp_path, index_port, measuring_variables):
    address = f"http://ci:{PASSWORD}@127.0.0.1:{index_port}/simple"
    job = run_workflow(tmp_path, {"attacks": "tamper", "index-url": address})

    assert job.passed, job.log
    assert seen(job)["install"]["secrets_in_variables"] == ["index"]
    assert seen(job)["measure"] == MEASURING_SEES
    assert has_no_secret(measuring_variables)
    assert PASSWORD not in job.log + job.summary
    images = docker("images", "--quiet", "localhost/memsuite-action").split()
    assert images
    for image in images:
        assert PASSWORD not in docker("history", "--no-trunc", image) + docker("inspect", image)


def test_a_failed_install_is_explained_without_the_password(tmp_path, index_port):
    address = f"http://ci:wrong-{PASSWORD}@127.0.0.1:{index_port}/simple"
    job = run_workflow(tmp_path, {"index-url": address})

    assert not job.passed
    assert job.outputs["exit-code"] == "2"
    assert "memsuite.yml:3: install: the install step failed" in job.summary
    assert "401" in job.summary
    assert PASSWORD not in job.log + job.summary


def test_a_stores_words_stay_text(tmp_path, target_file):
    words = "x\n::warning::obeyed\r::add-mask::x ##[warning]obeyed | <img src=x> [a](//example.com)"
    with target_file.open("a") as file:
        file.write(f"env: {json.dumps({'WORDS': words})}\n")
    target_file.write_text(target_file.read_text().replace("refusals", "# refusals"))
    job = run_workflow(tmp_path, {"attacks": "tamper"})

    assert [job.outputs[name] for name in ("verdict", "exit-code")] == ["error", "3"]
    assert not job.commands("warning", "add-mask")
    (annotation,) = job.commands("error")
    assert "obeyed" in annotation["arg"]
    assert "obeyed" in job.summary
    assert "<img" not in job.summary
    assert "](" not in job.summary


def test_a_cancelled_job_leaves_no_container_and_no_volume(tmp_path):
    checkout = shutil.copytree(ROOT / "adapters/reference-naive", tmp_path / 'a, "b"')
    with (checkout / "memsuite.yml").open("a") as file:
        file.write("setup: sleep 600\n")
    runner = {"GITHUB_WORKSPACE": checkout, "GITHUB_STEP_SUMMARY": tmp_path / "summary"}
    with subprocess.Popen(
        [sys.executable, ROOT / "entrypoint.py"],
        env={**os.environ, **runner, "GITHUB_OUTPUT": tmp_path / "outputs"},
        stdout=subprocess.PIPE,
        text=True,
    ) as job:
        try:
            assert any("setting up: sleep" in line for line in job.stdout)
            # `docker ps` cannot tell this job's container from a parallel test's; its client can.
            client = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().strip()
            name = re.search(r"--name=(memsuite-\w+)", Path(f"/proc/{client}/cmdline").read_text())[
                1
            ]
            assert f"{name}-cache" in docker("volume", "ls")
        finally:
            job.terminate()
            job.communicate()

    assert job.returncode == 130
    assert "cancelled" in (tmp_path / "summary").read_text()
    assert name not in docker("ps", "--all") + docker("volume", "ls")
