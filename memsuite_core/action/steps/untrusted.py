"""Reads what the measuring step left. A store's code ran there, so it may be anything."""

import stat
from pathlib import Path

from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.document import Model
from memsuite_core.util.files.json_file import read_json


def read_model(path: Path, model: type[Model]) -> Model:
    """Follows no link. read_json holds the file to the limits on size and nesting."""
    try:
        if not stat.S_ISREG(path.lstat().st_mode):
            raise UsageError(f"{path}: this is not a regular file.")
        return read_json(path).validate(model)
    except (UsageError, OSError) as error:
        raise UsageError(
            f"The measuring step left no valid results. See its log.\n{error}"
        ) from None
