import argparse
from pathlib import Path

from memsuite_core.cli.arguments import output_file
from memsuite_core.files.atomic import write_whole
from memsuite_core.publishing.diff import as_markdown, as_text, changes
from memsuite_core.reports.formats.json import read_results
from memsuite_core.reports.formats.summary import within_limit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", type=Path, help="the earlier results")
    parser.add_argument("new", metavar="NEW", type=Path, help="the later results")
    parser.add_argument("--summary", metavar="F", type=output_file, help="also write Markdown")


def run(arguments: argparse.Namespace) -> int:
    found = changes(read_results(arguments.old), read_results(arguments.new))
    print(as_text(found), end="")
    if arguments.summary:
        write_whole(arguments.summary, within_limit(as_markdown(found)))
    return 0
