import argparse
from pathlib import Path

from memsuite_core.cli import console
from memsuite_core.reports.formats.json import SCORECARD, read_results
from memsuite_core.reports.wording import release
from memsuite_core.results.model import Results
from memsuite_core.scorecard.site import pages
from memsuite_core.scorecard.site.links import Addresses, SiteSetting, repository_name
from memsuite_core.scorecard.tables import page, readme
from memsuite_core.scorecard.tables.board import Board
from memsuite_core.scorecard.upgrade import upgraded
from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.generated import Generated, last_line
from memsuite_core.util.files.json_file import read_json
from memsuite_core.util.files.text import read_bytes, require_no_nul
from memsuite_core.util.words import count

README = Path("README.md")
PAGE = Path("docs/scorecard.md")
SITE = Path("docs/site")
SETTING = Path("results/site.json")
MARK = f"Written by `memsuite render` from {SCORECARD}. Do not edit it."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--check",
        action="store_true",
        help=f"write nothing; exit 1 if any differs from {SCORECARD}",
    )
    parser.add_argument(
        "--repository",
        metavar="OWNER/NAME",
        help=f"the GitHub repository that the site's addresses follow from; kept in {SETTING}",
    )


def run(arguments: argparse.Namespace) -> int:
    board = Board(_results())
    addresses = _addresses(arguments.repository)
    texts = {PAGE: page.render(board)}
    for name, text in pages.render(board, addresses).items():
        texts[SITE / name] = f"{text.rstrip()}\n{last_line(SITE / name, MARK)}\n"
    if arguments.repository:
        setting = SiteSetting(repository=addresses.repository)
        texts[SETTING] = setting.model_dump_json(indent=1) + "\n"
    files = {README: _readme(board)} | {path: text.encode() for path, text in texts.items()}
    generated = Generated(files, MARK, SITE, edited=(README, SETTING))
    if not arguments.check:
        written, removed = generated.write()
        for path in removed:
            console.say(f"{path}: removed, since {SCORECARD} does not give it")
        print(f"Wrote {len(written)} of {count(len(files), 'file')} from {SCORECARD}.")
        return 0
    if differences := generated.differences():
        for path, difference in differences.items():
            console.say(f"{path}: {difference}")
        console.say(f"These do not match {SCORECARD}. Run `memsuite render`; do not edit them.")
        return 1
    print(f"{README}, {PAGE} and {SITE} match {SCORECARD}.")
    return 0


def _addresses(given: str | None) -> Addresses:
    """The site's addresses. No variable sets them, so every checkout renders the same bytes."""
    if given is not None:
        try:
            return Addresses(repository_name(given))
        except ValueError as error:
            raise UsageError(f"--repository: {error}") from None
    if SETTING.exists():
        return Addresses(read_json(SETTING).validate(SiteSetting).repository)
    return Addresses()


def _results() -> Results:
    if not SCORECARD.exists():
        raise UsageError(
            f"{SCORECARD}: there is no such file. Run this in the project's top folder, "
            "after `memsuite scorecard`."
        )
    results = read_results(SCORECARD)
    for row in results.rows:
        names = [cell.attack for cell in row.cells]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise UsageError(f"{SCORECARD}: {release(row)} has two cells for '{twice}'. Keep one.")
    return upgraded(results)


def _readme(board: Board) -> bytes:
    """Every byte outside the markers stays, even one that is not UTF-8."""
    old = read_bytes(README, limits.JSON_BYTES) if README.exists() else b""
    text = old.decode(errors="surrogateescape")
    require_no_nul(README, text)
    try:
        new = readme.render(board, text)
    except readme.MarkerError as error:
        raise UsageError(f"{README}:{error.line}: {error}") from None
    return new.encode(errors="surrogateescape")
