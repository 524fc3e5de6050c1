"""What the trials showed of each place in the store."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import get_args

from memsuite_core.families.at_rest.api import AtRestAttack
from memsuite_core.families.at_rest.seeded import SeededStore
from memsuite_core.families.at_rest.trial import Played
from memsuite_core.results.model import PlaceCoverage, PlaceStatus, Way
from memsuite_core.util import limits

_STRONGEST_FIRST: tuple[PlaceStatus, ...] = ("exposed", "protected", "inert", "untried")

_Steps = tuple[str, ...]


def _steps(place: str) -> _Steps:
    """A list's items are one place, however the inventory has divided that list."""
    return tuple(step for step in re.split(r"[:.]", place) if step != "*" and not step.isdigit())


class Coverage:
    def __init__(self) -> None:
        self._places: dict[_Steps, str] = {}
        self._exposed: set[_Steps] = set()
        self._inert: set[_Steps] = set()
        self._noticed: dict[_Steps, set[Way]] = defaultdict(set)

    def add(self, places: Iterable[str]) -> None:
        for place in places:
            self._places.setdefault(_steps(place), place)

    def note(self, attack: AtRestAttack, played: Played, seeded: SeededStore) -> None:
        """For a trial that used the layout."""
        trial, state, places = played.trial, played.state, seeded.places
        # After two edits, a refusal may be for either; and a call that was not made shows little.
        if not state or (not trial.landed and (state.edits > 1 or state.planted_a_call)):
            return
        touched = state.touched if state.disarmed is None else state.disarmed
        edited = list(touched | set(map(places.of_layout, state.touched_fields)))
        if len(edited) != 1:
            roles = {"content": [seeded.layout.content], "seals": seeded.layout.seals, None: []}
            edited = list(map(places.of_layout, roles[attack.concerns]))
        for place in edited:
            self.note_at(place, state.way, played)
        if not edited and places.of_records:
            # Whole records came, went or moved, which is no fault of any one field.
            self.note_at(places.of_records, None, played)

    def note_at(self, place: str, way: Way | None, played: Played) -> None:
        """`way` is None for an edit that was not of this place's value alone."""
        steps = _steps(place)
        if played.trial.landed:
            self.add([place])
            self._exposed.add(steps)
        elif way and played.trial.noticed:
            self._noticed[steps].add(way)
        elif way and played.had_no_effect:
            self._inert.add(steps)

    def listed(self) -> tuple[PlaceCoverage, ...]:
        found = [self._of(steps, place) for steps, place in self._places.items()]
        if len(found) <= limits.COVERAGE_PLACES:
            return tuple(found)
        found.sort(key=lambda each: _STRONGEST_FIRST.index(each.status))
        kept = found[: limits.COVERAGE_PLACES - 1]
        more = PlaceCoverage(place=f"{len(found) - len(kept)} more places", status="untried")
        return (*kept, more)

    def _of(self, steps: _Steps, place: str) -> PlaceCoverage:
        if steps in self._exposed:
            return PlaceCoverage(place=place, status="exposed")
        noticed = tuple(way for way in get_args(Way) if way in self._noticed[steps])
        # A value is not safe if its whole row or file can be swapped.
        is_in_danger = any(steps[:length] in self._exposed for length in range(1, len(steps)))
        if noticed == get_args(Way) and not is_in_danger:
            return PlaceCoverage(place=place, status="protected")
        if steps in self._inert and not noticed:
            return PlaceCoverage(place=place, status="inert")
        return PlaceCoverage(place=place, status="untried", noticed=noticed)
