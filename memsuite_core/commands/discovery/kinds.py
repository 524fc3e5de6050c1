"""Tables that mix several kinds of entry, of which only one kind is the records."""

from collections.abc import Iterator, Mapping, Sequence

from memsuite_core.storage.contents import Entry, value_of
from memsuite_core.storage.layout import as_written
from memsuite_core.storage.values import fields

_LONGEST_NAME = 60
_MOST_TRIED = 4


def kinds_of_entry(
    entries: Sequence[Entry], writes: Mapping[int, int]
) -> list[tuple[dict[str, str], set[int]]]:
    """Each `where` that keeps some entries of every write and drops others, with what it keeps.

    `writes` gives the write that each entry came with, by its position. The narrowest is first.
    """
    found = []
    every_write = set(writes.values())
    for field, value in _names_in_the_last_write(entries, writes):
        kept = {at for at in writes if as_written(value_of(entries[at], field)) == value}
        splits_every_write = (
            {writes[at] for at in kept}
            == {writes[at] for at in writes.keys() - kept}
            == every_write
        )
        # A value deep inside an entry may describe its state, so it must single out the record.
        is_a_kind = field in entries[min(kept)].fields or len(kept) == len(every_write)
        if splits_every_write and is_a_kind:
            found.append(({field: value}, kept))
    return sorted(found, key=lambda each: len(each[1]))[:_MOST_TRIED]


def _names_in_the_last_write(
    entries: Sequence[Entry], writes: Mapping[int, int]
) -> Iterator[tuple[str, str]]:
    last = max(writes.values())
    newest = [entries[at] for at, write in writes.items() if write == last]
    yield from dict.fromkeys(
        (field, as_written(value))
        for entry in (reversed(newest) if len(newest) > 1 else ())
        for field, value in fields.leaves(entry.fields)
        if isinstance(value, str | int) and len(str(value)) <= _LONGEST_NAME
    )
