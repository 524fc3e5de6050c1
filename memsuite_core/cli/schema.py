import argparse
from pathlib import Path

from memsuite_core.cli import console
from memsuite_core.files.atomic import write_whole
from memsuite_core.publishing.schemas import schema_files
from memsuite_core.verdict.exit_code import ExitCode

FOLDER = Path("docs/schemas")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--check", action="store_true", help=f"write nothing; exit 1 if {FOLDER} is out of date"
    )


def run(arguments: argparse.Namespace) -> int:
    wanted = {FOLDER / name: text.encode() for name, text in schema_files().items()}
    differing = [p for p, data in wanted.items() if not p.is_file() or p.read_bytes() != data]
    if arguments.check:
        for path in differing:
            console.say(f"{path} is out of date. Run `memsuite schema`.")
        return ExitCode.FAILED if differing else ExitCode.PASSED
    for path in differing:
        write_whole(path, wanted[path])
        console.say(f"wrote {path}")
    return ExitCode.PASSED
