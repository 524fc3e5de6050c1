"""Sequences of the sweep's edits: each alone, then with genuine writes, and two in one state."""

from collections import defaultdict

from memsuite_core.commands.hunt.at_rest import WRITE, AtRestSearch, Steps
from memsuite_core.families.at_rest.attacker.state import ControlFailed, TrialState
from memsuite_core.families.at_rest.trial import EditStep, Played


class SweepSearch(AtRestSearch):
    turns = 1

    def _collect_steps(self) -> None:
        self._by_state = defaultdict[str, list[EditStep]](list)
        self._state_of: dict[EditStep, str] = {}
        self._harmless: set[Steps] = set()
        for name, attack in self._open.items():
            try:
                for edit in self._runner.sweeper(attack).due():
                    self._added_steps.append(step := EditStep(name, edit.variant))
                    self._by_state[edit.moment.name].append(step)
                    self._state_of[step] = edit.moment.name
            except ControlFailed as failure:
                self.doubts.append(f"{name}: {failure}")

    def _after(self, stem: Steps) -> list[EditStep]:
        """A second edit follows only one that did no harm, and so may have switched a check off."""
        if not stem:
            return self._added_steps
        may_disarm = len(stem) == 1 and stem in self._harmless
        alike = self._by_state[self._state_of[stem[0]]] if may_disarm else []
        return [WRITE, *(step for step in alike if step != stem[0])]

    def _note_stem(self, steps: Steps, played: Played) -> None:
        super()._note_stem(steps, played)
        if played.had_no_effect:
            self._harmless.add(steps)

    def _require_new_state(self, state: TrialState) -> None:
        """The sweep's plan has no two edits that do the same."""
