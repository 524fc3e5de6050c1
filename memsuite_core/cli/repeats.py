"""What a flag that is given twice means. argparse alone would drop the first value in silence."""

import argparse
from typing import Any

from memsuite_core.cli.console import say
from memsuite_core.util.errors import UsageError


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
