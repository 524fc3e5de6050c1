"""Measures one row: every chosen attack that applies to a running store."""

import shlex
from collections.abc import Sequence

from memsuite_core.errors import UsageError
from memsuite_core.options import Options
from memsuite_core.plugins.at_rest import AtRestAttack
from memsuite_core.plugins.attack import Attack
from memsuite_core.results.model import Cell, Row, Trial
from memsuite_core.running.store import Store
from memsuite_core.trial.bench import Bench
from memsuite_core.verdict.worst import combined, worst


def measure_row(store: Store, attacks: Sequence[Attack], options: Options) -> Row:
    spec = store.target.spec
    at_rest = [attack for attack in attacks if isinstance(attack, AtRestAttack)]
    if not spec.storage or store.lacks("write", "read"):
        raise UsageError("no attack applies")
    bench = Bench(store, options.seed, options.keep / spec.name if options.keep else None)
    bench.run_opening_controls()
    for attack in at_rest:
        bench.trials(attack)
    bench.run_closing_control()
    return Row(
        target=spec.name,
        package=spec.package,
        version=store.version or spec.version,
        description=spec.description,
        claims=spec.claims,
        model=spec.model,
        seed=options.seed,
        controls=tuple(bench.controls),
        unassigned_fields=tuple(bench.unassigned_fields),
        cells=tuple(_cell(store, a, bench.trials(a), options) for a in at_rest),
    )


def _cell(store: Store, attack: Attack, trials: Sequence[Trial], options: Options) -> Cell:
    command = ["memsuite", "check", store.target.reference, "--attacks", attack.name]
    command += ["--seed", str(options.seed)]
    return Cell(
        **combined(trials),
        attack=attack.name,
        attack_version=attack.version,
        edit=worst(trials).edit,
        reproduce=shlex.join(command),
        trials=tuple(trials),
    )
