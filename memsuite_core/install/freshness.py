"""Whether a build in the cache was made from the sources as they stand."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from memsuite_core.install import roots
from memsuite_core.install.cache import short_hash
from memsuite_core.install.sources import Manifest, Sources
from memsuite_core.target.target import Target

_RECORD = "sources.json"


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
