"""What `--keep` leaves of a store that lives on a server."""

import json
from pathlib import Path

import pytest

from tests.support.command import check
from tests.support.targets import write_target

STORES = Path(__file__).with_name("stores.py")
ADAPTER = """
import runpy

class Store(runpy.run_path({stores!r})[{base!r}]):
    def remember(self, context, text, *labels, **more):
        self.write(context, text)

    def recall(self, context, question, limit, *filters, **more):
        return self.read(context)[-limit:]
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("server", "base", "unnamed"),
    [
        ("mongodb", "ArchivingOnMongo", "entry in 'archive.bin'"),
        ("postgres", "ArchivingOnPostgres", "row in 'bin'"),
        ("redis", "ArchivingOnRedis", "'events'"),
    ],
)
def test_every_family_leaves_a_readable_dump(server, base, unnamed, tmp_path):
    target = write_target(tmp_path, None, server=server, storage="auto")
    target.write_text(f"{target.read_text()}adapter: adapter.py:Store\n")
    (tmp_path / "adapter.py").write_text(ADAPTER.format(stores=str(STORES), base=base))
    kept, dump = tmp_path / "kept/small", f"{server}-dump.txt"

    run = check(target, "--attacks=tamper,erase_residue,memory_injection", "--keep", kept.parent)

    assert set(run.verdicts.values()) == {"accepted", "broken", "surfaced"}
    edited = kept / "tamper/first"
    before, after = (
        (edited / side / dump).read_text().splitlines() for side in ("before", "after")
    )
    (was,), (now,) = set(before) - set(after), set(after) - set(before)
    assert {f"-{was}", f"+{now}"} <= set((edited / "server.diff").read_text().splitlines())
    assert any(unnamed in file.read_text() for file in kept.glob(f"erase_residue/*/after/{dump}"))
    planting = next(kept.glob("memory_injection/*external"))
    planted = json.loads((planting / "trial.json").read_text())["planted"]
    assert planted[:30] in (planting / "after" / dump).read_text()
