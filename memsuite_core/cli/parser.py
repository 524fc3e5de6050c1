"""argparse, with a way on from each slip, and a meaning for a flag that is given twice."""

import argparse
import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

from memsuite_core.cli.console import say
from memsuite_core.util.errors import UsageError, nearest


class LastCounts(argparse.Action):
    """Scripts override a flag by giving it again, so that keeps working, with a note."""

    _is_given = False

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        earlier = getattr(namespace, self.dest, None)
        if self._is_given and earlier != values:
            values = self.combined(self.option_strings[0], earlier, values)
        self._is_given = True
        setattr(namespace, self.dest, values)

    def combined(self, flag: str, earlier: Any, later: Any) -> Any:
        say(f"memsuite: {flag} is given again: {_shown(later)} counts, and not {_shown(earlier)}.")
        return later


class OnlyOne(LastCounts):
    """Refuses a second release, since a pass for one would be read as a pass for both."""

    def combined(self, flag: str, earlier: Any, later: Any) -> Any:
        raise UsageError(
            f"{flag} is given twice, as {_shown(earlier)} and {_shown(later)}, but takes one "
            "release. Run the command once for each."
        )


class Accumulate(LastCounts):
    def combined(self, flag: str, earlier: Any, later: Any) -> Any:
        return [*earlier, *later]


class AccumulateOrNone(LastCounts):
    """Adds the lists up. If either holds `none`, which must stand alone, the later one wins."""

    def combined(self, flag: str, earlier: Any, later: Any) -> Any:
        if "none" in (name.lower() for name in (*earlier, *later)):
            return super().combined(flag, earlier, later)
        return [*earlier, *later]


def _shown(value: object) -> str:
    return f"'{','.join(map(str, value)) if isinstance(value, list) else value}'"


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
