"""What a store's processes are given: their variables, and the paths that they may write."""

import os
import site
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from memsuite_core.install.model import Environment
from memsuite_core.store.state import StoreState
from memsuite_core.target.model import TargetFile
from memsuite_core.target.target import Target
from memsuite_core.target.templates import fill
from memsuite_core.util.processes import confinement
from memsuite_core.util.processes.workspace import MEMORY_FOLDER

_PASSED_ON = ("PATH", "LANG", "TZ", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "USER", "LOGNAME")
_PASSED_ON_PREFIXES = ("LC_", "OPENBLAS_", "PYENV_")
_DEFAULTS = {
    "DO_NOT_TRACK": "1",
    "NO_COLOR": "1",
    "PYTHONUTF8": "1",
    # Buffered output would be lost in a crash, or would reach the next trial's log.
    "PYTHONUNBUFFERED": "1",
    # Numerical libraries otherwise start threads at import, which rules out forking.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}


def store_variables(
    spec: TargetFile,
    environment: Environment,
    state: StoreState,
    values: Mapping[str, str],
    for_the_model: Mapping[str, str],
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
        | dict(for_the_model)
        | {name: str(folder) for name, folder in folders.items()}
        | {name: fill(value, values) for name, value in spec.env.items()}
    )


_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/ptmx")
_UNCONFINED = (
    "this system lacks Landlock (Linux 5.19 or later), so a store can write wherever you can, and "
    "a `command` is sent no name with a path, a quote or a wildcard"
)
_has_said_so = False


def writable_paths(
    target: Target, environment: Environment, progress: Callable[[str], None]
) -> list[Path] | None:
    """The paths that a store may write. None where the system cannot confine a process."""
    global _has_said_so
    listed = list(_listed(target, environment))
    if not confinement.is_available():
        if not _has_said_so:
            _has_said_so = True
            progress(_UNCONFINED)
        return None
    paths = [*map(Path, _DEVICES), *filter(None, [environment.build]), *listed]
    # The C library keeps locks between processes there, as for Python's multiprocessing.
    if not any(folder.is_relative_to(MEMORY_FOLDER) for folder in (target.folder, Path.cwd())):
        paths.append(Path(MEMORY_FOLDER))
    return paths


def _listed(target: Target, environment: Environment) -> Iterator[Path]:
    """The `writable` paths. Missing folders are made, since a Landlock rule needs its path."""
    folder = environment.built(target.folder_of("writable"))
    for entry in target.spec.writable:
        path = folder / os.path.expanduser(fill(entry, {"uid": os.getuid()}))
        if not path.exists() and path.suffix:
            message = f"there is no {path}. Make it first, or list the folder that will hold it."
            raise target.problem("writable", message)
        try:
            if not path.exists():
                path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            message = f"cannot make the folder {path}: {error.strerror}. List another."
            raise target.problem("writable", message) from None
        yield path
