"""Picks the subcommand, and turns every expected fault into a message and an exit code."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

from memsuite_core.cli.console import say
from memsuite_core.cli.parser import Parser, hint
from memsuite_core.util.errors import NO_VERDICT_EXIT, USAGE_EXIT, UsageError
from memsuite_core.util.files import streams
from memsuite_core.util.processes.interrupts import STOP_SIGNALS
from memsuite_core.util.processes.workspace import interrupt_all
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
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
_TERMINAL_ENCODING = "_MEMSUITE_TERMINAL_ENCODING"


def program(work: Callable[[], int] | None = None) -> NoReturn:
    """Runs the command as a process, skipping Python's needless start-up and shutdown work."""
    _restart_in_utf8_mode()
    streams.make_forgiving(os.environ.pop(_TERMINAL_ENCODING, None))
    for each in STOP_SIGNALS:
        if signal.getsignal(each) != signal.SIG_IGN:
            signal.signal(each, _interrupt)
    sys.unraisablehook = _unless_interrupt
    # Most of what a run allocates is modules and schemas, which the collector would scan in vain.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # or it reads every package
    try:
        status = (work or main)()
    except KeyboardInterrupt:  # a second Ctrl-C
        status = 128 + signal.SIGINT
    for each in STOP_SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    gc.freeze()
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        if os.name != "posix":
            raise UsageError("memsuite runs on Linux and macOS. On Windows, use WSL.")
        arguments = _parse(words)
        status = int(arguments.run(arguments))
        if fault := streams.stdout_fault():
            raise UsageError(fault)
    except (UsageError, OSError) as error:
        say(f"memsuite: {error}")
        return USAGE_EXIT
    except KeyboardInterrupt:
        say("memsuite: interrupted")
        # Python dies by the signal if it came while a string was run, as in making a dataclass,
        # even though it was caught. Running another string makes it forget that.
        exec("")
        return 128 + signal.SIGINT
    except Exception:
        # Python's own status for a crash is 1, which here would accuse the store.
        import traceback

        say(f"memsuite: this is a bug in memsuite; please report it.\n{traceback.format_exc()}")
        return NO_VERDICT_EXIT
    return status


def _restart_in_utf8_mode() -> None:
    """A store's file names, variables and logs are UTF-8, whatever the user's locale is."""
    is_wanted = sys.getfilesystemencoding() != "utf-8" and _TERMINAL_ENCODING not in os.environ
    if is_wanted and os.name == "posix" and sys.executable:
        os.environ[_TERMINAL_ENCODING] = getattr(sys.stdout, "encoding", "utf-8")
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _interrupt(*_: object) -> None:
    # Python drops an exception that is raised in a finaliser. The next step then raises it again.
    interrupt_all()
    raise KeyboardInterrupt


def _unless_interrupt(dropped: "sys.UnraisableHookArgs") -> None:
    if dropped.exc_type is not KeyboardInterrupt:
        sys.__unraisablehook__(dropped)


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
