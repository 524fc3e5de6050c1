"""memsuite against its peer, on the same releases: python benchmarks/peer.py [RUNS]

The commands run in turn, warm, and are compared by their medians. Use a quiet machine.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import MEMSUITE, medians_in_turn
from uv import find_uv_bin

from memsuite_core.commands.targets import load_target

PEER = "agent-memory-integrity==0.6.3"
# For each of our targets: the peer's adapter, and the module that both must import.
ROWS = {
    "langgraph-sqlite": ("langgraph_sqlite:LangGraphSqliteAdapter", "langgraph.checkpoint.sqlite"),
    "openai-agents": ("openai_agents_session:OpenAIAgentsSessionAdapter", "agents"),
    "llama-index": ("llamaindex_memory:LlamaIndexMemoryAdapter", "llama_index.core.memory"),
}
GAPS_FOUND = 1


def install_peer(folder: Path, target: str) -> Path:
    uv, store = find_uv_bin(), load_target(target).spec.install or ()
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, folder], check=True)
    install = [uv, "pip", "install", "-q", "--compile-bytecode", "--python", str(folder)]
    subprocess.run([*install, PEER, *store], check=True)
    return folder / "bin"


def main() -> None:
    runs = int(sys.argv[1]) if sys.argv[1:] else 21
    ratios = []
    for target, (adapter, module) in ROWS.items():
        with tempfile.TemporaryDirectory() as folder:
            peer = install_peer(Path(folder), target)
            bare, theirs, ours = medians_in_turn(
                runs,
                ([peer / "python", "-c", f"import {module}"], [0]),
                ([peer / "agmi-check", "--adapter", f"agmi.adapters.{adapter}"], [GAPS_FOUND]),
                ([MEMSUITE, "check", target, "--attacks", "core,T9"], [GAPS_FOUND]),
            )
        ratios.append(ours / theirs)
        figures = f"import {bare:.2f} s, peer {theirs:.2f} s, memsuite {ours:.2f} s"
        print(f"{target}: {figures}, {ratios[-1]:.2f} x", flush=True)
    print(f"geometric mean: {statistics.geometric_mean(ratios):.2f} x")


if __name__ == "__main__":
    main()
