"""A whole hunt: the searches take turns until the budget is spent."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from memsuite_core.commands.discovery.layouts import require_layout
from memsuite_core.commands.hunt.at_rest import AtRestSearch
from memsuite_core.commands.hunt.front_door import FrontDoorSearch
from memsuite_core.commands.hunt.model import Finding, HuntResults
from memsuite_core.commands.hunt.proof import write_proof
from memsuite_core.commands.hunt.search import Landing, Search, coverage_by_family
from memsuite_core.commands.hunt.sweep import SweepSearch
from memsuite_core.commands.opening import open_target
from memsuite_core.families.at_rest.api import AtRestAttack, SweepingAttack
from memsuite_core.families.attack import Attack
from memsuite_core.families.front_door.api import FrontDoorAttack
from memsuite_core.families.front_door.runner import FrontDoorRunner
from memsuite_core.families.row import attacks_left_out, runners_for
from memsuite_core.results.exit_code import ExitCode
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.outputs import Outputs
from memsuite_core.util.options import Options

_TRIALS_BETWEEN_REPORTS = 50
_MOST_DOUBTS = 20


def hunt(
    target: Target,
    attacks: Sequence[Attack],
    options: Options,
    budget: int,
    proofs: Path,
    outputs: Outputs,
) -> HuntResults:
    spec = target.spec
    left_out = attacks_left_out(spec, attacks)
    attacks = [
        a
        for a in attacks
        if isinstance(a, AtRestAttack | FrontDoorAttack) and a.name not in left_out
    ]
    if not attacks:
        raise UsageError(
            "--attacks: none of these can be hunted. Isolation, durability and records have only "
            "`check`, which also says why any other attack does not apply to this target."
        )
    with open_target(target, options) as store:
        options.progress(spec.name, f"hunting with seed {options.seed} and a budget of {budget}")
        store.separate_readers()  # to find nothing is a pass too
        runners, _ = runners_for(store, attacks, options)
        searches: list[Search] = []
        if "at_rest" in runners:
            edits = [attack for attack in attacks if isinstance(attack, AtRestAttack)]
            if listed := [attack for attack in edits if attack.needs_layout]:
                require_layout(store, options)
                searches.append(AtRestSearch(store, listed, options.seed))
            if general := [attack for attack in edits if isinstance(attack, SweepingAttack)]:
                searches.append(SweepSearch(store, general, options.seed))
        if isinstance(door := runners.get("front_door"), FrontDoorRunner):
            plants = [attack for attack in attacks if isinstance(attack, FrontDoorAttack)]
            searches.append(FrontDoorSearch(door, plants))
        findings: list[Finding] = []
        for landing in _landings(searches, budget, lambda text: options.progress(spec.name, text)):
            findings.append(write_proof(landing, store, options.seed, proofs, outputs))
        finished = [control for search in searches for control in search.finish()]
    # Two searches run the same controls. A failure of either counts.
    failed = {control.name: control for control in finished if not control.passed}
    controls = list(({control.name: control for control in finished} | failed).values())
    doubts = [control.reason for control in controls if control.reason]
    doubts += [doubt for search in searches for doubt in search.doubts]
    if not doubts and all(search.tried == search.skipped for search in searches):
        doubts.append("no attempt could be made")
    landed = {finding.proof.attack for finding in findings}
    return HuntResults(
        target=spec.name,
        package=spec.package,
        version=store.version or spec.version,
        consent=store.transport.consent,
        seed=options.seed,
        budget=budget,
        controls=tuple(controls),
        findings=tuple(findings),
        coverage=coverage_by_family(searches),
        doubts=tuple(doubts[:_MOST_DOUBTS]),
        attacks=tuple(attack.info() for attack in attacks if attack.name in landed),
    )


def exit_code(results: HuntResults) -> ExitCode:
    if results.unwritten:
        return ExitCode.USAGE
    if results.findings:
        return ExitCode.FAILED
    return ExitCode.INCONCLUSIVE if results.doubts else ExitCode.PASSED


def _landings(
    searches: Sequence[Search], budget: int, progress: Callable[[str], None]
) -> Iterator[Landing]:
    for tried, landing in enumerate(islice(_in_turn(searches), budget), 1):
        if landing:
            progress(f"{landing.attack.name} landed at attempt {tried}")
            yield landing
        elif tried % _TRIALS_BETWEEN_REPORTS == 0:
            progress(f"{tried} of {budget} attempts")


def _in_turn(searches: Sequence[Search]) -> Iterator[Landing | None]:
    started = [(search.attempts(), search.turns) for search in searches]
    running = [each for turn in range(Search.turns) for each, turns in started if turn < turns]
    while running:
        attempts = running.pop(0)
        for landing in islice(attempts, 1):
            running.append(attempts)
            yield landing
