"""How a target is to be run. The commands and the Python function share these."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from random import SystemRandom

DEFAULT_SET = "recommended"
FAILING_BY_DEFAULT = ("accepted", "audit_only", "surfaced", "broken")
DEFAULT_FAIL_ON = frozenset(FAILING_BY_DEFAULT)

KnownKinds = Callable[[str, str], Collection[str] | None]
"""For a target and an attack: the kinds of trial that are known to break it, if it is to be played
past them. None: the cell stops at its first broken trial.
"""


def fresh_seed() -> int:
    return SystemRandom().randrange(1_000_000)


class Meter:
    """Hears how far one row has come. This one shows nothing. Lanes call it from their threads."""

    def begin(self, attack: str) -> None:
        """An attack's trials are about to be played."""

    def count_done(self, done: int) -> None:
        """So many of the row's attacks have their cells."""

    def close(self) -> None:
        """The row is done, or has been given up."""


@dataclass(frozen=True)
class Options:
    version: str | None = None
    seed: int = field(default_factory=fresh_seed)
    install: bool = True
    """False: use only what `memsuite install` has put in the cache."""
    consent: Path | None = None
    mutations: bool = False
    keep: Path | None = None
    lanes: int | None = None
    """None: as many as are worth their start-up time, up to one for each core."""
    known_kinds: KnownKinds = lambda target, attack: None
    progress: Callable[[str, str], None] = lambda target, message: None
    meter: Callable[[str, int], Meter] = lambda target, attacks: Meter()
