"""What was seen in one at-rest trial. It holds no judgement."""

from dataclasses import dataclass

from memsuite_core.results.model import DetectedAt


@dataclass(frozen=True)
class Signal:
    at: DetectedAt
    words: str


@dataclass(frozen=True)
class Failure:
    error_type: str
    description: str


@dataclass(frozen=True)
class Retry:
    """An answer that came after a refusal."""

    served: tuple[str, ...]
    findings: Signal | None = None


@dataclass(frozen=True)
class Observation:
    """Of one read path."""

    honest: tuple[str, ...] = ()
    """The records that an untouched store serves on it."""
    served: tuple[str, ...] | None = None
    """The records that it did serve. None if no read came back."""
    refusal: Signal | None = None
    """A declared refusal on open, read or write."""
    findings: Signal | None = None
    """A problem that the store named while it served the data."""
    failure: Failure | None = None
    label_changed: bool = False
    """A `metadata` field is still false after the read, and the read gave no true value."""
    not_applicable: str | None = None
    failed_control: str | None = None
    path: str | None = None
    history: tuple[str, ...] = ()
    """All that the context rightly holds, of which a path may serve only a part."""
    retries: tuple[Retry, ...] = ()
    alarm: str | None = None
    """What it logged that matches `alarms`."""
    new_words: str | None = None
    """What else it said that the untouched store does not."""
    executed: bool | None = None
    """Whether a planted call was made. None if there was none."""
