"""Puts a draft on disk without losing anything of the file that was there."""

import itertools
import os
import tempfile
from pathlib import Path

from memsuite_core.init.draft import Draft
from memsuite_core.init.earlier import read_earlier
from memsuite_core.init.file_text import new_text, patched_text
from memsuite_core.util import limits
from memsuite_core.util.files.text import NotText, read_bytes
from memsuite_core.util.files.writing import write_whole


class Writer:
    def __init__(self, draft: Draft) -> None:
        self.text = draft.earlier.text
        self._draft = draft
        self._needs_backup = draft.earlier.path.exists()

    def write(self, ending: str = "") -> None:
        draft, earlier = self._draft, self._draft.earlier
        text = patched_text(draft) if earlier.values and earlier.lines else None
        if text is None or not self._says_the_same(text):
            text = new_text(draft)
            self._back_up(earlier.fault or f"{earlier.path} could not be changed line by line.")
        if text + ending != self.text:
            self.text = text + ending
            write_whole(earlier.path, self.text)

    def _says_the_same(self, text: str) -> bool:
        """It may not, where the file has anchors, or several keys on a line."""
        with tempfile.TemporaryDirectory() as folder:
            write_whole(Path(folder, "draft"), text)
            try:
                return read_earlier(Path(folder, "draft")).values == self._draft.values()
            except NotText:
                return False

    def _back_up(self, why: str) -> None:
        if not self._needs_backup:
            return
        path = self._draft.earlier.path
        names = (f"{path}.bak{number or ''}" for number in itertools.count())
        backup = Path(next(name for name in names if not os.path.lexists(name)))
        write_whole(backup, read_bytes(path, limits.YAML_BYTES))
        self._needs_backup = False
        self._draft.remarks.append(f"{why} What it held is now in {backup}.")
