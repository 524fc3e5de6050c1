"""Turns a command that fetches its server at each start into an install and a plain command.

A store's home folder is emptied between trials, so `npx` or `uvx` would fetch it hundreds of times.
"""

import json
import re
import subprocess
from collections.abc import Sequence
from typing import Any

from memsuite_core.install.requirements import parse
from memsuite_core.target.settings import Setting
from memsuite_core.util.errors import UsageError
from memsuite_core.util.words import quote

_SECONDS_FOR_NPM = 60
_FLAGS_WITH_A_VALUE = ("--from", "--spec", "--with", "--python", "--package", "-p")


def installed_in_place_of(command: Sequence[str]) -> list[Setting]:
    """Empty if the command fetches nothing."""
    match list(command):
        case ["npx", *words]:
            return _from_npm(*_parsed(words))
        case ["uvx", *words] | ["uv", "tool", "run", *words] | ["pipx", "run", *words]:
            return _from_python_index(*_parsed(words))
        case ["uv", "run", *words] if words and not words[0].startswith("-"):
            program = ["python"] * words[0].endswith(".py") + words
            return [Setting("command", program, "memsuite installs the project, as `uv run` would")]
    return []


def _parsed(words: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """The launcher's own flags, and the words after them."""
    flags: dict[str, list[str]] = {}
    while words and words[0].startswith("-"):
        flag, has_value, value = words.pop(0).partition("=")
        if flag in _FLAGS_WITH_A_VALUE and words and not has_value:
            value = words.pop(0)
        flags.setdefault(flag, []).append(value)
    if not words:
        raise UsageError("--mcp: name the server after the launcher, as in 'npx -y PACKAGE'.")
    return flags, words


def _from_python_index(flags: dict[str, list[str]], words: list[str]) -> list[Setting]:
    named = flags.get("--from") or flags.get("--spec")
    requirement = named[0] if named else words[0].removesuffix("@latest").replace("@", "==")
    own = None if named else parse(requirement)
    grounds = "installed once, in place of the launcher; pin it with ==VERSION"
    settings = [
        Setting("install", [requirement, *flags.get("--with", ())], grounds),
        Setting("command", [own.name if own else words[0], *words[1:]]),
    ]
    versions = flags.get("--python") or flags.get("-p") or ()
    return settings + [Setting("python", version) for version in versions]


def _from_npm(flags: dict[str, list[str]], words: list[str]) -> list[Setting]:
    named = flags.get("--package") or flags.get("-p")
    found = _published((named or words)[0])
    name, offered = str(found.get("name")), found.get("bin") or ()
    # A lone path is a program with the package's own name.
    programs = [name.rpartition("/")[2]] if isinstance(offered, str) else list(offered)
    if not programs:
        raise UsageError(f"--mcp: the npm package {quote(name)} has no program to run.")
    wanted = words[0] if named else name.rpartition("/")[2]
    program = wanted if wanted in programs else programs[0]
    install = f"npm install --prefix {{cache}} --no-audit --no-fund {name}@{{version}}"
    engines = found.get("engines")
    node = engines.get("node") if isinstance(engines, dict) else None
    return [
        Setting("package", name),
        Setting("version", str(found.get("version")), "the release that npx would fetch today"),
        Setting("newest_command", f"npm view {name} version"),
        Setting("setup", [install], "installed once, in place of npx"),
        Setting("command", ["node", f"{{cache}}/node_modules/.bin/{program}", *words[1:]]),
        *([Setting("node", node, "from its package.json")] if isinstance(node, str) else []),
    ]


def _published(package: str) -> dict[str, Any]:
    command = ["npm", "view", package, "--json"]
    try:
        done = subprocess.run(command, capture_output=True, timeout=_SECONDS_FOR_NPM, check=False)
        found = json.loads(done.stdout or "{}")
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise UsageError(f"--mcp: `npm view {package}` failed: {error}. Install npm.") from None
    newest = found[-1] if isinstance(found, list) and found else found
    if not (isinstance(newest, dict) and re.fullmatch(r"[\w@/.~-]+", str(newest.get("name", "")))):
        raise UsageError(
            f"--mcp: npm knows no package {package}. For a server in this checkout, give the "
            "command that runs it, as in 'node dist/index.js'."
        )
    return newest
