"""The environment variables of a store's process. It gets no token and no API key of the user's."""

import os
import site
from collections.abc import Mapping

from memsuite_core.environment.model import Environment
from memsuite_core.store.state import StoreState
from memsuite_core.target.model import TargetFile
from memsuite_core.target.target import fill

_PASSED_ON = ("PATH", "LANG", "TZ", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "USER", "LOGNAME")
_PASSED_ON_PREFIXES = ("LC_", "OPENBLAS_", "PYENV_")
_DEFAULTS = {
    "DO_NOT_TRACK": "1",
    "NO_COLOR": "1",
    "PYTHONUTF8": "1",
    # Or what a phase prints is lost in a crash, and otherwise reaches the next trial's log.
    "PYTHONUNBUFFERED": "1",
    # Numerical libraries otherwise start threads at import, which rules out forking.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}


def store_variables(
    spec: TargetFile, environment: Environment, state: StoreState, values: Mapping[str, str]
) -> dict[str, str]:
    variables = {
        name: value
        for name, value in os.environ.items()
        if name in _PASSED_ON or name.startswith(_PASSED_ON_PREFIXES)
    }
    variables["PATH"] = environment.path()
    if not environment.is_own:
        variables["PYTHONUSERBASE"] = site.getuserbase()
        if paths := os.environ.get("PYTHONPATH"):
            variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, paths.split(os.pathsep)))
    home = state.store if spec.home == "store" else state.private
    folders = {
        "HOME": home,
        "XDG_CONFIG_HOME": home / ".config",
        "XDG_DATA_HOME": home / ".local/share",
        "XDG_STATE_HOME": home / ".local/state",
        "XDG_CACHE_HOME": home / ".cache",
        "TMPDIR": state.scratch,
    }
    return (
        variables
        | _DEFAULTS
        | {name: str(folder) for name, folder in folders.items()}
        | {name: fill(value, values) for name, value in spec.env.items()}
    )
