"""What the benchmarks share: running a command, and reading its cost."""

import subprocess
import sys
import time
from collections.abc import Collection, Sequence
from pathlib import Path

MEMSUITE = str(Path(sys.executable).with_name("memsuite"))
MEASURED = (0, 1)


def seconds_for(command: Sequence[str | Path], statuses: Collection[int] = MEASURED) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    elapsed = time.perf_counter() - start
    if done.returncode not in statuses:
        sys.exit(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return elapsed
