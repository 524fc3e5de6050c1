"""memsuite against its peer, on the same LangGraph release: python benchmarks/peer.py [RUNS]

The commands run in turn, warm, and are compared by their medians. Use a quiet machine.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import MEMSUITE, seconds_for
from uv import find_uv_bin

from memsuite_core.target_loader import load_target

PEER = "agent-memory-integrity==0.6.3"
PEER_ADAPTER = "agmi.adapters.langgraph_sqlite:LangGraphSqliteAdapter"
TARGET = "langgraph-sqlite"
GAPS_FOUND = 1


def install_peer(folder: Path) -> Path:
    uv, store = find_uv_bin(), load_target(TARGET).spec.install or ()
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, folder], check=True)
    install = [uv, "pip", "install", "-q", "--compile-bytecode", "--python", str(folder)]
    subprocess.run([*install, PEER, *store], check=True)
    return folder / "bin"


def main() -> None:
    runs = int(sys.argv[1]) if sys.argv[1:] else 41
    check = [MEMSUITE, "check", TARGET, "--attacks"]
    with tempfile.TemporaryDirectory() as folder:
        peer = install_peer(Path(folder, "peer"))
        commands = {
            "the peer, T1 to T9": ([f"{peer}/agmi-check", "--adapter", PEER_ADAPTER], GAPS_FOUND),
            "bare import": ([f"{peer}/python", "-c", "import langgraph.checkpoint.sqlite"], 0),
            "memsuite, T1 to T9": ([*check, "core,T9"], GAPS_FOUND),
            "memsuite, all 14": ([*check, "standard"], GAPS_FOUND),
        }
        times: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(runs + 1):
            for name, (command, status) in commands.items():
                times[name].append(seconds_for(command, [status]))
    medians = {name: statistics.median(each[1:]) for name, each in times.items()}
    for name, median in medians.items():
        print(f"{name:20}{median:6.3f} s{median / medians['the peer, T1 to T9']:7.2f} x")


if __name__ == "__main__":
    main()
