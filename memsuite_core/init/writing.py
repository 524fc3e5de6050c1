"""Writes a draft to disk. An earlier file is changed only on the lines whose values differ.

The lines are patched as text. A YAML library's round trip would re-indent the rest, and drop
the comment that follows a replaced list.
"""

import itertools
import os
import tempfile
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from memsuite_core.init import starter
from memsuite_core.init.draft import Draft
from memsuite_core.init.earlier import GUESS, Earlier, indent_of, read_earlier
from memsuite_core.target.settings import Setting, as_list, flow
from memsuite_core.util import limits
from memsuite_core.util.files.document import KeyPath
from memsuite_core.util.files.text import NotText, read_bytes
from memsuite_core.util.files.writing import write_whole
from memsuite_core.util.files.yaml_text import scalar
from memsuite_core.util.words import printable

NO_PACKAGE = "No `package`: "
_OPEN_QUESTION = "Not worked out: "
_TOOL = "Tool: "
_HEADER = "# Written by `memsuite init`. Check each guess: the verdicts rest on them."
_WIDTH = 100


class Writer:
    def __init__(self, draft: Draft) -> None:
        self.text = draft.earlier.text
        self._draft = draft
        self._needs_backup = draft.earlier.path.exists()

    def write(self, ending: str = "") -> None:
        draft, earlier = self._draft, self._draft.earlier
        text = _patched_text(draft) if earlier.values and earlier.lines else None
        if text is None or not self._says_the_same(text):
            text = _new_text(draft)
            self._back_up(earlier.fault or f"{earlier.path} could not be changed line by line.")
        if text + ending != self.text:
            self.text = text + ending
            write_whole(earlier.path, self.text)

    def _says_the_same(self, text: str) -> bool:
        """True if the text reads as the draft. Anchors or flow style can defeat a patch."""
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


def _new_text(draft: Draft) -> str:
    return _with_notes([_HEADER, *_lines(_sections_last(draft), "")], draft)


def _patched_text(draft: Draft) -> str:
    """Patches the earlier file's lines. The caller must check the result against the draft."""
    rows = [[row] for row in draft.earlier.text.split("\n")]
    _patch(rows, draft.earlier, (), draft.earlier.values, _sections_last(draft))
    text = "\n".join(row for group in rows for row in group) + "\n"
    for hint in (starter.REFUSALS_KEY, starter.STORAGE_KEYS):
        text = text.replace(hint, "")
    return _with_notes(_without_notes(text.split("\n")), draft)


def _sections_last(draft: Draft) -> list[Setting]:
    return sorted(draft.settings.values(), key=lambda setting: bool(setting.parts))


def _patch(
    rows: list[list[str]],
    earlier: Earlier,
    parent: KeyPath,
    old: Mapping[str, Any],
    settings: Iterable[Setting],
) -> None:
    """`rows` has, for each line of the earlier file, the lines that take its place."""
    spans, new = earlier.spans(parent), {setting.key: setting for setting in settings}
    written = earlier.text.split("\n")
    indent = indent_of(written[min(span.start for span in spans.values())])
    for key, span in spans.items():
        setting = new.get(key)
        if old.get(key) == (setting.value if setting else None):
            continue
        only_grows = bool(setting and _holds(setting.value, old.get(key)))
        is_section = isinstance(old.get(key), dict) and "{" not in written[span.start]
        if setting and is_section and len(span) > 1 and (only_grows or key == "env"):
            parts = setting.parts or [Setting(*each) for each in setting.value.items()]
            _patch(rows, earlier, (*parent, key), old[key], parts)
            continue
        was = written[span.start : span.stop]
        # What is taken out stays as a comment: it may be somebody's work.
        is_kept = not only_grows or any("#" in row.replace(GUESS, "") for row in was)
        kept = [f"{indent}# was: {row.removeprefix(indent)}".rstrip() for row in was if is_kept]
        rows[span.start : span.stop] = [[] for _ in span]
        rows[span.start] = [*kept, *_lines([setting] if setting else [], indent)]
        _drop_guess_comment(rows, written, span.start)
    added = [s for s in new.values() if s.key not in spans and s.value != old.get(s.key)]
    rows[max(span.stop for span in spans.values()) - 1] += _lines(added, indent)


def _holds(new: Any, old: Any) -> bool:
    if isinstance(new, dict) and isinstance(old, dict):
        return all(new.get(key) == value for key, value in old.items())
    return all(item in as_list(new) for item in as_list(old))


def _drop_guess_comment(rows: list[list[str]], written: list[str], start: int) -> None:
    """Removes the `# guess:` comment above a replaced key, where a long line puts it."""
    if start and written[start - 1].lstrip().startswith(GUESS):
        rows[start - 1] = rows[start - 1][1:]


def _with_notes(rows: Iterable[str], draft: Draft) -> str:
    notes = [NO_PACKAGE + draft.why_no_package] if draft.why_no_package else []
    notes += [_OPEN_QUESTION + question for question in draft.open_questions]
    paragraphs = ["\n".join(rows).rstrip("\n"), *("\n".join(_comment(note)) for note in notes)]
    tools = "\n".join(row for tool in draft.tools for row in _comment(_TOOL + tool))
    return "\n\n".join(filter(None, [*paragraphs, tools])) + "\n"


def _without_notes(rows: Iterable[str]) -> list[str]:
    """Removes the last run's notes. A note goes on for as long as its lines are full."""
    kept: list[str] = []
    note = ""
    for row in rows:
        first_word = row[2:].partition(" ")[0]
        if row.startswith((f"# {_OPEN_QUESTION}", f"# {NO_PACKAGE}", f"# {_TOOL}")):
            note, kept = row, kept[:-1] if kept[-1:] == [""] else kept
        elif note and row.startswith("# ") and len(f"{note} {first_word}") > _WIDTH:
            note = row
        else:
            note = ""
            kept.append(row)
    return kept


def _lines(settings: Iterable[Setting], indent: str) -> Iterator[str]:
    for setting in settings:
        start = f"{indent}{scalar(setting.key)}:"
        if setting.parts:
            yield from (start, *_lines(setting.parts, f"{indent}  "))
            continue
        line = f"{start} {flow(setting.value)}"
        comment = f"{GUESS}{printable(setting.guess)}" if setting.guess else None
        if len(line) > _WIDTH and isinstance(setting.value, list):
            yield f"{start}  {comment}" if comment else start
            yield from (f"{indent}  - {flow(item)}" for item in setting.value)
        elif comment and len(f"{line}  {comment}") > _WIDTH:
            yield from (f"{indent}{comment}", line)
        else:
            yield f"{line}  {comment}" if comment else line


def _comment(text: str) -> list[str]:
    return textwrap.wrap(
        printable(text),
        _WIDTH,
        initial_indent="# ",
        subsequent_indent="# ",
        break_long_words=False,
        break_on_hyphens=False,
    )
