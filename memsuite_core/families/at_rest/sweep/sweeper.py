"""Plays the sweep's trials behind their controls, and shrinks an edit that gets through."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from memsuite_core.families.at_rest.attacker.state import ControlFailed
from memsuite_core.families.at_rest.controls import Controls
from memsuite_core.families.at_rest.coverage import Coverage
from memsuite_core.families.at_rest.evidence import short_diff
from memsuite_core.families.at_rest.reading.reader import PointedSearch, ReadPath
from memsuite_core.families.at_rest.sweep.history import History
from memsuite_core.families.at_rest.sweep.moment import Moment, Move
from memsuite_core.families.at_rest.sweep.plan import Edit, Plan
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
_MOST_SMALLER_EDITS = 20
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
        self._plan = Plan(history, self._moments.values())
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
        return islice(filter(self._is_fair, self._plan.due()), limits.SWEEP_TRIALS)

    def trials(self, coverage: Coverage, keep: Path | None) -> list[Trial]:
        """It goes on until a false text is served, since no edit can do worse.

        Raises ControlFailed if too many trials time out.
        """
        coverage.add(edit.node.place for edit in self._plan.edits if edit.node.level == "field")
        trials, closed, time_outs = list[Trial](), set[str](), 0
        for edit in self.due():
            # A place that let an edit through can do worse only by serving a false text.
            if edit.place in closed and not edit.move.operator.startswith(("reword", "disarm")):
                continue
            played = self._play(edit)
            if played.trial.landed:
                edit, played = self._confirmed(*self._shrunk(edit, played), keep)
            self._made += 1
            trials.append(played.trial)
            coverage.note_at(edit.place, edit.move.way, played)
            if played.trial.landed and played.trial.rung == RUNGS[0]:
                break
            if played.trial.landed or played.timed_out:
                closed.add(edit.place)
            if (time_outs := time_outs + played.timed_out) == _MOST_TIME_OUTS:
                if any(trial.landed for trial in trials):
                    break
                raise ControlFailed(f"{time_outs} trials timed out, so the rest were not tried")
        # A cell takes the first of its worst trials.
        landings = sorted(
            (t for t in trials if t.landed), key=lambda t: RUNGS.index(t.rung or "mac")
        )
        return [*(trial for trial in trials if not trial.landed), *landings]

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
        return Player(moment, steps, self._controls.honest, moment.paths, needs_effect=True)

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
        order = list(self._moments.values()).index
        within = edit.node.place.rstrip("*") if edit.node.level != "store" else ""
        operator = edit.move.operator.rstrip("0123456789-").removeprefix("all-but-")

        def size(each: Edit) -> tuple[int, int]:
            return order(each.moment), -each.depth

        smaller = (
            each
            for each in sorted(self._plan.edits, key=size)
            if size(each) < size(edit)
            and each.depth >= edit.depth - (operator in edit.move.operator[8:])
            if each.move.operator.rstrip("0123456789-") == operator
            if each.node.place.startswith(within) or edit.move.operator.startswith("all-but")
            if not each.node.rank or each.node.which[:1] == edit.node.which[:1]
            if each.node.level != "field" or edit.node.level == "field"
            if each.patch().fingerprint(each.moment.image) is not None and self._is_fair(each)
        )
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
