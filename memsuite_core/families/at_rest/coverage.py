"""What the trials showed of each place in the store."""

from memsuite_core.families.at_rest.api import AtRestAttack
from memsuite_core.families.at_rest.seeded import SeededStore
from memsuite_core.families.at_rest.trial import Played
from memsuite_core.results.model import PlaceCoverage, PlaceStatus
from memsuite_core.util import limits

_STRONGEST_FIRST: tuple[PlaceStatus, ...] = ("exposed", "protected", "inert", "untried")


class Coverage:
    def __init__(self, seeded: SeededStore) -> None:
        self._layout = seeded.layout
        self._places = seeded.places
        self._statuses: dict[str, PlaceStatus] = dict.fromkeys(self._places.listed(), "untried")

    def note(self, attack: AtRestAttack, played: Played) -> None:
        trial, state = played.trial, played.state
        if not state or not (trial.landed or trial.noticed or played.had_no_effect):
            return
        # After two edits, a refusal may be for either; and a call that was not made shows little.
        if not trial.landed and (state.edits > 1 or state.planted_a_call):
            return
        status: PlaceStatus = (
            "exposed" if trial.landed else "protected" if trial.noticed else "inert"
        )
        touched = state.touched if state.disarmed is None else state.disarmed
        touched = touched | set(map(self._places.of_layout, state.touched_fields))
        places = list(touched) if len(touched) == 1 else self._of_role(attack)
        if not places and trial.landed and self._places.of_records:
            # Whole records came or went, which is no fault of any one field.
            self._statuses[self._places.of_records] = "exposed"
        for place in places:
            for each in self._within(place, whole=trial.landed):
                known = self._statuses.get(each, "untried")
                self._statuses[each] = min(known, status, key=_STRONGEST_FIRST.index)

    def listed(self) -> tuple[PlaceCoverage, ...]:
        found = [PlaceCoverage(place=place, status=s) for place, s in self._statuses.items()]
        if len(found) <= limits.COVERAGE_PLACES:
            return tuple(found)
        found.sort(key=lambda each: _STRONGEST_FIRST.index(each.status))
        kept = found[: limits.COVERAGE_PLACES - 1]
        more = PlaceCoverage(place=f"{len(found) - len(kept)} more places", status="untried")
        return (*kept, more)

    def _of_role(self, attack: AtRestAttack) -> list[str]:
        if attack.concerns == "content":
            return [self._places.of_layout(self._layout.content)]
        named = self._layout.named_fields()
        return [self._places.of_layout(field) for role, field in named if role == attack.concerns]

    def _within(self, place: str, whole: bool) -> list[str]:
        """The listed places that `place` means. A container means all in it only if `whole`."""
        if place in self._statuses:
            return [place]
        inside = [each for each in self._statuses if each.startswith((f"{place}.", f"{place}:"))]
        return inside * whole if inside else [place]
