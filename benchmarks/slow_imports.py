"""A row against its store's bare import: python benchmarks/slow_imports.py [TARGET...]"""

import sys
import tempfile

from timing import MEMSUITE, medians_in_turn

from memsuite_core.commands.targets import load_target
from memsuite_core.install.install import prepare_environment
from memsuite_core.target.templates import fill

IMPORTS = {
    "crewai": "from crewai import Memory; import crewai.memory.storage.lancedb_storage",
    "letta-blocks": "import letta.services.block_manager as blocks; blocks.BlockManager()",
}
RUNS = 3
MEASURED = (0, 1)


def main() -> None:
    for name in sys.argv[1:] or IMPORTS:
        target = load_target(name)
        with (
            prepare_environment(target, None, print) as environment,
            tempfile.TemporaryDirectory() as home,
        ):
            # The target's own settings keep telemetry off. The import needs no server.
            values = environment.placeholders()
            env = [f"{k}={fill(v, values)}" for k, v in target.spec.env.items() if "{url}" not in v]
            bare = ["env", "-i", f"HOME={home}", *env, str(environment.python), "-c", IMPORTS[name]]
            row = [MEMSUITE, "check", name, "--attacks=standard"]
            imports, rows = medians_in_turn(RUNS, (bare, [0]), (row, MEASURED))
        print(f"{name:14} import {imports:5.1f} s   row {rows:5.1f} s   {rows / imports:.1f} x")


if __name__ == "__main__":
    main()
