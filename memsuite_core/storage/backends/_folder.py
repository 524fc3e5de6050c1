"""The base of the backends whose data is in the store folder."""

from collections.abc import Sequence

from memsuite_core.storage.backends.interface import Backend, StorageAccess
from memsuite_core.storage.contents import Entry, StorageError, changed_groups
from memsuite_core.storage.folder.files import StoreFiles
from memsuite_core.target.layout import Layout


class FolderBackend(Backend):
    def __init__(self, layout: Layout, access: StorageAccess) -> None:
        super().__init__(layout, access)
        self._files = StoreFiles(access.folder, layout.path or "**/*")

    def save(self, loaded: Sequence[Entry], wanted: Sequence[Entry]) -> None:
        for name, (before, after) in changed_groups(loaded, wanted, lambda e: e.name).items():
            form = (before or after)[0].form
            # An erase may leave a file that reads as another format. Old entries then replace it.
            if others := [entry for entry in after if type(entry.form) is not type(form)]:
                form, before, after = others[0].form, [], others
                self._files.write(name, b"")
            try:
                form.save(self._files, name, before, after)
            except ValueError as error:
                raise StorageError(
                    f"the entry does not fit the format of {name}: {error}"
                ) from None

    def drop(self, loaded: Sequence[Entry], sample: Entry) -> None:
        sample.form.drop(self._files, sample)
