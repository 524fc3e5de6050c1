import argparse
from pathlib import Path

from memsuite_core.cli import console
from memsuite_core.reports.formats.json import SCORECARD
from memsuite_core.results.exit_code import ExitCode
from memsuite_core.scorecard.signature import PUBLIC_KEY_VARIABLE, Pem, beside, is_signed
from memsuite_core.util import limits
from memsuite_core.util.files.text import read_bytes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", type=Path, default=SCORECARD, help="default: %(default)s"
    )
    parser.add_argument(
        "--key", metavar="F", type=Path, help=f"public key, PEM (default: ${PUBLIC_KEY_VARIABLE})"
    )
    parser.add_argument("--signature", metavar="F", type=Path, help="default: FILE.sig")


def run(arguments: argparse.Namespace) -> int:
    key = Pem.find(arguments.key, PUBLIC_KEY_VARIABLE).public_key()
    data = read_bytes(arguments.file, limits.JSON_BYTES)
    signature = read_bytes(arguments.signature or beside(arguments.file), limits.JSON_BYTES)
    if not is_signed(data, signature, key):
        console.say(f"{arguments.file}: wrong signature. The file changed, or another key signed.")
        return ExitCode.FAILED
    console.say(f"{arguments.file}: the signature is good.")
    return ExitCode.PASSED
