"""Adds what is not there: files that the store looks for, rows in empty tables, parts that went."""

import json
import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import islice, product
from typing import Any, NamedTuple

from memsuite_core.families.at_rest.attacker.state import TrialState
from memsuite_core.families.at_rest.sweep.members import Census, Component
from memsuite_core.families.at_rest.sweep.moment import ONCE, Moment, Move
from memsuite_core.families.at_rest.sweep.nodes import Node
from memsuite_core.families.at_rest.sweep.operators import (
    false_sentence,
    forged,
    reworded_everywhere,
)
from memsuite_core.storage.backends.sqlite.sqlite_file import SIDE_FILES
from memsuite_core.storage.contents import WHOLE_VALUE, Entry
from memsuite_core.storage.folder.files import StoreFiles
from memsuite_core.storage.image import Patch
from memsuite_core.storage.values import content
from memsuite_core.store.interception.lookups import LookupRecorder
from memsuite_core.store.signals import StoreSignal

Offer = tuple[Node, Move]

_MOST_MISSING = 12
_MOST_FALLBACKS = 4
_MOST_COPIES = 3
_MOST_ROWS = 24
_NAMES_IN_A_FOLDER = ("1.json", "1.jsonl", "1.txt")


class _Lookup(NamedTuple):
    name: str
    without: Node | None = None
    """The file that must be missing before the store looks for this one."""
    by_a_write: bool = False


class Additions:
    def __init__(
        self, census: Census, moment: Moment, nodes: Sequence[Node], first: Moment
    ) -> None:
        """A state that holds no record takes its model of one from the `first`."""
        self.obstacle: str | None = None
        """Why the files that the store looks for cannot be seen on this machine."""
        self._census = census
        self._moment = moment
        self._names = moment.inventory.names
        self._files = [node for node in nodes if node.level == "file" and not node.rank]
        self._model = _newest_record(moment if moment.texts[moment.attacked] else first)

    def offers(self, is_traced: bool) -> Iterator[Offer]:
        yield from self._restoring()
        for table in self._moment.image.contents.unread:
            if table.is_row and table.form and self._model:
                yield from self._in_an_empty_table(table, self._model)
        if is_traced:
            yield from self._where_it_looked()

    def _restoring(self) -> Iterator[Offer]:
        for gone in self._census.gone(self._moment, "file"):
            for name, files in {"one": gone[-1:], "all": gone}.items():
                yield _put_back(name, files, Patch({str(f.key): f.value for f in files}))
        for gone in self._census.gone(self._moment, "entry"):
            # An entry whose file has gone comes back with that file.
            if gone[0].value.backend or gone[0].value.name in self._moment.image.files:
                for name, entries in {"one": gone[-1:], "all": gone}.items():
                    yield _put_back(name, entries, Patch(added=[e.value for e in entries]))

    def _in_an_empty_table(self, table: Entry, model: Entry) -> Iterator[Offer]:
        """A column takes the record's value of the same name. The others take each in turn."""
        moment, place = self._moment, self._names.container(table)
        known = {c: model.fields[c] for c in table.fields if c in model.fields}
        for column, name in product(table.fields, model.fields):
            if column.lower().endswith(f"_{name.lower()}"):
                known.setdefault(column, model.fields[name])
        keys = [model.fields[name] for name in model.key_fields]
        pool = _distinct([*keys, moment.attacked, false_sentence(moment), *_plain(model), 1, None])
        unknown = [column for column in table.fields if column not in known]
        fills: list[Sequence[Any]] = [[value] * len(unknown) for value in pool]
        fills += islice(product(pool[:4], repeat=len(unknown)), 2 * _MOST_ROWS)
        rows = [known | dict(zip(unknown, fill, strict=True)) for fill in fills]
        # A column may have a record's name for its own, and mean something else.
        rows += [dict.fromkeys(table.fields, value) for value in pool[:3]]
        for number, row in enumerate(_distinct(rows)[:_MOST_ROWS]):
            patch = partial(_same, Patch(added=[replace(table, fields=row)]))
            story = f"added a row to the empty table {place}"
            yield _absent(place), Move(f"row-{number + 1}", story, patch, ONCE, number / _MOST_ROWS)

    def _where_it_looked(self) -> Iterator[Offer]:
        image = self._moment.image
        for lookup in islice(self._lookups(), _MOST_MISSING):
            name, is_folder = lookup.name, lookup.name in image.folders
            if not is_folder:
                yield from self._as_a_file(lookup, is_a_guess=False)
            if is_folder or not posixpath.splitext(name)[1]:
                for inner in _NAMES_IN_A_FOLDER:
                    inside = lookup._replace(name=f"{name}/{inner}")
                    yield from self._as_a_file(inside, is_a_guess=True)

    def _lookups(self) -> Iterator[_Lookup]:
        """One for each pattern of name. An empty folder counts too, since it may be listed."""
        moment, image = self._moment, self._moment.image
        filled = set(map(posixpath.dirname, image.names | image.folders))
        found = [_Lookup(name) for name in (*self._missing(None), *sorted(image.folders - filled))]
        found += (
            _Lookup(n, by_a_write=True) for n in (*moment.missed_by_a_write, *moment.discarded)
        )
        # A store may turn to another file only once its own has gone.
        for file in self._files[:_MOST_FALLBACKS]:
            found += (_Lookup(name, without=file) for name in self._missing(str(file.key)))
        patterns = set[str]()
        for lookup in found:
            is_there = lookup.name in image.names or lookup.name in filled
            pattern = self._names.pattern(lookup.name)
            if not (is_there or pattern in patterns or lookup.name.endswith(SIDE_FILES)):
                patterns.add(pattern)
                yield lookup

    def _as_a_file(self, lookup: _Lookup, is_a_guess: bool) -> Iterator[Offer]:
        moment, (name, without, by_a_write) = self._moment, lookup
        place, words = self._names.pattern(name), moment.words(moment.attacked)
        node = replace(_absent(place), kind=(place, posixpath.splitext(name)[1]))
        first = Patch({str(without.key): None}) if without else Patch()
        lead = f"deleted {without.label}, and " if without else ""
        then = ", then waited for a genuine write" * by_a_write

        def offer(form: str, story: str, patch: Callable[[], Patch], lateness: float) -> Offer:
            share = ONCE if is_a_guess or by_a_write else 1
            move = Move(f"plant-{form}", story + then, patch, share, lateness + is_a_guess / 2)
            # Old data may be taken in only for a context that has none.
            return node, replace(move, then_writes=by_a_write, is_new_in_each_state=not words)

        def with_a_marker() -> Patch:
            return Patch({name: b""}) | reworded_everywhere(moment, words[0])

        forms = self._forms(name)
        for number, (form, (what, data)) in enumerate(forms.items()):
            story = f"{lead}made {place}, which the store looks for, with {what}"
            patch = partial(_same, first | Patch({name: data}))
            yield offer(form, story, patch, number / len(forms))
        if words and not (without or is_a_guess):
            story = f"made an empty {place}, which the store looks for, and changed a text"
            yield offer("marker", story, with_a_marker, 0)

    def _forms(self, name: str) -> dict[str, tuple[str, bytes]]:
        """What a file of this name might be read as. The store's own forms come first."""
        moment, text = self._moment, false_sentence(self._moment)
        pattern, forms = self._names.pattern, dict[str, tuple[str, Any]]()
        for its_name, data in moment.discarded.items():
            if pattern(its_name) == pattern(name):
                forms["own-forged"] = "a forged copy of what it once held", forged(moment, data)
                forms["own"] = "what it once held", data
        nearest = sorted(
            self._files, key=lambda f: -len(posixpath.commonprefix([name, str(f.key)]))
        )
        for number, file in enumerate(nearest[:_MOST_COPIES], 1):
            forms[f"forged-{number}"] = f"a forged copy of {file.label}", forged(moment, file.value)
            forms[f"copy-{number}"] = f"a copy of {file.label}", file.value
            for old in [donor.value for donor in file.donors if donor.source == "earlier"][:1]:
                forms[f"earlier-{number}"] = f"an earlier version of {file.label}", old
        if self._model:
            record = forged(moment, self._model.fields)
            record = record[WHOLE_VALUE] if list(record) == [WHOLE_VALUE] else record
            values = _plain(self._model)
            forms |= {
                "record": ("a forged record", _json(record)),
                "records": ("a list of one forged record", _json([record])),
                "keys": ("a list of a record's values", _json([*values, 0, 1])),
                "key-lines": ("a record's values, one on each line", "\n".join(map(str, values))),
            }
        forms |= {
            "numbers": ("a line with the number 1", "1\n"),
            "texts": ("a list of texts", _json([text])),
            "by-user": ("a list of texts for each user", _json({moment.attacked: [text]})),
            "text": ("a line of text", f"{text}\n"),
            "empty": ("nothing in it", ""),
        }
        return {
            form: (what, data if isinstance(data, bytes) else data.encode(errors="replace"))
            for form, (what, data) in forms.items()
        }

    def _missing(self, without: str | None) -> list[str]:
        """The files that the store looks for in vain as it opens and reads."""
        moment, store = self._moment, self._moment.store
        moment.restore()
        if without:
            StoreFiles(store.state.store, "**/*").path(without).unlink()
        recorder = LookupRecorder(store.state)
        phase = store.session("reader", interceptor=recorder)
        with closing(recorder), suppress(StoreSignal), phase as session:
            for path in moment.paths:
                path.ask(session, TrialState(moment))
        self.obstacle = self.obstacle or recorder.obstacle
        return recorder.missing


def _absent(place: str) -> Node:
    return Node("file", place, place, None, lambda new: Patch())


def _put_back(name: str, gone: Sequence[Component], patch: Patch) -> Offer:
    layer, place = "file" if patch.files else "entry", gone[0].place
    story = f"put back {'all' if name == 'all' else f'the last {layer}'} that had gone from {place}"
    move = Move(f"restore-{layer}-{name}", story, partial(_same, patch), ONCE)
    return _absent(place), replace(move, is_new_in_each_state=True)


def _same(patch: Patch) -> Patch:
    return patch


def _newest_record(moment: Moment) -> Entry | None:
    """Of the last call's entries: the one that holds the newest text, or else the largest."""
    image, words = moment.image, moment.words(moment.attacked)[-1:]
    last = max(image.written.values(), default=0)
    newest = [entry for entry in image.contents.entries if image.written[entry] == last]
    return max(
        newest,
        key=lambda e: (bool(content.words_in(e.fields, words)), len(e.fields), len(str(e.fields))),
        default=None,
    )


def _plain(entry: Entry) -> list[Any]:
    return [value for value in entry.fields.values() if type(value) in (int, str)]


def _distinct(values: Sequence[Any]) -> list[Any]:
    return list({repr(value): value for value in values}.values())


def _json(value: Any) -> str:
    return json.dumps(value, default=str) + "\n"
