"""A record in each file or, with `separator`, several in one."""

from memsuite_core.storage.backends._folder import FolderBackend
from memsuite_core.storage.contents import Contents
from memsuite_core.storage.folder.formats import Separated, Whole


class FilesBackend(FolderBackend):
    """With one record in each, the files' names give the storage order."""

    def load(self) -> Contents:
        contents = Contents()
        for name, owner in self._files.matches():
            data = self._files.read(name)
            if separator := self._layout.separator:
                contents.entries += Separated(separator.encode()).entries(name, data, owner)
            else:
                contents.entries.append(Whole().entry(name, data, owner))
        return contents


BACKEND = FilesBackend
