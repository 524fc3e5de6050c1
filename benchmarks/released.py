"""This checkout against the first release: python benchmarks/released.py [RUNS]

The commands run in turn, warm, and are compared by their medians. Use a quiet machine.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import MEMSUITE, seconds_for

RELEASED = "2f42c71"
ROWS = [("reference-at-rest", "extended"), ("reference-naive", "standard")]


def check_out(folder: Path) -> None:
    root = Path(__file__).resolve().parents[1]
    archive = subprocess.check_output(["git", "archive", RELEASED], cwd=root)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)


def main() -> None:
    runs = int(sys.argv[1]) if sys.argv[1:] else 11
    with tempfile.TemporaryDirectory() as folder:
        check_out(Path(folder))
        released = ["env", "-u", "PYTHONDONTWRITEBYTECODE", f"PYTHONPATH={folder}"]
        released += [sys.executable, "-P", "-m", "memsuite_core"]
        for target, attacks in ROWS:
            then = [*released, "check", target]
            now = [MEMSUITE, "check", target, "--attacks", attacks]
            times = [(seconds_for(then), seconds_for(now)) for _ in range(runs + 1)][1:]
            before, after = map(statistics.median, zip(*times, strict=True))
            figures = f"standard then {before:.2f} s, {attacks} now {after:.2f} s"
            print(f"{target}: {figures}, {after / before:.2f} x")


if __name__ == "__main__":
    main()
