import csv
import io

from memsuite_core.storage.backends._folder import FolderBackend
from memsuite_core.storage.contents import Contents, Entry
from memsuite_core.storage.folder.formats import Format


class Csv(Format):
    def save(self, files, name, loaded, wanted):
        writer = csv.DictWriter(text := io.StringIO(), list((loaded or wanted)[0].fields))
        writer.writeheader()
        writer.writerows(entry.fields for entry in wanted)
        files.write(name, text.getvalue().encode())


class CsvBackend(FolderBackend):
    def load(self):
        return Contents(
            [
                Entry("", name, (), number, row, is_row=True, owner=owner, form=Csv())
                for name, owner in self._files.matches()
                for number, row in enumerate(
                    csv.DictReader(io.StringIO(self._files.read(name).decode()))
                )
            ]
        )


BACKEND = CsvBackend
