"""The time of a memsuite command, and the peak memory of its own process.

python benchmarks/footprint.py scorecard --jobs 2 --output /tmp/scorecard.json
python benchmarks/footprint.py             (one row, at 1, 10 and 100 times the usual records)
"""

import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

from memsuite_core.cli.main import main as memsuite
from memsuite_core.util import bundled


def measure(arguments: list[str]) -> None:
    start = time.perf_counter()
    with redirect_stdout(sys.stderr):
        status = memsuite(arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"exit {status}  {time.perf_counter() - start:7.2f} s  {peak:4.0f} MB")


def scale() -> None:
    for name in ("reference-at-rest", "reference-naive", "langgraph-sqlite"):
        for records in (5, 50, 500):
            with tempfile.TemporaryDirectory() as scratch:
                folder = shutil.copytree(bundled.ADAPTERS / name, Path(scratch, name))
                with (folder / "memsuite.yml").open("a") as file:
                    file.write(f"records: {records}\n")
                print(f"{name:18}{records:4} records  ", end="", flush=True)
                command = [sys.executable, __file__, "check", str(folder), "--attacks=standard"]
                subprocess.run(command, stderr=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    measure(sys.argv[1:]) if sys.argv[1:] else scale()
