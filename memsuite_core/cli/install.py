import argparse
from collections.abc import Callable
from functools import partial

from memsuite_core.cli import console
from memsuite_core.cli.arguments import TARGET_HELP, add_version
from memsuite_core.environment import conda
from memsuite_core.environment.install import prepare_environment
from memsuite_core.environment.tools import Tools
from memsuite_core.processes.workspace import Workspace
from memsuite_core.servers.registry import SERVER_KINDS
from memsuite_core.target.target import Target
from memsuite_core.target_loader import load_target


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("targets", metavar="TARGET", nargs="+", help=TARGET_HELP)
    add_version(parser)
    parser.add_argument(
        "--servers",
        action="store_true",
        help="also fetch a database server that this machine lacks, from conda-forge",
    )


def run(arguments: argparse.Namespace) -> int:
    for target in [load_target(reference) for reference in arguments.targets]:
        progress = partial(console.progress, target.spec.name)
        if arguments.servers:
            _fetch_server(target, progress)
        # The cache may be read-only when it is used, so the bytecode is compiled now.
        with prepare_environment(
            target, arguments.version or None, progress, compile_bytecode=True
        ):
            progress("installed")
    return 0


def _fetch_server(target: Target, progress: Callable[[str], None]) -> None:
    kind = target.server_kind
    if kind and (packages := SERVER_KINDS[kind].to_fetch(target.spec.extensions)):
        with Workspace() as workspace:
            conda.fetch(Tools(target, workspace, progress), "server", packages)
