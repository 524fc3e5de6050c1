"""The Action's own cost: python benchmarks/action_cost.py [RUNS]

It times whole runs of entrypoint.py on reference-at-rest, which has nothing to install, so the
figure includes one row of the default attacks. Needs `docker`, with the base image present.
"""

import os
import re
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def new_release(folder: Path) -> Path:
    """A copy of the Action that differs by one file, so that no layer of it is cached."""
    action = shutil.copytree(ROOT, folder / "action", ignore=_not_shipped)
    (action / "memsuite_core/unique").write_text(secrets.token_hex())
    return action


def _not_shipped(_: str, names: list[str]) -> list[str]:
    return [name for name in names if name.startswith((".", "__py")) and name != ".dockerignore"]


def time_run(action: Path, folder: Path) -> tuple[float, str]:
    """The seconds that it took, and its log."""
    (folder / "checkout").mkdir(exist_ok=True)
    variables = {
        "MEMSUITE_INPUT_TARGET": "reference-at-rest",
        "GITHUB_WORKSPACE": str(folder / "checkout"),
        "GITHUB_OUTPUT": str(folder / "outputs"),
        "GITHUB_STEP_SUMMARY": str(folder / "summary"),
        "RUNNER_TEMP": str(folder),
    }
    command = [sys.executable, "-I", str(action / "entrypoint.py")]
    start = time.perf_counter()
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stdout + done.stderr)
    return time.perf_counter() - start, done.stdout


def main() -> None:
    runs = int(sys.argv[1]) if sys.argv[1:] else 5
    cold, warm = [], []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as name:
            action = new_release(Path(name))
            seconds, log = time_run(action, Path(name))
            cold.append(seconds)
            warm.append(time_run(action, Path(name))[0])
        for image in set(re.findall(r"localhost/memsuite-action:\w+", log)):
            subprocess.run(["docker", "rmi", image], capture_output=True, check=True)
    for title, times in (("image built anew", cold), ("image cached", warm)):
        spread = f"{min(times):.1f} to {max(times):.1f}"
        print(f"{title:18}{statistics.median(times):5.1f} s  (median of {runs}; {spread})")


if __name__ == "__main__":
    main()
