"""Measures the releases that the scorecard shows, in a form that repeats byte for byte."""

import shlex
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from memsuite_core.commands.measure import Job, measure
from memsuite_core.commands.targets import bundled_names, load_target
from memsuite_core.commands.withholding import withheld, withheld_in
from memsuite_core.families import traits
from memsuite_core.families.at_rest.api import SweepingAttack
from memsuite_core.families.catalogue import EVERYTHING, all_attacks
from memsuite_core.families.ladder import with_levels
from memsuite_core.families.row import with_known_cause
from memsuite_core.install.install import prepare_environment
from memsuite_core.install.requirements import LATEST, installs_package, pinned_version
from memsuite_core.reports.releases import is_older
from memsuite_core.results.model import Results, Row, Trial, Unmeasured
from memsuite_core.scorecard.masks import masked
from memsuite_core.scorecard.merge import described_attacks, merge
from memsuite_core.target.model import TargetFile
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError
from memsuite_core.util.options import Options

SEED = 1


def measure_releases(
    targets: Sequence[Target], options: Options, *, newest: bool, at_once: int
) -> Results:
    """Each target's pin and history; with `newest`, also its newest release, if that is another."""
    jobs: list[Job] = []
    unmeasured: list[Unmeasured] = []
    options = replace(options, seed=SEED)
    for target in targets:
        pin = pinned_version(target)
        history = [version for version in dict.fromkeys(target.spec.history) if version != pin]
        jobs += [(target, replace(options, version=version)) for version in (None, *history)]
        try:
            if newest and (newest_options := _newest_release(target, options)):
                jobs.append((target, newest_options))
        except UsageError as error:
            unmeasured.append(
                Unmeasured(target=target.spec.name, version=LATEST, reason=str(error))
            )

    rows = []
    for (target, asked), outcome in zip(jobs, _outcomes(jobs, at_once), strict=True):
        is_newest = asked.version is not None and asked.version not in target.spec.history
        if isinstance(outcome, Row):
            release = "newest" if is_newest else "history" if asked.version else "pinned"
            rows.append(
                as_published(masked(outcome).model_copy(update={"release": release}), target)
            )
        else:
            version = LATEST if is_newest else asked.version
            unmeasured.append(outcome.model_copy(update={"version": version}))
    return Results(rows=tuple(rows), unmeasured=tuple(map(masked, unmeasured)))


def as_published(row: Row, target: Target) -> Row:
    """The row for the scorecard. All but its measurements come from the target file."""
    spec = target.spec
    version = ["--version", row.version] if row.version and row.release != "pinned" else []
    sweeping = {attack.name for attack in all_attacks() if isinstance(attack, SweepingAttack)}
    cells = []
    for cell in (with_known_cause(each, spec) for each in row.cells if not each.lacks_family):
        command = ["memsuite", "check", target.reference, "--attacks", cell.attack, *version]
        reproduce = shlex.join(command if cell.channels else [*command, "--seed", str(SEED)])
        trials = _folded(cell.trials, cell.attack in sweeping)
        cells.append(cell.model_copy(update={"reproduce": reproduce, "gaps": (), "trials": trials}))
    described = {
        "package": spec.package,
        "description": spec.description,
        "language": traits.language(spec),
        # Only a run can tell what `storage: auto` finds.
        "stored_in": traits.stored_in(spec) or traits.of_found_layout(row),
        "claims": spec.claims,
        "guarded_as": spec.guarded_as,
        "wraps": spec.wraps,
        "reference": spec.reference,
    }
    not_for_publishing = {"stale": None, "target_file": None, "provenance": None}
    update = {**described, **not_for_publishing, "seed": SEED, "cells": tuple(cells)}
    return withheld(with_levels(row.model_copy(update=update)), spec)


def _folded(trials: Sequence[Trial], is_swept: bool) -> tuple[Trial, ...]:
    """Folds the held trials into one. A row has hundreds, which differ only in their names.

    Of a sweep's hundreds, it keeps the first with each outcome. The row's `swept` counts them.
    """
    if is_swept:
        firsts = {(t.verdict, t.detected_at, t.rung, t.reason_code): t for t in reversed(trials)}
        return tuple(trial for trial in trials if trial.landed or trial in firsts.values())
    held = [trial for trial in trials if trial.verdict == "held"]
    names = ", ".join(trial.variant for trial in held if trial.variant)
    as_one = [trial.model_copy(update={"variant": names}) for trial in held[:1]]
    return (*as_one, *(trial for trial in trials if trial.verdict != "held"))


def updated_scorecard(
    last: Results,
    fresh: Results,
    *,
    sought_newest: bool,
    roster: Collection[str] | None,
    targets: Sequence[Target] = (),
) -> Results:
    """Given a `roster`, the targets that are no longer on it lose their rows.

    The rows that remain from `last` are held to today's files of `targets` and the bundled ones.
    """
    specs = bundled_specs(last) | {target.spec.name: target.spec for target in targets}
    merged = merge(withheld_in(last, specs), fresh, sought_newest=sought_newest)
    rows = tuple(
        row.model_copy(update={"provenance": None})
        for row in merged.rows
        if roster is None or row.target in roster
    )
    return Results(
        rows=rows,
        unmeasured=tuple(u for u in merged.unmeasured if roster is None or u.target in roster),
        attacks=described_attacks(rows, [attack.info() for attack in all_attacks()], last.attacks),
    )


def bundled_specs(results: Results) -> dict[str, TargetFile]:
    """The files of the bundled targets that have a scorecard's row here."""
    names = {row.target for row in results.rows if row.release}.intersection(bundled_names())
    return {name: load_target(name).spec for name in names}


def _outcomes(jobs: Sequence[Job], at_once: int) -> list[Row | Unmeasured]:
    """What became of each job, in their order."""
    results = measure(jobs, [EVERYTHING], at_once)
    failures = {(each.target, each.version): each for each in results.unmeasured}
    rows = iter(results.rows)
    return [failures.get((target.spec.name, o.version)) or next(rows) for target, o in jobs]


def _newest_release(target: Target, options: Options) -> Options | None:
    """The options that run the newest release; None where that is the pin."""
    spec, pin = target.spec, pinned_version(target)
    if not (spec.newest_command or installs_package(target)):
        return None
    if spec.newest and not is_older(pin, spec.newest):
        return None
    progress = partial(options.progress, spec.name)
    with prepare_environment(target, LATEST, progress, install=options.install) as environment:
        found = environment.version
    if not is_older(pin, found):
        return None
    if spec.newest and is_older(spec.newest, found):
        return replace(options, version=spec.newest)
    return replace(options, version=LATEST, install=False)
