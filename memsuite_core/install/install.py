"""Finds a target's environment in the cache, or has it built."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from memsuite_core.install import requirements, roots
from memsuite_core.install.build import build_environment
from memsuite_core.install.cache import CacheSlot, cache_root, short_hash
from memsuite_core.install.model import Environment
from memsuite_core.install.node import wanted_node
from memsuite_core.install.sources import Manifest, Sources
from memsuite_core.install.uv_settings import kept_settings
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError

_RECORD = "sources.json"


@contextmanager
def prepare_environment(
    target: Target,
    version: str | None,
    progress: Callable[[str], None],
    *,
    install: bool = True,
    may_build: bool = True,
    compile_bytecode: bool = False,
) -> Iterator[Environment]:
    """Without `install`, only what an earlier run has put in the cache is used.

    Without `may_build`, it raises UsageError wherever it would have built.
    """
    spec = target.spec
    if version:
        requirements.require_selectable(target, version)
    uses_cache = "{cache}" in str((spec.env, spec.command))
    needs = (spec.python, spec.python_probe, spec.build, spec.setup, wanted_node(target))
    if spec.install is None and not any(needs) and not uses_cache:
        yield Environment(version=version or spec.version)
        return
    with ExitStack() as holder:
        try:
            environment = _find_or_build(
                target, version, progress, holder, install, may_build, compile_bytecode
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
    may_build: bool,
    compile_bytecode: bool,
) -> Environment:
    spec = target.spec
    version = version or requirements.pinned_version(target)
    freshness = Freshness(target)
    slot = CacheSlot(spec.name, version, *_recipe(target, version))
    must_build = install and _may_have_moved(target, version)

    def fits(build: Path) -> bool:
        return not must_build and freshness.is_current(build, may_rebuild=install)

    def fill(folder: Path) -> None:
        with freshness.recording(folder):
            build_environment(target, version, folder, progress, compile_bytecode)

    if found := slot.find(holder, fits):
        return Environment(found, (found / "version").read_text() or None)
    if not (install and may_build):
        state = "has changed since it was" if any(slot.folder.glob("*/version")) else "is not"
        raise UsageError(f"{spec.name} {state} installed. Run `memsuite install` with it first.")
    build = slot.build(holder, fill, fits)
    return Environment(build, (build / "version").read_text() or None, is_new=True)


def _recipe(target: Target, version: str | None) -> list[object]:
    """All that decides a build, besides the content of local files."""
    spec = target.spec
    recipe: list[object] = [spec.python or os.path.realpath(sys.executable), spec.python_probe]
    recipe += [spec.install is None, requirements.at_version(target, version)]
    recipe += [requirements.local_paths(target), kept_settings(target)]
    for key in ("build", "setup"):
        if commands := getattr(spec, key):
            recipe += [key, commands, target.folder_of(key), spec.env]
    # An addon that was compiled for one Node does not load in another.
    if versions := wanted_node(target):
        on_path = shutil.which("node")
        recipe += [versions, on_path and os.stat(on_path).st_mtime_ns]
    return recipe


def _may_have_moved(target: Target, version: str | None) -> bool:
    """True if the install can change while the watched files stay the same."""
    if target.spec.setup and not roots.has_own_folder(target, "setup"):
        return True
    entries = requirements.at_version(target, version)
    is_volatile = any(requirements.is_volatile(target, entry) for entry in entries)
    return is_volatile or version == requirements.LATEST


class Freshness:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._sets_up_in_place = bool(target.spec.setup and not target.spec.build)

    def is_current(self, build: Path, may_rebuild: bool) -> bool:
        record = json.loads((build / _RECORD).read_text())
        if record["in_doubt"] and may_rebuild:
            return False
        return bool(record["fingerprint"] == _fingerprint(self._manifest()))

    @contextmanager
    def recording(self, build: Path) -> Iterator[None]:
        """Records the sources of a build. `setup` may write in them, so they are read after it.

        A file that changes meanwhile may also be someone's edit, which the build has missed. Only
        one that this build or an earlier one created is taken for a product.
        """
        before = self._manifest()
        yield
        after = self._manifest()
        changed = {path for path in before | after if before.get(path) != after.get(path)}
        products = set()
        if self._sets_up_in_place:
            products = (after.keys() - before.keys()) | _products_of_earlier(build)
        record = {
            "fingerprint": _fingerprint(after if self._sets_up_in_place else before),
            "in_doubt": bool(changed - products),
            "products": sorted(products & after.keys()),
        }
        (build / _RECORD).write_text(json.dumps(record))

    def _manifest(self) -> Manifest:
        """The roots are sought each time, since `setup` may create a path that it names."""
        watched = roots.roots_to_copy(self._target)
        if self._sets_up_in_place:
            watched += roots.roots_of_commands(self._target, "setup")
        return Sources(watched, self._target.files).manifest(self._sets_up_in_place)


def _fingerprint(manifest: Manifest) -> str:
    return short_hash(sorted(manifest.items()))


def _products_of_earlier(build: Path) -> set[str]:
    products = set()
    for file in build.parent.glob(f"*/{_RECORD}"):
        with suppress(OSError, ValueError):
            products.update(json.loads(file.read_text())["products"])
    return products
