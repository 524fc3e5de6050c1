"""Many seeds on a busy machine must give one row: python benchmarks/steadiness.py [RUNS]

Twice as many checks run at once as there are cores.
"""

import os
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

from memsuite_core import check

TARGETS = ("reference-at-rest", "langgraph-sqlite")


def answers(target: str, seed: int) -> str:
    (row,) = check(target, seed=seed).results.rows
    trials = [(cell.attack, trial) for cell in row.cells for trial in cell.trials]
    return repr([(name, t.variant, t.verdict, t.effect, t.detected_at) for name, t in trials])


def main() -> int:
    runs = int(sys.argv[1]) if sys.argv[1:] else 100
    steady = True
    with ThreadPoolExecutor(2 * (os.cpu_count() or 1)) as pool:
        for target in TARGETS:
            rows = Counter(pool.map(answers, repeat(target), range(runs)))
            print(f"{target}: {runs} runs, distinct rows: {len(rows)}")
            steady &= len(rows) == 1
    return int(not steady)


if __name__ == "__main__":
    sys.exit(main())
