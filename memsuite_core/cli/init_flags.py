"""The flags of `init`, and the keys of the target file that they stand for."""

import argparse
import os
import shlex
from pathlib import Path
from typing import Any

from memsuite_core.cli.arguments import add_consent, add_seed, comma_list
from memsuite_core.storage.kinds import SERVER_KINDS
from memsuite_core.target.target import FILE_NAME
from memsuite_core.util.errors import UsageError

_KEYS = ("name", "package", "python", "node", "command", "server", "extensions", "contexts")


def add_flags(parser: argparse.ArgumentParser) -> None:
    way_in = parser.add_mutually_exclusive_group()
    way_in.add_argument("--adapter", metavar="FILE.py:CLASS", help="omitted: write one to fill in")
    way_in.add_argument(
        "--command", metavar="WORDS", type=_command, help="a program that speaks the JSON protocol"
    )
    way_in.add_argument(
        "--mcp", metavar="WORDS", type=_command, help="the command that starts an MCP server"
    )
    parser.add_argument(
        "--force", action="store_true", help=f"update {FILE_NAME}, keeping what still works"
    )
    parser.add_argument("--name", help="the target's name (default: the package's or folder's)")
    parser.add_argument("--package", metavar="NAME", help="the store's distribution or npm package")
    installing = parser.add_mutually_exclusive_group()
    installing.add_argument(
        "--install",
        metavar="REQUIREMENT",
        action="append",
        help="what to install; may be repeated (default: the project that the adapter imports)",
    )
    installing.add_argument(
        "--no-install",
        dest="install",
        action="store_const",
        const=[],
        help="run the store in memsuite's own interpreter",
    )
    parser.add_argument("--python", metavar="V", help="the Python version to install into")
    parser.add_argument("--node", metavar="V", help="the Node version, such as 22 or '>=20'")
    parser.add_argument(
        "--build",
        metavar="COMMAND",
        action="append",
        help="what builds the checkout; may be repeated; '' for none (default: from package.json)",
    )
    parser.add_argument(
        "--server", metavar="KIND", help=f"a throwaway server: {' or '.join(SERVER_KINDS)}"
    )
    parser.add_argument(
        "--extension",
        dest="extensions",
        metavar="NAME",
        action="append",
        help="a PostgreSQL extension, such as vector; may be repeated",
    )
    parser.add_argument(
        "--env",
        metavar="NAME=VALUE",
        type=_variable,
        action="append",
        help="a variable for the store; may be repeated, and may hold {store}, {private} and {url}",
    )
    parser.add_argument(
        "--llm", action="store_true", help="serve a stand-in for the model that the store calls"
    )
    parser.add_argument(
        "--write-baseline", metavar="FILE", type=Path, help="also record today's gaps there"
    )
    parser.add_argument(
        "--contexts", metavar="A,B", type=comma_list, help="for a store whose contexts are fixed"
    )
    add_consent(parser)
    add_seed(parser)


def given_keys(arguments: argparse.Namespace) -> dict[str, Any]:
    """An empty list says that the key is not wanted."""
    given = {key: value for key in _KEYS if (value := getattr(arguments, key))}
    if arguments.adapter:
        given["adapter"] = _adapter(arguments.adapter)
    if arguments.mcp:
        given |= {"command": arguments.mcp, "mcp": {}}
    if arguments.llm:
        given["llm"] = "true"
    if arguments.env:
        given["env"] = dict(arguments.env)
    for key in ("install", "build"):
        if (entries := getattr(arguments, key)) is not None:
            given[key] = [entry for entry in entries if entry.strip()]
    return given


def _adapter(reference: str) -> str:
    file, _, name = reference.rpartition(":")
    if reference.endswith(("js", ".ts", ".mts")) and not file:
        raise UsageError(f"--adapter takes a Python class. Try --command 'node {reference}'.")
    if file and not os.path.isfile(file):
        raise UsageError(f"--adapter: there is no file {file}. Check the path.")
    return f"{os.path.relpath(file)}:{name}" if file else reference


def _command(text: str) -> str:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{text!r} cannot be split: {error}") from None
    if not words:
        raise argparse.ArgumentTypeError("name a program, as in 'node adapter.mjs'")
    return text


def _variable(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    return name, value
