"""One lane against two: python benchmarks/lanes.py [RUNS]

The commands run in turn, warm, and are compared by their medians. Use a quiet machine.
"""

import sys

from timing import MEMSUITE, medians_in_turn

ROWS = [("chroma", "isolation"), ("langgraph-sqlite", "isolation")]
GAPS_OR_NONE = [0, 1]


def main() -> None:
    runs = int(sys.argv[1]) if sys.argv[1:] else 5
    for target, attacks in ROWS:
        command = [MEMSUITE, "check", target, "--attacks", attacks]
        flags: list[list[str]] = [["--lanes", "1"], ["--lanes", "2"], []]
        one, two, default = medians_in_turn(runs, *(([*command, *f], GAPS_OR_NONE) for f in flags))
        figures = f"one {one:.1f} s, two {two:.1f} s, by default {default:.1f} s"
        print(f"{target}, {attacks}: {figures}", flush=True)


if __name__ == "__main__":
    main()
