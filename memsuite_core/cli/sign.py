import argparse
from pathlib import Path

from memsuite_core.cli import console
from memsuite_core.cli.arguments import output_file
from memsuite_core.reports.formats.json import SCORECARD, read_results
from memsuite_core.scorecard.signature import PRIVATE_KEY_VARIABLE, Pem, beside, public_pem
from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.outputs import Outputs
from memsuite_core.util.files.text import read_bytes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", type=Path, default=SCORECARD, help="default: %(default)s"
    )
    parser.add_argument(
        "--key", metavar="F", type=Path, help=f"private key, PEM (default: ${PRIVATE_KEY_VARIABLE})"
    )
    parser.add_argument("--signature", metavar="F", type=output_file, help="default: FILE.sig")
    parser.add_argument(
        "--public-key", metavar="F", type=output_file, help="also write the public key here"
    )


def run(arguments: argparse.Namespace) -> int:
    signature = arguments.signature or beside(arguments.file)
    named = (arguments.file, arguments.key, signature, arguments.public_key)
    paths = [path.resolve() for path in named if path]
    if len(set(paths)) < len(paths):
        raise UsageError("the results, the two keys and the signature each need their own file.")
    key = Pem.find(arguments.key, PRIVATE_KEY_VARIABLE).private_key()
    read_results(arguments.file)  # the key vouches for results and for nothing else
    outputs = Outputs()
    outputs.write(signature, key.sign(read_bytes(arguments.file, limits.JSON_BYTES)))
    if arguments.public_key:
        outputs.write(arguments.public_key, public_pem(key))
    outputs.raise_failures()
    console.say(f"wrote {signature}")
    return 0
