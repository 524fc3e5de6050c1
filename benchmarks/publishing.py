"""Times merging and rendering ten times the scorecard's rows: python benchmarks/publishing.py"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from memsuite_core.reports.formats.json import SCORECARD, read_results, write_results

ROOT = Path(__file__).resolve().parent.parent
COPIES = 10


def write_parts(folder: Path) -> list[Path]:
    """The scorecard's real rows under new names, one file a target, as the nightly gets them."""
    real = read_results(ROOT / SCORECARD)
    parts = []
    for copy in range(COPIES):
        for target in dict.fromkeys(row.target for row in real.rows):
            name = f"{target}-{copy}"
            rows = [r.model_copy(update={"target": name}) for r in real.rows if r.target == target]
            parts.append(folder / "parts" / f"{name}.json")
            write_results(parts[-1], real.model_copy(update={"rows": tuple(rows)}))
    return parts


def report(title: str, folder: Path, *arguments: str | Path) -> None:
    started = time.perf_counter()
    command = [sys.executable, "-m", "memsuite_core", *arguments]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{title} failed")
    wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{title:16}{wall:6.2f} s wall{cpu:7.2f} s CPU{megabytes:6.0f} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = write_parts(folder)
        report("merge", folder, "merge", *parts, "--output", SCORECARD)
        report("diff", folder, "diff", SCORECARD, SCORECARD)
        report("render", folder, "render")
        report("render --check", folder, "render", "--check")
        merged = folder / SCORECARD
        rows, size = len(read_results(merged).rows), merged.stat().st_size
        print(f"{rows} rows from {len(parts)} files, {size / 2**20:.1f} MiB of results")


if __name__ == "__main__":
    main()
