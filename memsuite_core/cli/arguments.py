"""Flags that several commands share."""

import argparse
from dataclasses import replace
from pathlib import Path

from memsuite_core.cli import console, progress
from memsuite_core.cli.parser import Accumulate, OnlyOne
from memsuite_core.util.files.writing import require_writable
from memsuite_core.util.options import Options, fresh_seed

TARGET_HELP = "a bundled name, a target file or its folder"


def comma_list(text: str) -> list[str]:
    return [part.strip() for part in text.replace("\n", ",").split(",") if part.strip()]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def output_file(text: str) -> Path:
    require_writable(Path(text))
    return Path(text)


def output_folder(text: str) -> Path:
    require_writable(Path(text, "a file"), shown=text)
    return Path(text)


def add_version(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--version", metavar="V", action=OnlyOne, help="a release other than the pin, or 'latest'"
    )


def add_attacks(parser: argparse.ArgumentParser, default: str | None, purpose: str) -> None:
    parser.add_argument(
        "--attacks",
        metavar="LIST",
        type=comma_list,
        action=Accumulate,
        default=default and [default],
        help=purpose,
    )


def add_consent(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--consent", metavar="F", type=Path, help="consent file for a url target")


def add_no_install(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-install", action="store_true", help="use only what `memsuite install` has cached"
    )


def add_running(parser: argparse.ArgumentParser) -> None:
    """The flags of a command that starts a store."""
    add_version(parser)
    add_consent(parser)
    add_no_install(parser)


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", metavar="N", type=int, help="repeat a run (default: random)")


def seeded_options(arguments: argparse.Namespace) -> Options:
    """The options from --seed and --consent, for a command that has either."""
    seed = getattr(arguments, "seed", None)
    return Options(
        seed=fresh_seed() if seed is None else seed,
        consent=getattr(arguments, "consent", None),
        progress=console.progress,
        meter=progress.meter,
    )


def running_options(arguments: argparse.Namespace) -> Options:
    version, install = arguments.version or None, not arguments.no_install
    return replace(seeded_options(arguments), version=version, install=install)
