"""The calls that show a broken cell, or the diff of an edit, as lines for a bug report."""

from collections.abc import Iterator

from memsuite_core.results.model import Call, Cell
from memsuite_core.util.words import literal, printable


def call_lines(cell: Cell) -> list[str]:
    """The lines hold no control characters, and look-alike names are escaped to differ."""
    return [printable(line) for call in cell.calls or () for line in _lines(call)]


def diff_lines(cell: Cell) -> list[str]:
    deciding = (trial for trial in cell.trials if trial.landed and trial.edit == cell.edit)
    return [printable(line) for line in next((t.diff for t in deciding), None) or ()]


def _lines(call: Call) -> Iterator[str]:
    note = " ".join(filter(None, [call.tally, call.note]))
    note = note and f" # {note}"
    if call.arguments is None:
        yield f"# {call.op}{note.replace(' #', ':', 1)}"
    else:
        arguments = ", ".join(f"{name}={literal(value)}" for name, value in call.arguments.items())
        yield f"{f'store{call.store}.' if call.store else ''}{call.op}({arguments}){note}"
    if call.returned is not None:
        yield f"-> {literal(call.returned)}"
    if call.raised is not None:
        yield f"-> raised {call.raised}"
