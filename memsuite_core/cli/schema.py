import argparse
from pathlib import Path

from memsuite_core.cli import console
from memsuite_core.results.exit_code import ExitCode
from memsuite_core.scorecard.schemas import MARK, schema_files
from memsuite_core.util.files.generated import Generated

FOLDER = Path("docs/schemas")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--check", action="store_true", help=f"write nothing; exit 1 if {FOLDER} is out of date"
    )


def run(arguments: argparse.Namespace) -> int:
    wanted = {FOLDER / name: text.encode() for name, text in schema_files().items()}
    generated = Generated(wanted, MARK, FOLDER)
    if arguments.check:
        differing = generated.differences()
        for path in differing:
            console.say(f"{path} is out of date. Run `memsuite schema`.")
        return ExitCode.FAILED if differing else ExitCode.PASSED
    written, _ = generated.write()
    for path in written:
        console.say(f"wrote {path}")
    return ExitCode.PASSED
