"""Paths as reports show them."""

import os
from pathlib import Path


def from_working_folder(path: Path) -> str:
    """Relative where it lies inside, as GitHub wants for annotations and code scanning."""
    for candidate in (Path(os.path.abspath(path)), path.resolve()):
        if candidate.is_relative_to(Path.cwd()):
            return candidate.relative_to(Path.cwd()).as_posix()
    return os.path.abspath(path)
