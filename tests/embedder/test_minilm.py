"""The real model, as a bundled target installs it, and its download from a faulty mirror."""

import json
import os
import subprocess
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from memsuite_core.commands.targets import load_target
from memsuite_core.install.install import prepare_environment

pytestmark = pytest.mark.slow

TOKENIZER, WEIGHTS = "tokenizer.json", "onnx/model_quantized.onnx"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
EMBED = """
import json, os, sys
from memsuite_embedder.minilm import DIMENSIONS, embed_each
vectors = embed_each(sys.argv[1:])
threads = len(os.listdir("/proc/self/task"))
print(json.dumps({"vectors": vectors, "dimensions": DIMENSIONS, "threads": threads}))
"""


@pytest.fixture(scope="module")
def environment():
    with prepare_environment(load_target("langgraph-store"), None, print) as installed:
        yield installed


@pytest.fixture
def model(environment):
    return Path(environment.placeholders()["cache"])


@pytest.fixture
def python(environment):
    def run(*arguments, **variables):
        env = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "no_proxy": "127.0.0.1", **variables}
        command = [environment.python, *arguments]
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)

    return run


@pytest.fixture
def embed(python, model):
    def run(*texts, **variables):
        done = python("-c", EMBED, *texts, MEMSUITE_EMBEDDER=str(model), **variables)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture
def mirror(model):
    """Serves the real files, except that each of its `faults` spoils one answer for the weights."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.removeprefix(f"/Xenova/all-MiniLM-L6-v2/resolve/{REVISION}/")
            server.asked.append(name)
            fault = server.faults.pop(0) if name == WEIGHTS and server.faults else None
            content = bytearray((model / name).read_bytes())
            if fault == "busy":
                self.send_error(503)
                return
            if isinstance(fault, dict):
                server.limited_at.append(time.monotonic())
                self.send_response(429)
                for header in fault.items():
                    self.send_header(*header)
                self.end_headers()
                return
            if fault == "flipped":
                content[len(content) // 2] ^= 1
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[:1000] if fault == "cut" else content)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.faults, server.limited_at = [], [], []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(python, mirror, tmp_path):
    endpoint = f"http://127.0.0.1:{mirror.server_port}/"
    return lambda: python("-m", "memsuite_embedder.fetch", tmp_path, HF_ENDPOINT=endpoint)


def similarity(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))


FORKED = """
import json, os
from memsuite_embedder import minilm
texts = ["The invoice is due on Friday.", "The invoice is due on Monday."]
if not os.fork():
    print(json.dumps(minilm.embed_each(texts)), flush=True)
    os._exit(0)
os.wait()
minilm._session = None
print(json.dumps(minilm.embed_each(texts)))
"""


def test_a_fork_hands_on_its_vectors_exactly(python, model):
    done = python("-c", FORKED, MEMSUITE_EMBEDDER=str(model))

    made, remembered = map(json.loads, done.stdout.splitlines())
    assert made == remembered and made[0] != made[1]


def test_meaning_ranks_above_shared_words(embed):
    question, related, unrelated = embed(
        "When is the doctor seeing me?",
        "Your medical appointment was moved to Tuesday morning.",
        "The kettle is whistling when the water is hot.",
    )["vectors"]

    assert similarity(question, related) > similarity(question, unrelated) + 0.2


def test_a_text_always_gets_the_same_unit_vector(embed):
    alone = embed("The invoice is due.")
    among_others = embed("", "The invoice is due.", "far too long " * 1000)

    assert alone["vectors"][0] == among_others["vectors"][1]
    for vector in among_others["vectors"]:
        assert len(vector) == alone["dimensions"]
        assert similarity(vector, vector) == pytest.approx(1, abs=1e-5)


def test_it_starts_no_thread_and_writes_no_telemetry(embed, tmp_path):
    seen = embed("A text.", HOME=str(tmp_path), XDG_CACHE_HOME=str(tmp_path))

    assert seen["threads"] == 1
    assert list(tmp_path.iterdir()) == []


def test_a_missing_model_names_the_fix(python, tmp_path):
    done = python("-c", EMBED, MEMSUITE_EMBEDDER=str(tmp_path))

    assert done.returncode == 1
    assert "python -m memsuite_embedder.fetch" in done.stderr


def test_a_damaged_download_is_refused(fetch, mirror, tmp_path):
    mirror.faults = ["flipped"] * 3

    done = fetch()

    assert done.returncode == 1
    assert f"{WEIGHTS}: its SHA-256 is not" in done.stderr
    assert "Traceback" not in done.stderr
    assert [file.name for file in tmp_path.rglob("*") if file.is_file()] == [TOKENIZER]


def test_a_failed_download_is_tried_again(fetch, mirror, model, tmp_path):
    mirror.faults = ["busy", "cut"]

    assert fetch().returncode == 0
    assert mirror.asked == [TOKENIZER, WEIGHTS, WEIGHTS, WEIGHTS]
    assert (tmp_path / WEIGHTS).read_bytes() == (model / WEIGHTS).read_bytes()


def test_a_rate_limit_is_waited_out_and_uses_up_no_try(fetch, mirror, model, tmp_path):
    mirror.faults = [{"Retry-After": "2"}, {"Retry-After": "soon"}, {}]

    assert fetch().returncode == 0
    first, second, third = mirror.limited_at
    assert second - first >= 2 and third - second >= 2
    assert (tmp_path / WEIGHTS).read_bytes() == (model / WEIGHTS).read_bytes()


@pytest.mark.parametrize("is_date", [False, True])
def test_too_long_a_wait_is_refused_at_once(fetch, mirror, is_date):
    tomorrow = formatdate(time.time() + 86400, usegmt=True) if is_date else "86400"
    mirror.faults = [{"Retry-After": tomorrow}]

    done = fetch()

    assert (done.returncode, mirror.asked) == (1, [TOKENIZER, WEIGHTS])
    assert "429" in done.stderr and "HF_ENDPOINT" in done.stderr


def test_only_a_damaged_file_is_downloaded_again(fetch, mirror, model, tmp_path):
    fetch()
    (tmp_path / TOKENIZER).write_text("{}")

    assert fetch().returncode == 0
    assert mirror.asked == [TOKENIZER, WEIGHTS, TOKENIZER]
    assert (tmp_path / TOKENIZER).read_bytes() == (model / TOKENIZER).read_bytes()
