"""How long a check takes: python benchmarks/checks.py [RUNS]

Each command runs warm, and its median is printed. Use a quiet machine.
"""

import sys

from timing import MEMSUITE, medians_in_turn

ROWS = [
    ("reference-naive", "recommended"),
    ("langgraph-sqlite", "recommended"),
    ("reference-at-rest", "recommended"),
    ("langgraph-sqlite", "extended"),
    ("reference-at-rest", "extended"),
    ("langgraph-sqlite", "durability,records"),
    ("chroma", "front-door"),
]
GAPS_OR_NONE = [0, 1]


def main() -> None:
    runs = int(sys.argv[1]) if sys.argv[1:] else 5
    for target, attacks in ROWS:
        command = [MEMSUITE, "check", target, "--attacks", attacks]
        (seconds,) = medians_in_turn(runs, (command, GAPS_OR_NONE))
        print(f"{target}, {attacks}: {seconds:.1f} s", flush=True)


if __name__ == "__main__":
    main()
