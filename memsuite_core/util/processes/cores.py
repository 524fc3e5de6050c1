"""How many cores this process may keep busy."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def usable_cores(root: Path = Path("/")) -> int:
    """A container sees all of its host's cores, but may have the time of only a few."""
    seen = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min([seen or 1, *_quotas(root)]))


def _quotas(root: Path) -> Iterator[int]:
    top = root / "sys/fs/cgroup"
    in_version_1 = [top / "cpu/cpu.cfs_quota_us", top / "cpu/cpu.cfs_period_us"]
    for files in (in_version_1, *([top / group / "cpu.max"] for group in _groups(root))):
        with suppress(OSError, ValueError):  # with no quota, it says "max"
            quota, period = map(int, " ".join(file.read_text() for file in files).split())
            if quota > 0:
                yield quota // period


def _groups(root: Path) -> list[Path]:
    """This process's control group, and those around it."""
    try:
        listed = (root / "proc/self/cgroup").read_text()
    except (OSError, ValueError):
        return []
    own = Path(listed.partition("0::/")[2].strip())
    return [own, *own.parents]
