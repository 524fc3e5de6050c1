import shutil
from pathlib import Path

import pytest

from tests.init.running import described, drafted, text_of, written
from tests.support.command import memsuite

ON_REDIS = """
import os
from redis import Redis

class Adapter:
    def __init__(self, store, private):
        self.client = Redis.from_url(os.environ["NOTES_URL"], decode_responses=True)

    def write(self, context, text):
        self.client.rpush(f"notes:{context}", text)

    def read(self, context):
        return self.client.lrange(f"notes:{context}", 0, -1)
"""


@pytest.mark.slow
def test_starts_the_server_whose_address_the_adapter_reads(tmp_path):
    shutil.copy(Path(__file__).with_name("vector_store.py"), tmp_path)

    run = memsuite("init", "--adapter", "vector_store.py:Vectors", cwd=tmp_path)

    assert run.status == 0 and "accepted" in run.stdout, run.stdout + run.stderr
    storage = {"kind": "postgres", "table": "notes", "context": "who", "order": "n"}
    assert written(tmp_path)["storage"] == storage | {"content": "said"}
    assert (written(tmp_path)["server"], written(tmp_path)["extensions"]) == (
        "postgres",
        ["vector"],
    )


@pytest.mark.slow
def test_finds_the_keys_of_a_store_that_takes_its_address_from_a_variable(tmp_path):
    (tmp_path / "adapter.py").write_text(ON_REDIS)

    run = memsuite("init", "--adapter=adapter.py:Adapter", "--env=NOTES_URL={url}", cwd=tmp_path)

    assert run.status == 0, run.stdout + run.stderr
    assert written(tmp_path)["storage"] == {"kind": "redis", "path": "notes:{context}"}
    first = text_of(tmp_path)
    described(tmp_path)
    assert text_of(tmp_path) == first and written(tmp_path)["server"] == "redis"


@pytest.mark.parametrize(
    ("adapter", "advice"),
    [
        (ON_REDIS, "add --server redis."),
        (
            "class Adapter:\n write = read = print\n"
            " def __init__(self, store, private): open(private / 'url')",
            "Add --server mongodb or --server postgres or --server redis.",
        ),
    ],
)
def test_names_the_flag_where_it_cannot_be_sure(tmp_path, adapter, advice):
    (tmp_path / "adapter.py").write_text(adapter)

    run = memsuite("init", "--adapter", "adapter.py:Adapter", cwd=tmp_path)

    assert run.status == 2 and advice in run.stderr, run.stderr
    assert not (tmp_path / "memsuite.yml").exists()


@pytest.mark.parametrize(
    ("needs", "given", "server"),
    [
        ("asyncpg", {"env": {"DSN": "{url}"}}, "postgres"),
        ("redis", {"env": {"DSN": "{url}"}}, "redis"),
        ("motor", {"env": {"DSN": "{url}"}}, "mongodb"),
        ("redis", {"env": {"POSTGRES_DSN": "{url}"}}, "postgres"),
        ("redis", {"extensions": ["vector"]}, "postgres"),
        ("asyncpg", {"env": {"DSN": "{url}"}, "server": "redis"}, "redis"),
        ("asyncpg", {}, None),
    ],
)
def test_the_nearest_evidence_names_the_server(tmp_path, needs, given, server):
    (tmp_path / "pyproject.toml").write_text(f'[project]\nname = "n"\ndependencies = ["{needs}"]')

    assert drafted(tmp_path, **given).target().server_kind == server
