import argparse
from functools import partial
from pathlib import Path

from memsuite_core.cli import console, progress
from memsuite_core.cli.arguments import TARGET_HELP, add_no_install, output_file, positive
from memsuite_core.commands.targets import bundled_names, load_target
from memsuite_core.reports.formats.json import SCORECARD, read_results, write_results
from memsuite_core.reports.wording import headline, release
from memsuite_core.results.exit_code import ExitCode, has_failed_control
from memsuite_core.results.model import Results
from memsuite_core.scorecard.scorecard import measure_releases, updated_scorecard
from memsuite_core.storage.kinds import SERVER_KINDS, fetch_server
from memsuite_core.target.target import Target
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.outputs import Outputs
from memsuite_core.util.files.writing import is_stream, locked_for_update
from memsuite_core.util.options import Options
from memsuite_core.util.words import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "targets", metavar="TARGET", nargs="*", help=f"{TARGET_HELP} (default: all bundled)"
    )
    parser.add_argument(
        "--output",
        metavar="F",
        type=output_file,
        help=f"the results file to update (default: {SCORECARD})",
    )
    parser.add_argument("--jobs", metavar="N", type=positive, default=1, help="releases at once")
    parser.add_argument("--newest", action="store_true", help="also measure the newest release")
    add_no_install(parser)
    parser.add_argument(
        "--system-packages",
        action="store_true",
        help="only print the Debian packages that the targets need",
    )


def run(arguments: argparse.Namespace) -> int:
    targets = _targets(arguments.targets or bundled_names())
    if arguments.system_packages:
        print(*sorted({name for target in targets for name in _system_packages(target)}))
        return ExitCode.PASSED
    output = arguments.output or output_file(str(SCORECARD))
    _last_results(output)  # a file that cannot be updated is refused before the work

    if not arguments.no_install:
        _fetch_servers_that_debian_lacks(targets)
    options = Options(
        install=not arguments.no_install, progress=console.progress, meter=progress.meter
    )
    fresh = measure_releases(targets, options, newest=arguments.newest, at_once=arguments.jobs)
    roster = None if arguments.targets else bundled_names()
    outputs = Outputs()
    with outputs.one(), locked_for_update(output):
        last = _last_results(output)
        updated = updated_scorecard(
            last, fresh, sought_newest=arguments.newest, roster=roster, targets=targets
        )
        write_results(output, updated)

    for row in fresh.rows:
        console.show(printable(f"{release(row)}: {headline(row)}") + "\n", beside=[output])
    for each in fresh.unmeasured:
        console.say(f"{each.target} {each.version or 'at its pin'} was not measured: {each.reason}")
    void = [row for row in fresh.rows if has_failed_control(row)]
    for row in void:
        console.say(f"{release(row)}: a control failed. `memsuite check` shows which.")
    outputs.raise_failures()
    if not fresh.rows:
        return ExitCode.USAGE
    return ExitCode.INCONCLUSIVE if fresh.unmeasured or void else ExitCode.PASSED


def _targets(references: list[str]) -> list[Target]:
    by_name: dict[str, Target] = {}
    for target in map(load_target, references):
        first = by_name.setdefault(target.spec.name, target)
        if first.document.path.resolve() != target.document.path.resolve():
            raise UsageError(
                f"{first.reference} and {target.reference} are both named {target.spec.name}. "
                "Change the `name` of one."
            )
    return list(by_name.values())


def _system_packages(target: Target) -> list[str]:
    server = target.server_kind
    package = SERVER_KINDS[server].debian_package if server else None
    return [*target.spec.system_packages, *([package] if package else [])]


def _fetch_servers_that_debian_lacks(targets: list[Target]) -> None:
    """Fetches these servers, since `--system-packages` cannot name them for installing."""
    for target in targets:
        if target.server_kind and not SERVER_KINDS[target.server_kind].debian_package:
            try:
                fetch_server(target, partial(console.progress, target.spec.name))
            except UsageError as error:
                console.say(str(error))  # its row is then unmeasured, and the others go on


def _last_results(path: Path) -> Results:
    has_some = not is_stream(path) and path.is_file() and path.stat().st_size
    return read_results(path) if has_some else Results(rows=())
