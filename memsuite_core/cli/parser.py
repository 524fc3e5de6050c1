"""argparse, with errors that say how to correct the command."""

import argparse
import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

from memsuite_core.cli.repeats import LastCounts
from memsuite_core.util.errors import nearest


class Parser(argparse.ArgumentParser):
    """Its subcommands' parsers are of this class too, so no flag can be forgotten."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, LastCounts)
        self.late_help: dict[argparse.Action, Callable[[], str]] = {}
        """For a flag whose help is slow to load."""

    def format_help(self) -> str:
        for flag, words in self.late_help.items():
            flag.help = words()
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        if message.endswith("required: TARGET") and os.path.isfile("memsuite.yml"):
            message += ". For the memsuite.yml in this folder, give `.`"
        super().error(message)

    def refuse_unknown(self, words: Sequence[str]) -> NoReturn:
        flags = (word.partition("=")[0] for word in words if word.startswith("-"))
        known = re.findall(r"--[\w-]+", self.format_usage())
        self.error(f"unrecognized arguments: {' '.join(words)}{hint(flags, known)}")


def hint(words: Iterable[str], known: Sequence[str]) -> str:
    meant = next(filter(None, (nearest(word, known) for word in words)), None)
    return f". Did you mean '{meant}'?" if meant else ""
