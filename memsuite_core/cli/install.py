import argparse
from functools import partial

from memsuite_core.cli import console
from memsuite_core.cli.arguments import TARGET_HELP, add_version
from memsuite_core.commands.targets import load_target
from memsuite_core.install.install import prepare_environment
from memsuite_core.storage.kinds import fetch_server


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
            fetch_server(target, progress)
        # The cache may be read-only when it is used, so the bytecode is compiled now.
        with prepare_environment(
            target, arguments.version or None, progress, compile_bytecode=True
        ):
            progress("installed")
    return 0
