"""Finds a target's environment in the cache, or has it built."""

import os
import shlex
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from memsuite_core.environment import requirements, sources
from memsuite_core.environment.build import build_environment
from memsuite_core.environment.cache import Slot, cache_root, short_hash
from memsuite_core.environment.model import Environment
from memsuite_core.errors import UsageError
from memsuite_core.target.target import Target


@contextmanager
def prepare_environment(
    target: Target,
    version: str | None,
    progress: Callable[[str], None],
    *,
    install: bool = True,
    compile_bytecode: bool = False,
) -> Iterator[Environment]:
    """Without `install`, only what an earlier run has put in the cache is used."""
    spec = target.spec
    if version:
        requirements.require_selectable(target, version)
    uses_cache = "{cache}" in str((spec.env, spec.command))
    if spec.install is None and not (spec.python or spec.python_probe or spec.setup or uses_cache):
        yield Environment(version=version or spec.version)
        return
    with ExitStack() as holder:
        try:
            environment = _find_or_build(
                target, version, progress, holder, install, compile_bytecode
            )
        except OSError as error:
            raise UsageError(
                f"cannot install {spec.name} in {cache_root()}: {error}. Make room, or point "
                "MEMSUITE_CACHE at a folder that you can write."
            ) from None
        yield environment


def _find_or_build(
    target: Target,
    version: str | None,
    progress: Callable[[str], None],
    holder: ExitStack,
    install: bool,
    compile_bytecode: bool,
) -> Environment:
    spec = target.spec
    version = version or requirements.pinned_version(target)
    entries = requirements.at_version(target, version)
    local = _local_inputs(target)
    python = spec.python or os.path.realpath(sys.executable)
    setup = (spec.setup, spec.env) if spec.setup else None
    slot = Slot(spec.name, python, spec.python_probe, entries, version, setup, local)
    name = short_hash(sources.fingerprint(local))
    moves = version == requirements.LATEST or any(
        requirements.is_volatile(target, entry) for entry in entries
    )
    if not (moves and install) and (found := slot.find(name, holder)):
        return Environment(found, (found / "version").read_text() or None)
    if not install:
        raise UsageError(f"{spec.name} is not installed. Run `memsuite install` with it first.")
    build = slot.build(
        f"{name}-{time.time_ns()}" if moves else name,
        holder,
        lambda folder: build_environment(target, version, folder, progress, compile_bytecode),
    )
    return Environment(build, (build / "version").read_text() or None, is_new=True)


def _local_inputs(target: Target) -> list[Path]:
    """The local code that is installed, and the files that the setup commands name."""
    found = [requirements.local_source(target, entry) for entry in target.spec.install or ()]
    paths = [source.path for source in found if source]
    for command in target.spec.setup:
        with suppress(ValueError, OSError):
            words = shlex.split(command) if isinstance(command, str) else command
            for word in filter(None, words):
                if not os.path.isabs(word) and (target.folder / word).exists():
                    paths.append((target.folder / word).resolve())
    return paths
