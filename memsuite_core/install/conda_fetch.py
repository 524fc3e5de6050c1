"""A program: PREFIX SCRATCH CHOICES. Installs the first choice of packages that conda-forge has."""

import asyncio
import json
import os
import sys
from pathlib import Path

import rattler
from rattler.exceptions import SolverError


async def fetch(prefix: Path, scratch: Path, choices: list[list[str]]) -> None:
    channel = os.environ.get("MEMSUITE_CONDA_CHANNEL") or "conda-forge"
    gateway = rattler.Gateway(cache_dir=scratch / "index")
    machine = rattler.VirtualPackage.detect()
    for packages in choices:
        try:
            records = await rattler.solve([channel], packages, gateway, virtual_packages=machine)
        except SolverError:
            if packages is choices[-1]:
                raise
        else:
            await rattler.install(records, prefix, scratch / "packages", show_progress=False)
            return


if __name__ == "__main__":
    status = 0
    try:
        asyncio.run(fetch(Path(sys.argv[1]), Path(sys.argv[2]), json.loads(sys.argv[3])))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        status = 1
    os._exit(status)  # rattler's threads can crash an interpreter that is shutting down
