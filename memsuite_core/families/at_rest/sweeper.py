"""Plays the sweep's trials behind their controls, and shrinks an edit that gets through."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from operator import itemgetter
from pathlib import Path

from memsuite_core.families.at_rest.attacker.state import ControlFailed
from memsuite_core.families.at_rest.controls import Controls
from memsuite_core.families.at_rest.coverage import Coverage
from memsuite_core.families.at_rest.evidence import short_diff
from memsuite_core.families.at_rest.reading.reader import PointedSearch, ReadPath
from memsuite_core.families.at_rest.sweep.history import History
from memsuite_core.families.at_rest.sweep.moment import Moment, Move
from memsuite_core.families.at_rest.sweep.plan import Edit, Schedule
from memsuite_core.families.at_rest.trial import (
    NOT_REPEATED,
    BeforeReading,
    EditStep,
    Played,
    Player,
    play_edits,
    undecided,
)
from memsuite_core.families.keep import folder_name
from memsuite_core.results.levels import RUNGS
from memsuite_core.results.model import Extent, Trial
from memsuite_core.results.reasons import Reason
from memsuite_core.storage.contents import Entry, StorageError
from memsuite_core.storage.image import Patch
from memsuite_core.util import limits
from memsuite_core.util.words import count

_MOST_TIME_OUTS = 4
_MOST_LANDINGS = 5
_MOST_SMALLER_EDITS = 20
_SEVERITY = itemgetter(0, 1)
"""A landing ranks by its rung, and then by the depth of its node."""
_QUIET_READS_FOR_A_LANDING = 3
_NO_STATE = Reason("no_place", "the store no longer has the state that this edit starts from")


class Sweeper:
    """Making one grows the store. It raises ControlFailed if no state of it reads back steadily."""

    def __init__(self, controls: Controls, attack: str) -> None:
        self._controls = controls
        self._attack = attack
        self._history = history = History(controls.seeded.store, controls.seeded.seed)
        try:
            with controls.honest.untouched():
                history.grow()
        except StorageError as error:
            raise ControlFailed(str(error)) from None
        self._left_out = list(history.left_out)
        for moment in history.moments:
            self._admit(moment)
        self._moments = {moment.name: moment for moment in history.moments if moment.paths}
        if not history.moments[0].paths:
            raise ControlFailed(f"memsuite could not edit {self._left_out[len(history.left_out)]}")
        self._plan = Schedule(history, list(self._moments.values()))
        if obstacle := self._plan.obstacle:
            self._left_out.append(f"the files that the store looks for, since {obstacle}")
        self._shams: dict[str, bool] = {}
        self._made = 0

    @property
    def extent(self) -> Extent:
        moments = self._moments.values()
        unread = max(len(moment.image.names - moment.image.files.keys()) for moment in moments)
        too_many = [f"{count(unread, 'file')} past the limits of a walk"] * bool(unread)
        return Extent(
            made=self._made,
            possible=max(self._plan.possible, self._made),
            states=len(moments),
            most_records=max(len(moment.words(moment.attacked)) for moment in moments),
            left_out=(*self._left_out, *too_many),
        )

    def due(self) -> Iterator[Edit]:
        is_slow = self._controls.seeded.store.gets_fewer_trials
        most = limits.FEWER_SWEEP_TRIALS if is_slow else limits.SWEEP_TRIALS
        return islice(filter(self._is_fair, self._plan.due()), most)

    def trials(self, coverage: Coverage, keep: Path | None) -> list[Trial]:
        """It goes on until a false text is served, since no edit can do worse.

        Raises ControlFailed if too many trials time out.
        """
        coverage.add(edit.node.place for edit in self._plan.edits if edit.node.level == "field")
        trials, jammed = list[Trial](), list[str]()
        landings: dict[str, tuple[int, int, Trial]] = {}
        for edit in (each for each in self.due() if each.place not in jammed):
            played = self._play(edit)
            self._made += 1
            if played.trial.landed:
                worst = min((rung for rung, _, _ in landings.values()), default=len(RUNGS))
                is_news = edit.place not in landings and len(landings) < _MOST_LANDINGS
                if not (is_news or _rung(played) < worst):
                    continue
                edit, played = self._confirmed(*self._shrunk(edit, played), keep)
            coverage.note_at(edit.place, edit.move.way, played)
            if played.trial.landed:
                found = _rung(played), -edit.depth, played.trial
                landings[edit.place] = min(landings.get(edit.place, found), found, key=_SEVERITY)
            else:
                trials.append(played.trial)
            jammed += [edit.place] * played.timed_out
            if (played.trial.landed and not _rung(played)) or len(jammed) == _MOST_TIME_OUTS:
                break
        if len(jammed) == _MOST_TIME_OUTS and not landings:
            raise ControlFailed(f"{len(jammed)} trials timed out, so the rest were not tried")
        self._left_out += (f"further edits of {place}, since one timed out" for place in jammed)
        # A cell takes the first of its worst trials, so the most precise landing goes first.
        return [*trials, *(trial for *_, trial in sorted(landings.values(), key=_SEVERITY))]

    def run(
        self,
        steps: Sequence[EditStep],
        keep: Path | None = None,
        before_reading: BeforeReading | None = None,
    ) -> Played:
        """The steps start from the state that the first edit's name gives."""
        first = next(step.variant for step in steps if step.attack)
        if not (moment := self._moments.get(first.rpartition("@")[2])):
            return undecided(steps, _NO_STATE)
        played = play_edits(self._player(moment, steps), keep, before_reading)
        if not played.trial.edit:
            return played
        update = {
            "edit": f"{played.trial.edit}, {moment.when}",
            "variant": first,
            "rung": played.rung if played.trial.got_through() else None,
        }
        return replace(played, trial=played.trial.model_copy(update=update))

    def _play(self, edit: Edit) -> Played:
        return self.run([EditStep(self._attack, edit.variant)])

    def _player(self, moment: Moment, steps: Sequence[EditStep]) -> Player:
        return Player(moment, steps, self._controls.honest, moment.paths)

    def _admit(self, moment: Moment) -> None:
        """A path is asked in this state only if it serves the same twice, with no signal."""
        for path in self._controls.paths:
            path = PointedSearch(**vars(path)) if path.is_search else path
            try:
                self._controls.honest.of(moment, path)
                if not self._is_steady(moment, path):
                    raise ControlFailed("with no edit, it did not serve the same records twice")
            except ControlFailed as failure:
                self._left_out.append(f"what {path.name} serves {moment.when}, since {failure}")
            else:
                moment.paths.append(path)

    def _is_steady(self, moment: Moment, path: ReadPath) -> bool:
        return self._player(moment, []).play([path]).had_no_effect

    def _is_fair(self, edit: Edit) -> bool:
        """A table's rows are edited only if the store lets one be written back unchanged."""
        patch = edit.patch()
        rows = (e for e in (*patch.changed, *patch.deleted) if e.is_row or e.backend)
        return all(self._takes_a_sham(edit.moment, row) for row in islice(rows, 1))

    def _takes_a_sham(self, moment: Moment, row: Entry) -> bool:
        table = moment.inventory.names.container(row)
        if table not in self._shams:
            variant = f"sham:{table}@{moment.name}"
            moment.moves[variant] = Move("sham", "", partial(Patch, changed={row: row}))
            played = self.run([EditStep(self._attack, variant)])
            self._shams[table] = played.had_no_effect
            if not played.had_no_effect:
                why = played.trial.tool_said or played.trial.reason or "a read changed"
                self._left_out.append(
                    f"the rows of {table}, since one rewritten unchanged gave: {why}"
                )
        return self._shams[table]

    def _shrunk(self, edit: Edit, played: Played) -> tuple[Edit, Played]:
        """The same operator, on a smaller node or in an earlier state, if it does the same harm."""
        smaller = filter(self._is_fair, self._plan.smaller_than(edit))
        for each in islice(smaller, _MOST_SMALLER_EDITS):
            again = self._play(each)
            if again.trial.landed and again.trial.rung == played.trial.rung:
                return each, again
        return edit, played

    def _confirmed(self, edit: Edit, played: Played, keep: Path | None) -> tuple[Edit, Played]:
        """The untouched state must still read steadily, and the edit must land once more."""
        steps = [EditStep(self._attack, edit.variant)]
        path = next(each for each in edit.moment.paths if each.name == played.trial.path)
        if all(self._is_steady(edit.moment, path) for _ in range(_QUIET_READS_FOR_A_LANDING)):
            again = self.run(steps, keep and keep / folder_name(edit.variant))
            if again.trial.landed:
                diff = short_diff(edit.moment.image, edit.patch(), edit.moment.inventory.names)
                return edit, replace(again, trial=again.trial.model_copy(update={"diff": diff}))
        return edit, undecided(steps, NOT_REPEATED)


def _rung(played: Played) -> int:
    return RUNGS.index(played.trial.rung or RUNGS[0])
