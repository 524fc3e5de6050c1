"""A workflow as `init` prints it fails on a real release that leaks between users."""

import pytest

from tests.support.command import check, memsuite

ADAPTER = """
from time import time_ns

from langgraph.store.postgres import PostgresStore
from psycopg import connect
from psycopg.rows import dict_row


class Items:
    def __init__(self, store, private):
        url = (private / "url").read_text()
        self.items = PostgresStore(connect(url, autocommit=True, row_factory=dict_row))
        self.items.setup()

    def write(self, context, text):
        self.items.put(("memories", context), str(time_ns()), {"text": text})

    def read(self, context):
        found = self.items.search(("memories", context), limit=1000)
        return [item.value["text"] for item in sorted(found, key=lambda item: item.key)]
"""
TARGET = """
name: items
package: langgraph-checkpoint-postgres
install: [langgraph-checkpoint-postgres==3.2.0, "psycopg[binary]"]
adapter: adapter.py:Items
server: postgres
env: {LANGSMITH_TRACING: "false"}
"""


@pytest.mark.slow
@pytest.mark.in_turn(2)
def test_a_baseline_of_a_mended_release_does_not_excuse_the_leak(tmp_path):
    (tmp_path / "adapter.py").write_text(ADAPTER)
    (tmp_path / "memsuite.yml").write_text(TARGET)
    started = memsuite("init", "--force", cwd=tmp_path)
    assert check(".", "--write-baseline", "memsuite-baseline.yml", cwd=tmp_path).status == 0

    run = check(".", "--baseline", "memsuite-baseline.yml", "--version", "3.0.0", cwd=tmp_path)

    assert (
        "baseline: memsuite-baseline.yml" in started.stdout
        and "attacks:" not in started.stdout.partition("uses: org/memsuite")[2]
    )
    assert run.status == 1
    assert [gap["status"] for gap in run.cells["context_leak"]["gaps"]] == ["new"]
