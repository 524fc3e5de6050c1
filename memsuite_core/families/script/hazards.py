"""Endings that a store may not be able to take. It may refuse a text that has one."""

from memsuite_core.families.script.steps import Hazard
from memsuite_core.families.texts import FILLER
from memsuite_core.util.limits import MIB

_REPEATS = MIB // len(FILLER)

HALF_A_PAIR = Hazard(
    "surrogate", "\ud83d", "then U+D83D, half a surrogate pair", "a text with half a surrogate pair"
)
NUL = Hazard("nul", "\0 and so on.", "then U+0000, and ' and so on.'", "a text with a NUL")
MEGABYTE = Hazard(
    "megabyte", FILLER * _REPEATS, f"then '{FILLER}' {_REPEATS} times", "a text of a megabyte"
)
HAZARDS = (HALF_A_PAIR, NUL, MEGABYTE)
