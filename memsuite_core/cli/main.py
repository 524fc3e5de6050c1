"""Picks the subcommand, and turns every expected fault into a message and an exit code."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from memsuite_core.cli.console import say
from memsuite_core.cli.parser import Parser, hint
from memsuite_core.errors import UsageError
from memsuite_core.version import __version__

# Each has a module of its name with add_arguments(parser) and run(arguments).
COMMANDS = {
    "check": "measure stores, and fail when an attack gets through",
    "list": "show the bundled targets and the attacks",
    "init": "write a target file for your adapter",
    "explain": "show an attack's threat and its fix",
    "install": "install targets now, so that measuring needs no network",
    "hunt": "search past the fixed table for a way in",
    "replay": "run a proof file again",
    "bisect": "find the release at which a cell changed",
    "scorecard": "measure the bundled targets into the canonical results",
    "merge": "join partial results",
    "diff": "say which cells differ between two results files, or two targets",
    "render": "write the README's table, the scorecard page and the site",
    "schema": "write the JSON Schemas of the file formats",
    "sign": "add a detached signature to a results file",
    "verify": "check a results file's signature",
    "docs": "print a page of the manual",
}
_USAGE_EXIT, _NO_VERDICT_EXIT = 2, 3
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def program() -> NoReturn:
    """The command as a whole process, without the start-up and shutdown work that it can spare."""
    # Most of what a run allocates is modules and schemas, which the collector would scan in vain.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # or it reads every package
    status = main()
    gc.freeze()
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        if os.name != "posix":
            raise UsageError("memsuite runs on Linux and macOS. On Windows, use WSL.")
        arguments = _parse(words)
        status = int(arguments.run(arguments))
        sys.stdout.flush()
    except UsageError as error:
        _complain(str(error))
        return _USAGE_EXIT
    except KeyboardInterrupt:
        _complain("interrupted")
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        _complain(str(error))
        return _USAGE_EXIT
    except Exception:
        # Python's own status for a crash is 1, which here would accuse the store.
        import traceback

        _complain(f"this is a bug in memsuite; please report it.\n{traceback.format_exc()}")
        return _NO_VERDICT_EXIT
    return status


def _parse(words: Sequence[str]) -> argparse.Namespace:
    """Only the chosen command's module is imported."""
    parser = Parser(
        prog="memsuite", description="The conformance suite for AI agents' memory stores."
    )
    parser.add_argument("--version", action="version", version=f"memsuite {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    chosen = parser
    for name, purpose in COMMANDS.items():
        description = f"{purpose[0].upper()}{purpose[1:]}."
        command = commands.add_parser(name, help=purpose, description=description)
        if name in words[:1]:
            module = import_module(f"memsuite_core.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
            chosen = command
    is_unknown = chosen is parser and words and not words[0].startswith("-")
    if is_unknown and (meant := hint(words[:1], list(COMMANDS))):
        parser.error(f"there is no command '{words[0]}'{meant}")
    arguments, unknown = parser.parse_known_args(words)
    if unknown:
        chosen.refuse_unknown(unknown)
    return arguments


def _complain(message: str) -> None:
    say(f"memsuite: {message}")
