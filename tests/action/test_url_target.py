"""entrypoint.py itself, since a server on loopback is out of the reach of act's own network."""

import os
import subprocess
import sys
import threading

import pytest

from tests.store.transports.service import SECRET, Service
from tests.stores import front_door
from tests.support.command import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture
def service(tmp_path):
    with Service(front_door.Open, tmp_path) as server:
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_the_host_runtime_measures_a_url_target_with_its_token(tmp_path, service):
    (tmp_path / "memsuite.yml").write_text(f"name: s\nurl: http://{service.place}/\nrate: 1000\n")
    variables = {
        "MEMSUITE_TARGET_TOKENS": f"{service.place}={SECRET}",
        "MEMSUITE_INPUT_RUNTIME": "host",
        "MEMSUITE_INPUT_ATTACKS": "memory_injection",
        "GITHUB_WORKSPACE": tmp_path,
        "GITHUB_OUTPUT": tmp_path / "outputs",
        "GITHUB_STEP_SUMMARY": tmp_path / "summary",
        "RUNNER_TEMP": tmp_path,
    }
    done = subprocess.run(
        [sys.executable, ROOT / "entrypoint.py"],
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
    )

    summary = (tmp_path / "summary").read_text()
    assert done.returncode == 1, done.stdout + done.stderr
    assert "| memory_injection | ❌ surfaced |" in summary
    assert SECRET not in done.stdout + summary
