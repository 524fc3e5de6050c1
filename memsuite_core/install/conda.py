"""Programs that this machine lacks, from conda-forge. All targets share them in the cache."""

import json
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from memsuite_core.install.cache import CacheSlot
from memsuite_core.install.tools import Tools

_PROGRAM = Path(__file__).with_name("conda_fetch.py")

Packages = Sequence[str]


def fetch(tools: Tools, key: str, *choices: Packages) -> Path:
    """The `bin` folder of the first choice that can be had. A failure is blamed on `key`."""

    def install(build: Path) -> None:
        tools.progress(f"fetching {', '.join(choices[0])} from conda-forge")
        folders = (build / "prefix", tools.scratch / "conda")
        tools.run(key, [sys.executable, "-P", _PROGRAM, *folders, json.dumps(choices)])

    with ExitStack() as holder:
        return CacheSlot("conda-forge", choices).build(holder, install) / "prefix/bin"


def fetched(*choices: Packages) -> Path | None:
    """The folder that an earlier `fetch` returned, or None if there was none."""
    with ExitStack() as holder:
        build = CacheSlot("conda-forge", choices).find(holder)
    return build / "prefix/bin" if build else None
