import argparse
import os
import re
from pathlib import Path

from memsuite_core.util import bundled
from memsuite_core.util.errors import UsageError, suggest

# The published results. They change each night, so a wheel does not carry them.
_LEFT_OUT = {"site", "scorecard.md"}
_ENTRY = re.compile(r"^## (.*)|^- \[.*?]\((.*?)\.md\): (.*)", re.MULTILINE)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "page",
        metavar="PAGE",
        nargs="?",
        help="a page, or what a page links to, such as examples/ladder (default: list the pages)",
    )
    parser.add_argument("--path", action="store_true", help="print where it is, not what it holds")


def run(arguments: argparse.Namespace) -> int:
    if not bundled.DOCS.is_dir():
        raise UsageError("this copy of memsuite has no docs folder. Install it again with pip.")
    names = _names()
    path = _find(arguments.page, names) if arguments.page else bundled.DOCS
    if arguments.path:
        print(path)
    elif not arguments.page:
        print(_contents(names))
    elif path.is_dir():
        print("\n".join(name for name, each in names.items() if each.parent == path))
    else:
        print(path.read_text(encoding="utf-8", errors="replace"), end="")
    return 0


def _names() -> dict[str, Path]:
    """Each file and folder, as a page would link to it."""
    folders = (bundled.DOCS, bundled.ADAPTERS, bundled.ATTACKS, bundled.EMBEDDER, bundled.GUARD)
    paths = (path for folder in folders for path in [folder, *sorted(folder.rglob("*"))])
    names = {os.path.relpath(path, bundled.DOCS): path for path in paths}
    return {
        name: path
        for name, path in names.items()
        if name.split("/")[0] not in _LEFT_OUT and "__pycache__" not in name
    }


def _pages(names: dict[str, Path]) -> dict[str, Path]:
    return {p.stem: p for p in names.values() if p.parent == bundled.DOCS and p.suffix == ".md"}


def _find(wanted: str, names: dict[str, Path]) -> Path:
    name = wanted.partition("#")[0].removeprefix(f"{bundled.DOCS.name}/").rstrip("/")
    if path := _pages(names).get(name.lower()) or names.get(name):
        return path
    folder = os.path.dirname(name)
    beside = [each for each in names if folder and os.path.dirname(each) == folder]
    hint = suggest(name, beside or _pages(names))
    raise UsageError(f"there is no page '{wanted}'. {hint}")


def _contents(names: dict[str, Path]) -> str:
    """The headings and entries of the manual's first page."""
    width = max(map(len, _pages(names)), default=0)
    index = (bundled.DOCS / "index.md").read_text(encoding="utf-8")
    lines = ["`memsuite docs PAGE` prints a page, or a file that it links to."]
    for heading, name, subject in _ENTRY.findall(index):
        lines.append(f"\n{heading}" if heading else f"  {name:{width}}  {subject}")
    return "\n".join(lines)
