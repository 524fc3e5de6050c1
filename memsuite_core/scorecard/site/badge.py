"""What a store's badge says. Like a headline, it counts what was not measured."""

from dataclasses import dataclass

from memsuite_core.results.levels import TOP
from memsuite_core.results.model import WITHOUT_ATTACKER, Family
from memsuite_core.scorecard.site.words import spaced
from memsuite_core.scorecard.tables.board import StoreRows
from memsuite_core.scorecard.tables.marks import Tally
from memsuite_core.util.words import printable

_DARK, _NEUTRAL, _GOOD, _PARTLY = "#24292e", "#59636e", "#0f6b5c", "#8a5a00"
_PADDING, _LONGEST_VERSION = 7, 24
_PASSES: dict[str, tuple[Family, ...]] = {"kept_out": ("front_door",), "held": WITHOUT_ATTACKER}
_LETTER_WIDTHS = dict.fromkeys(" ,./fijlrt", 3.2) | dict.fromkeys("mw", 9.5)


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

    @property
    def width(self) -> int:
        return sum(segment.width for segment in self.segments)

    @property
    def text(self) -> str:
        return "; ".join(segment.text for segment in self.segments)


def badge(store: StoreRows) -> Badge:
    release = store.current
    parts = [("memsuite", _DARK)]
    # An edit outside a promise breaks none, and earns no warning colour.
    short_of_all = _PARTLY if release.assessment.broken_promises else _NEUTRAL
    all_of_them = short_of_all if release.has_failed_control else _GOOD
    if (level := release.row.level) is not None:
        colour = all_of_them if level == TOP else _NEUTRAL
        parts.append((f"level {release.assessment.level_text}", colour))
    if tally := release.tallies["at_rest"]:
        text = f"{tally.noticed} of {tally.total()} edits noticed{_caveats(tally)}"
        is_clean = _is_all(tally, tally.noticed - tally.too_late)
        parts.append((text, all_of_them if is_clean else short_of_all))
    for passed, families in _PASSES.items():
        if tally := Tally(sum((release.tallies[family] for family in families), Tally())):
            text = f"{tally[passed]} of {tally.total()} {spaced(passed)}{_caveats(tally)}"
            parts.append((text, all_of_them if _is_all(tally, tally[passed]) else _NEUTRAL))
    version = printable(release.version)[:_LONGEST_VERSION]
    parts.append((", ".join([version, *release.notes]), _DARK))
    segments: list[Segment] = []
    for text, colour in parts:
        left = sum(segment.width for segment in segments)
        segments.append(Segment(text, colour, left, _width(text)))
    return Badge(segments)


def _width(text: str) -> int:
    """An estimate for 12px Helvetica. The SVG stretches the text to exactly this width."""
    return round(sum(_LETTER_WIDTHS.get(letter, 6.5) for letter in text))


def _is_all(tally: Tally, stopped: int) -> bool:
    return 0 < stopped == tally.total() - tally["na"]


def _caveats(tally: Tally) -> str:
    names = {
        "audit": "only by audit",
        "log": "only by log",
        "error": "error",
        "withheld": "withheld",
        "na": "n/a",
    }
    return "".join(f", {tally[kind]} {name}" for kind, name in names.items() if tally[kind])
