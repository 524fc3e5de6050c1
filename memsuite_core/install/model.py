"""An interpreter in which a store can run."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from memsuite_core.install.sources import mirrored


@dataclass(frozen=True)
class Environment:
    build: Path | None = None
    """Its folder in the cache. None when there was nothing to install."""
    version: str | None = None
    """The release that was asked for. A row records the one that was imported."""
    is_new: bool = False

    @property
    def is_own(self) -> bool:
        """Whether the target has an interpreter of its own."""
        return self.build is not None and (self.build / "venv").exists()

    @property
    def python(self) -> Path:
        return (
            self.build / "venv/bin/python" if self.build and self.is_own else Path(sys.executable)
        )

    @property
    def site_folders(self) -> list[Path]:
        return list(self.python.parents[1].glob("lib/*/site-packages"))

    def built(self, path: Path) -> Path:
        """A path of the checkout, in the copy that `build` worked on; if there is none, itself."""
        copy = mirrored(path, self.build / "source") if self.build else path
        return copy if copy.exists() else path

    def path(self) -> str:
        inherited = os.environ.get("PATH", os.defpath)
        node = [str(self.build / "bin")] if self.build else []
        return os.pathsep.join([*node, str(self.python.parent), inherited])

    def placeholders(self) -> dict[str, str]:
        cache = {"cache": str(self.build / "cache")} if self.build else {}
        return {"version": self.version or "", **cache}
