import argparse

from memsuite_core.families.catalogue import select_attacks
from memsuite_core.reports import explanation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("attack", metavar="ATTACK", help="a name, an id such as T4, or a set")


def run(arguments: argparse.Namespace) -> int:
    attacks = select_attacks([arguments.attack])
    print("\n".join(explanation.render(attack.info()) for attack in attacks), end="")
    return 0
