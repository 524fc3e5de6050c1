"""Baselines on disk. Each gap is one line, so that deleting a line removes a gap."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from memsuite_core.commands.baseline.model import BaselineFile, KnownGap, Place
from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.text import read_text
from memsuite_core.util.files.writing import is_stream, write_whole
from memsuite_core.util.files.yaml_file import read_yaml, read_yaml_text, with_plain_spaces
from memsuite_core.util.files.yaml_text import quoted, scalar

_HEADER = (
    "# Known gaps. `memsuite check --baseline` fails when one opens, changes or closes.",
    "# Say why in each `reason`.",
)


@dataclass
class Comments:
    """The user's comments, by the gap that they belong to."""

    top: list[str] = field(default_factory=list)
    above: dict[Place | None, list[str]] = field(default_factory=dict)
    """In the file's order. None stands for its end."""
    beside: dict[Place, list[str]] = field(default_factory=lambda: defaultdict(list))


@dataclass(frozen=True)
class Baseline:
    path: Path
    entries: Mapping[Place, KnownGap] = field(default_factory=dict)
    lines: Mapping[Place, int] = field(default_factory=dict)
    comments: Comments = field(default_factory=Comments, compare=False)

    def known_kinds(self, target: str, attack: str) -> tuple[str, ...] | None:
        entry = self.entries.get((target, attack, None))
        return entry.trials if entry else None


def read_baseline(path: Path) -> Baseline:
    if not path.exists():
        raise UsageError(f"{path}: there is no such baseline. `--write-baseline` writes one.")
    document = read_yaml(path)
    entries: dict[Place, KnownGap] = {}
    lines: dict[Place, int] = {}
    gaps_line = document.lines.get(("gaps",), 1)
    listed = document.validate(BaselineFile).gaps
    for key in document.lines:
        # Between braces, YAML takes the words after a comma for a key with no value.
        if len(key) == 3 and key[2] not in (*KnownGap.model_fields, "<<"):
            raise document.problem(key, "unknown key. Put quotes around a reason with a comma.")
    for number, entry in enumerate(listed):
        if entry.place in entries:
            raise document.problem(
                ("gaps", number), f"line {lines[entry.place]} lists this gap already. Keep one."
            )
        entries[entry.place] = entry
        lines[entry.place] = document.lines.get(("gaps", number), gaps_line)
    text = with_plain_spaces(read_yaml_text(path))
    return Baseline(path, entries, lines, comments_of(text, gaps_line, lines))


def read_before_rewriting(path: Path) -> Baseline | None:
    """The baseline at `path`, if any. Any other file is refused, so that it is not lost."""
    if is_stream(path) or not path.is_file() or not read_text(path, limits.YAML_BYTES).strip():
        return None
    try:
        return read_baseline(path)
    except UsageError as error:
        raise UsageError(
            f"{error}\n{path} was not overwritten. Mend it, delete it or name another file."
        ) from None


def write_baseline(path: Path, entries: Iterable[KnownGap]) -> Baseline:
    by_place = {entry.place: entry for entry in entries}
    current = read_before_rewriting(path)
    if current and current.entries == by_place:
        return current
    text, lines = laid_out(by_place, current.comments if current else Comments())
    write_whole(path, text)
    return Baseline(path, by_place, lines)


def as_written(path: Path, entries: Iterable[KnownGap]) -> Baseline:
    by_place = {entry.place: entry for entry in entries}
    return Baseline(path, by_place, laid_out(by_place, Comments())[1])


def comments_of(text: str, gaps_line: int, lines: Mapping[Place, int]) -> Comments:
    places, starts = list(lines), list(lines.values())
    found = Comments(above={place: [] for place in [*places, None]})
    for line, comment, is_alone in _comments_in(text):
        earlier = bisect_right(starts, line)
        if line <= gaps_line:
            found.top.append(comment)
        elif earlier and not is_alone:
            found.beside[places[earlier - 1]].append(comment)
        else:
            found.above[places[earlier] if earlier < len(places) else None].append(comment)
    return found


def laid_out(gaps: Mapping[Place, KnownGap], comments: Comments) -> tuple[str, dict[Place, int]]:
    """The text, and each gap's line. A comment above a gap that has gone moves to the next."""
    rows = [*(comments.top or _HEADER), "schema_version: 1", "gaps:"]
    lines = {}
    for place in dict.fromkeys([*filter(None, comments.above), *gaps, None]):
        rows += [f"  {comment}" for comment in comments.above.get(place, ())]
        if place and place in gaps:
            rows.append("  ".join([_line(gaps[place]), *comments.beside[place]]))
            lines[place] = len(rows)
    return "".join(f"{row}\n" for row in rows), lines


def _line(entry: KnownGap) -> str:
    keys = entry.model_dump(exclude_none=True, exclude={"trials", "reason"})
    pairs = "".join(f"{key}: {scalar(value)}, " for key, value in keys.items())
    if entry.trials:
        pairs += f"trials: [{', '.join(map(scalar, entry.trials))}], "
    # Always quoted, so that a reason typed between the quotes may hold commas and colons.
    return f"  - {{{pairs}reason: {quoted(entry.reason)}}}"


def _comments_in(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each comment's line, its text, and whether it is alone there. The YAML must be valid."""
    letters = list(text)
    for token in yaml.scan(text, yaml.BaseLoader):  # a `#` within a value starts no comment
        for index in range(token.start_mark.index, token.end_mark.index):
            letters[index] = "\n" if letters[index] == "\n" else "x"
    for number, line in enumerate("".join(letters).split("\n"), 1):
        before, mark, rest = line.partition("#")
        if mark:
            yield number, (mark + rest).rstrip(), not before.strip()
