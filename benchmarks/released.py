"""This checkout against the released main: python benchmarks/released.py [RUNS]

The commands run in turn, warm, and are compared by their medians. Use a quiet machine.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from timing import MEMSUITE, medians_in_turn

RELEASED = "28e5ea8"
# The target, the attacks of the released main and of this checkout, and the exit status.
ROWS = [
    ("langgraph-sqlite", "all", "recommended", 1),
    ("reference-at-rest", "all", "recommended", 0),
    ("reference-at-rest", "extended", "extended", 0),
    ("reference-naive", "extended", "extended", 1),
    ("langgraph-sqlite", "extended", "extended", 1),
    ("chroma", "front-door", "front-door", 1),
]


def check_out(folder: Path) -> None:
    root = Path(__file__).resolve().parents[1]
    archive = subprocess.check_output(["git", "archive", RELEASED], cwd=root)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)


def main() -> None:
    runs = int(sys.argv[1]) if sys.argv[1:] else 11
    with tempfile.TemporaryDirectory() as folder:
        check_out(Path(folder))
        released = ["env", f"PYTHONPATH={folder}", sys.executable, "-P", "-m", "memsuite_core"]
        for target, theirs, attacks, status in ROWS:
            before, after = medians_in_turn(
                runs,
                ([*released, "check", target, "--attacks", theirs], [status]),
                ([MEMSUITE, "check", target, "--attacks", attacks], [status]),
            )
            figures = f"{attacks}: released {before:.2f} s, now {after:.2f} s"
            print(f"{target}: {figures}, {after / before:.2f} x", flush=True)


if __name__ == "__main__":
    main()
