"""Notes the files that a phase looks for in vain, and those that it keeps only for a moment."""

from contextlib import suppress

from memsuite_core.store.interception.interceptor import CANNOT_LOOK, Interceptor
from memsuite_core.store.interception.system_calls import CallDecoder
from memsuite_core.store.state import StoreState
from memsuite_core.util import limits
from memsuite_core.worker.interception import LOOKUPS

_DISCARDING = ("unlink", "unlinkat", "rename", "renameat", "renameat2", "ftruncate")
_MOST_FILES = 200


class LookupRecorder(Interceptor):
    """It lets every call pass. Names start at the store folder."""

    calls = LOOKUPS

    def __init__(self, state: StoreState) -> None:
        super().__init__(CallDecoder(state.root, None))
        self.missing: list[str] = []
        self.discarded: dict[str, bytes] = {}
        """What each file held just before it was removed, renamed or emptied."""
        self._folder = state.store

    def _decide(self, thread: int, name: str, arguments: list[int]) -> int:
        try:
            missing = self._in_the_store(self._reader.missing(thread, name, arguments))
            if missing and missing not in self.missing and len(self.missing) < _MOST_FILES:
                self.missing.append(missing)
            elif name in _DISCARDING or name.startswith("open"):
                change = self._reader.change(thread, name, arguments)
                if change and change.verb in ("removing", "renaming", "emptying"):
                    self._keep(self._in_the_store(change.file))
        except PermissionError:
            self.obstacle = CANNOT_LOOK
        return 0

    def _in_the_store(self, path: str) -> str:
        top, _, name = path.partition("/")
        return name if top == self._folder.name else ""

    def _keep(self, name: str) -> None:
        file = self._folder / name
        with suppress(OSError):
            is_plain = file.is_file() and file.resolve() == file
            has_room = len(self.discarded) < _MOST_FILES
            if is_plain and has_room and 0 < file.stat().st_size <= limits.WALK_FILE_BYTES:
                self.discarded[name] = file.read_bytes()
