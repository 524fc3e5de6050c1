import argparse
import os
from pathlib import Path
from typing import Any

from memsuite_core.cli import console
from memsuite_core.cli.arguments import add_seed, comma_list
from memsuite_core.discover import starter
from memsuite_core.discover.discovery import discover
from memsuite_core.discover.draft import Draft, Setting
from memsuite_core.discover.project import identity
from memsuite_core.errors import UsageError
from memsuite_core.files.atomic import require_writable, write_whole
from memsuite_core.files.yaml_file import read_yaml
from memsuite_core.files.yaml_text import scalar
from memsuite_core.options import Options, fresh_seed
from memsuite_core.target.model import TargetFile
from memsuite_core.target.target import FILE_NAME
from memsuite_core.target_loader import KINDS
from memsuite_core.verdict.exit_code import ExitCode
from memsuite_core.words import printable

_TARGET_FILE = Path(FILE_NAME)
_IDENTITY = ("name", "package", "install")
_WORKED_OUT = ("adapter", "command", "url", "refusals", "home", "storage")
_HINTS = {
    "under install": " For init, that is --install REQUIREMENT.",
    "install step failed": "\nTo run the store without installing it, add --no-install.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--adapter", metavar="FILE.py:CLASS", help="omitted: write one to fill in")
    parser.add_argument("--force", action="store_true", help=f"replace {FILE_NAME}")
    parser.add_argument("--name", help="the target's name (default: the package's or folder's)")
    parser.add_argument("--package", metavar="NAME", help="the store's distribution")
    installing = parser.add_mutually_exclusive_group()
    installing.add_argument(
        "--install",
        metavar="REQUIREMENT",
        action="append",
        help="what to install; may be repeated (default: this folder, if it is a project)",
    )
    installing.add_argument(
        "--no-install",
        dest="install",
        action="store_const",
        const=[],
        help="run the store in memsuite's own interpreter",
    )
    parser.add_argument("--python", metavar="V", help="the Python version to install into")
    parser.add_argument(
        "--env",
        metavar="NAME=VALUE",
        type=_variable,
        action="append",
        help="a variable for the store; may be repeated, and may hold {store} and {private}",
    )
    parser.add_argument(
        "--contexts", metavar="A,B", type=comma_list, help="for a store whose contexts are fixed"
    )
    add_seed(parser)


def run(arguments: argparse.Namespace) -> int:
    for file in (_TARGET_FILE, _TARGET_FILE.with_suffix(".yaml")):
        if os.path.lexists(file) and not arguments.force:
            raise UsageError(f"{file} exists already. Add --force to write a new {FILE_NAME}.")
    require_writable(_TARGET_FILE)
    draft = _first_draft(arguments)
    if arguments.adapter:
        _describe_store(draft, fresh_seed() if arguments.seed is None else arguments.seed)
    else:
        _write_starter(draft)
    print("\nTo check each push, paste this into .github/workflows/memsuite.yml:\n")
    print(starter.WORKFLOW.format(target=_path_in_repository()), end="")
    if arguments.adapter and draft.is_usable and not draft.storage:
        print(starter.FRONT_DOOR_INPUT)
    return ExitCode.PASSED if draft.is_usable else ExitCode.INCONCLUSIVE


def _variable(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    return name, value


def _first_draft(arguments: argparse.Namespace) -> Draft:
    adapter = arguments.adapter or starter.ADAPTER_REFERENCE
    file, _, name = adapter.rpartition(":")
    if arguments.adapter and file:
        if not Path(file).is_file():
            raise UsageError(f"--adapter: there is no file {file}. Check the path.")
        adapter = f"{os.path.relpath(file)}:{name}"
    earlier = _earlier_settings()
    install = earlier.get("install") if arguments.install is None else arguments.install
    package = arguments.package or (earlier.get("package") if arguments.install is None else None)
    settings = identity(Path.cwd(), arguments.name or earlier.get("name"), package, install)
    given = {
        "python": arguments.python,
        "adapter": adapter,
        "env": dict(arguments.env or ()),
        "contexts": arguments.contexts,
    }
    kept = {key: value for key, value in earlier.items() if key not in _IDENTITY + _WORKED_OUT}
    chosen = kept | {key: value for key, value in given.items() if value}
    settings += [Setting(key, value) for key, value in chosen.items()]
    draft = Draft(Path.cwd(), settings)
    draft.target()  # refuses a bad name or reference before any work
    return draft


def _earlier_settings() -> dict[str, Any]:
    """What the file that --force replaces says, if it can be read. Its baseline needs its name."""
    try:
        spec = read_yaml(_TARGET_FILE).validate(TargetFile, KINDS)
    except UsageError:
        return {}
    return spec.model_dump(mode="json", exclude_unset=True)


def _describe_store(draft: Draft, seed: int) -> None:
    try:
        discover(draft, Options(seed=seed, progress=console.progress))
    except UsageError as error:
        hint = next((hint for words, hint in _HINTS.items() if words in str(error)), "")
        raise UsageError(f"{error}{hint}\nNothing was written.") from None
    write_whole(_TARGET_FILE, draft.text())
    print(f"Wrote {FILE_NAME}:\n")
    for line in draft.text().splitlines():
        print(" " * (len(line) - len(line.lstrip())) + printable(line))
    if draft.is_usable:
        attacks = "" if draft.storage else " --attacks front-door"
        print(f"\nNext: read the guesses, then run `memsuite check .{attacks}`.")
    else:
        print(f"\n{FILE_NAME} is not ready yet: its last comment says why.")


def _write_starter(draft: Draft) -> None:
    adapter = Path(starter.ADAPTER_FILE)
    if os.path.lexists(adapter):
        print(f"Kept {adapter} as it is.")
    else:
        write_whole(adapter, starter.ADAPTER)
        print(f"Wrote {adapter}.")
    write_whole(_TARGET_FILE, draft.text() + starter.TARGET_KEYS)
    print(f"Wrote {FILE_NAME}.\n\nNext: fill in the adapter's three methods, then run")
    print(f"  memsuite init --adapter {starter.ADAPTER_REFERENCE} --force")


def _path_in_repository() -> str:
    here = Path.cwd()
    root = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    return scalar((here / FILE_NAME).relative_to(root).as_posix())
