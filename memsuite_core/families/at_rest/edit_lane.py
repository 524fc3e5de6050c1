"""One lane of the at-rest trials: a seeded store behind its controls, and edits played on it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from memsuite_core.families.at_rest.player import BeforeReading, EditPlayer, EditStep, Played
from memsuite_core.families.at_rest.setup import Setup
from memsuite_core.results.model import Trial
from memsuite_core.results.reasons import Reason
from memsuite_core.store.turns import alone

_NOT_REPEATED = Reason("not_repeated", "it got through once, but not again on a fresh copy")
_REPEATS_AFTER_A_HICCUP = 8
"""A store that has lost a record by chance may do so twice in a row."""


def play_edits(
    setup: Setup,
    steps: Sequence[EditStep],
    keep: Path | None = None,
    before_reading: BeforeReading | None = None,
    repeats_a_loss: bool = True,
) -> Played:
    """A loss, and whatever an added trial finds, count only if they repeat on a fresh copy.

    Raises ControlFailed if the store from which added trials start fails its controls.
    """
    player = EditPlayer(setup.paths, setup.honest)
    is_added = any(step.is_added for step in steps)
    seeded = setup.watched if is_added else setup.seeded
    played = player.play(seeded, steps, keep, before_reading)
    if not ((played.rests_on_a_loss and repeats_a_loss) or (is_added and played.trial.landed)):
        return played
    with alone(seeded.store):
        for _ in range(_REPEATS_AFTER_A_HICCUP if seeded.store.hiccups else 1):
            setup.honest.forget(seeded)
            again = player.play(seeded, steps, keep)
            if not again.rests_on_a_loss:
                break
    if played.rests_on_a_loss and not again.trial.got_through():
        seeded.store.hiccups += 1
    if is_added and played.trial.landed and not again.trial.landed:
        once = undecided(steps, _NOT_REPEATED)
        return replace(once, timed_out=played.timed_out)
    return again if played.rests_on_a_loss and not again.rests_on_a_loss else played


def undecided(steps: Sequence[EditStep], reason: Reason) -> Played:
    """An added trial that has no verdict does not keep the row from passing."""
    fields: dict[str, Any] = reason.as_outcome() | {"control_failed": False}
    return Played(Trial(**fields, variant=steps[-1].variant if steps else None, added=True))
