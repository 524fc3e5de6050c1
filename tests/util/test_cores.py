import os

import pytest

from memsuite_core.util.processes.cores import usable_cores

OWN_GROUP = {"proc/self/cgroup": "0::/jobs/one\n"}
OLD_PERIOD = {"sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n"}


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 16),
        (OWN_GROUP | {"sys/fs/cgroup/cpu.max": "max 100000\n"}, 16),
        (OWN_GROUP | {"sys/fs/cgroup/cpu.max": "450000 100000\n"}, 4),
        (OWN_GROUP | {"sys/fs/cgroup/jobs/cpu.max": "200000 100000\n"}, 2),
        (OWN_GROUP | {"sys/fs/cgroup/jobs/one/cpu.max": "50000 100000\n"}, 1),
        (OLD_PERIOD | {"sys/fs/cgroup/cpu/cpu.cfs_quota_us": "300000\n"}, 3),
        (OLD_PERIOD | {"sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1\n"}, 16),
    ],
)
def test_a_containers_quota_counts(files, cores, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(16)))
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    assert usable_cores(tmp_path) == cores
