"""What it saves to start the store before the engine is loaded: benchmarks/early_start.py [RUNS]

The commands run in turn, warm, and are compared by their medians. Use a quiet machine.
"""

import sys

from timing import medians_in_turn

RUN = "from memsuite_core.cli.main import program; program()"
LOAD_FIRST = "import memsuite_core.cli.check_report; "
GAPS_FOUND = 1


def main() -> None:
    runs = int(sys.argv[1]) if sys.argv[1:] else 21
    for target in ("langgraph-sqlite", "llama-index"):
        flags = ["check", target, "--attacks", "core,T9"]
        commands = [[sys.executable, "-c", code, *flags] for code in (RUN, LOAD_FIRST + RUN)]
        early, late = medians_in_turn(runs, *((each, [GAPS_FOUND]) for each in commands))
        print(f"{target}: as it is {early:.2f} s, loading first {late:.2f} s", flush=True)


if __name__ == "__main__":
    main()
