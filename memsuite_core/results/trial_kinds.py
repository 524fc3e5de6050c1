"""The kinds of trial that break a cell, as a baseline lists them.

A trial is named METHOD:KIND. A listed KIND stands for the trials of that kind by every method.
"""

from collections.abc import Collection, Sequence

from memsuite_core.results.model import Trial


def kind(variant: str) -> str:
    return variant.rpartition(":")[2]


def is_listed(variant: str, listed: Collection[str]) -> bool:
    return variant in listed or kind(variant) in listed


def has_held(listed: str, trials: Sequence[Trial]) -> bool:
    """Trials of this kind were played, and all of them held."""
    return {t.verdict for t in trials if is_listed(t.variant or "", [listed])} == {"held"}


def broken_kinds(trials: Sequence[Trial]) -> tuple[str, ...]:
    """The kinds that broke. One that broke by only some methods is named METHOD:KIND."""
    named = [(trial.variant, trial.verdict == "broken") for trial in trials if trial.variant]
    mixed = {kind(variant) for variant, is_broken in named if not is_broken}
    broken = (variant for variant, is_broken in named if is_broken)
    return tuple(sorted({each if kind(each) in mixed else kind(each) for each in broken}))
