"""What a store's badge says: its worst fault, and how many more it has."""

from dataclasses import dataclass

from memsuite_core.reports.faults import finding, is_grave
from memsuite_core.reports.plain.marks import Tally
from memsuite_core.reports.wording import headline
from memsuite_core.scorecard.tables.board import Board, Release, StoreRows
from memsuite_core.util.words import count, printable, shortened

_DARK, _NEUTRAL, _GOOD, _PARTLY, _BAD = "#24292e", "#59636e", "#0f6b5c", "#8a5a00", "#a5301a"
_PADDING, _LONGEST_VERSION, _LONGEST_MESSAGE = 6, 24, 48
_LETTER_WIDTHS = dict.fromkeys(" ,.'/fijlrt", 3.0) | dict.fromkeys("mw", 8.6)


@dataclass(frozen=True)
class Segment:
    text: str
    colour: str
    left: int
    text_width: int

    @property
    def width(self) -> int:
        return self.text_width + 2 * _PADDING


@dataclass(frozen=True)
class Badge:
    segments: list[Segment]
    title: str
    """The whole story, which also counts what was not measured."""

    @property
    def width(self) -> int:
        return sum(segment.width for segment in self.segments)


def badge(board: Board, store: StoreRows) -> Badge:
    release = store.current
    message, colour = _message(board, release)
    parts = [("memsuite", _DARK), (shortened(printable(message), _LONGEST_MESSAGE), colour)]
    segments: list[Segment] = []
    for text, colour in parts:
        left = sum(segment.width for segment in segments)
        segments.append(Segment(text, colour, left, _width(text)))
    version = ", ".join([printable(release.version)[:_LONGEST_VERSION], *release.notes])
    return Badge(segments, f"memsuite: {message}. Release {version}. {headline(release.row)}")


def _message(board: Board, release: Release) -> tuple[str, str]:
    assessment, stale = release.assessment, ", stale" * bool(release.row.stale)
    if faults := assessment.worst_first:
        first, others = faults[0], len(faults) - 1
        text = finding(first, board.attacks[first.attack].info)
        # An edit outside a promise breaks none, and a planted memory is hard to stop.
        colour = _BAD if is_grave(first) or assessment.broken_promises else _PARTLY
        return f"{text[0].lower()}{text[1:]}{f' +{others}' * bool(others)}{stale}", colour
    tally = Tally.of(release.row.cells)
    if not assessment.is_clean:
        doubts = (f", {tally[kind]} {kind}" for kind in ("withheld", "error") if tally[kind])
        return f"not settled{''.join(doubts)}{stale}", _NEUTRAL
    level = f"level {release.row.level}{' or more' * release.row.level_is_floor}, "
    clean = f"no fault in {count(tally.total() - tally['na'], 'test')}"
    return f"{level * assessment.has_level}{clean}{stale}", _NEUTRAL if stale else _GOOD


def _width(text: str) -> int:
    """An estimate for 11px Helvetica. The SVG stretches the text to exactly this width."""
    return round(sum(_LETTER_WIDTHS.get(letter, 5.8) for letter in text))
