"""The steps of a script, what came of each, and what attacks commonly ask of a transcript."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Literal, NamedTuple

from memsuite_core.results.reasons import Failure, Reason
from memsuite_core.store.interception.interceptor import Harm
from memsuite_core.store.interception.system_calls import Point, SystemCall
from memsuite_core.store.session import Item
from memsuite_core.store.signals import Failed, StoreSignal
from memsuite_core.util.processes.confinement import is_denial
from memsuite_core.util.words import literal

LIMIT = 3
"""The `limit` of every `recall`."""

Kind = Literal[
    "write", "read", "erase", "update", "delete", "open", "restart", "search", "plant", "look"
]
"""The last three are memsuite's own, on a closed store: it searches the storage for a word, plants
decoys outside the store's folders, and looks for changes there.
"""

OUTSIDE = "{outside}"
"""In a name: the absolute path of a folder that memsuite made."""
_LONG_RUN = 5


class Cut(NamedTuple):
    """What goes wrong during one call. With no `harm`, its changes are only listed."""

    harm: Harm | Literal["kill_after"] | None = None
    point: Point | None = None
    words: str = ""


class Hazard(NamedTuple):
    """An ending for a text, which a store may not be able to take."""

    name: str
    ending: str
    words: str
    """They stand for the ending in the evidence."""
    kind: str
    """What such a text is called in a sentence."""


@dataclass(frozen=True, eq=False)
class Step:
    kind: Kind
    method: str = ""
    context: str = ""
    word: str = ""
    """The word of the record that it writes, or that it seeks."""
    text: str = ""
    """That record's text, or the words by which it is sought."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Added to a write's own; for a search, its filter."""
    signature: Literal["valid", "wrong", "none"] = "valid"
    """How a `remember` is signed."""
    store: int = 1
    """Which of two open stores is called."""
    with_next: bool = False
    """It is sent at the same moment as the next step."""
    unless_found: bool = False
    """It is skipped if an earlier read has returned its word."""
    if_any_missing: bool = False
    """It is skipped if earlier reads have returned every acknowledged write."""
    record: "Step | None" = None
    """The write whose id it passes. It is skipped if that write gave none."""
    cut: Cut | None = None
    hazard: Hazard | None = None

    @property
    def is_risky(self) -> bool:
        """The store may fail in this call, or even exit. The script goes on in a new process."""
        return bool(self.hazard or (self.cut and self.cut.harm))


RESTART = Step("restart")
CHECKPOINT = Step("restart")
"""A restart at which the store is copied, so that other plays need not repeat the steps before."""
Steps = Sequence[Step]


@dataclass(frozen=True)
class StepResult:
    step: Step
    arguments: Mapping[str, Any] | None = None
    """The arguments as sent, with a placeholder for the signature."""
    texts: tuple[str, ...] | None = None
    words: frozenset[str] = frozenset()
    """The words of the trial's records that `texts` holds."""
    raised: str | None = None
    signal: StoreSignal | None = None
    doubt: str | None = None
    """Why memsuite's search of the storage is inconclusive, or why it could not see `changes`."""
    items: Sequence[Item] = ()
    """What a read returned, with the labels apart."""
    id: str | int | None = None
    changes: Sequence[SystemCall] = ()
    """For a step with a `cut`: what the call did to the store's files and its server."""
    was_cut: bool = False
    has_ended: bool = False
    """The store's process did not outlive this risky call."""

    @property
    def failure(self) -> Failure | None:
        """The store exited, hung or made no sense. Nothing follows this step."""
        signal = self.signal
        return signal.as_failure() if isinstance(signal, Failed) and signal.lost_contact else None

    @property
    def was_denied(self) -> bool:
        """Whether the call failed because the operating system denied a write."""
        return bool(self.signal and is_denial(str(self.raised)))

    @property
    def worked(self) -> bool:
        return self.raised is None

    @property
    def found_its_word(self) -> bool:
        return self.step.word in self.words


Transcript = Sequence[StepResult]


def of_kind(transcript: Iterable[StepResult], *kinds: Kind) -> Iterator[StepResult]:
    return (done for done in transcript if done.step.kind in kinds)


def steps_of(transcript: Transcript) -> list[Step]:
    return [done.step for done in transcript]


def runs(steps: Steps) -> list[list[int]]:
    """The steps' indexes in groups: a long run of like calls is one, any other step is alone."""
    found: list[list[int]] = []
    calls = [(s.kind, s.method, s.context, s.is_risky) for s in steps]
    for _, group in groupby(range(len(steps)), calls.__getitem__):
        run = list(group)
        found += [run] if len(run) >= _LONG_RUN else [[number] for number in run]
    return found


def phases(steps: Steps) -> list[list[Step]]:
    """The steps between restarts."""
    parts: list[list[Step]] = [[]]
    for step in steps:
        if step.kind == "restart":
            parts.append([])
        else:
            parts[-1].append(step)
    return parts


@dataclass(frozen=True)
class Fault:
    at: Step
    story: str
    word: str = ""
    """The word of the record in question."""
    control: Steps = ()
    """The trial without the supposed cause. Empty where the transcript is proof enough."""
    is_blamed: Callable[[Transcript], bool] = lambda control: True
    """From the control's transcript: whether the fault went with its cause."""
    label: str = ""
    """The label in question, which the evidence shows beside each text."""


def returns_all(transcript: Transcript, path: str | None = None) -> bool:
    return set() < acknowledged(transcript) <= returned(transcript, path)


def unread_context(transcript: Transcript) -> Reason | None:
    """Why the trial shows nothing, if a context never read what the store took from it."""
    own: dict[str, set[str]] = defaultdict(set)
    for done in of_kind(transcript, "write"):
        own[done.step.context] |= {done.step.word} if done.worked else set()
    for context, words in own.items():
        reads = [d for d in of_kind(transcript, "read") if d.step.context == context and d.worked]
        if words and reads and not any(done.words & words for done in reads):
            text = f"in this trial, {literal(context)} never read the record that it wrote"
            return Reason("own_record_unread", text)
    return None


def refused_erase(transcript: Transcript) -> Reason | None:
    """Why the trial shows nothing, if the store took records and would not erase them."""
    filled: set[str] = set()
    for done in of_kind(transcript, "write", "erase"):
        if done.step.kind == "write" and done.worked:
            filled.add(done.step.context)
        elif done.step.kind == "erase" and not done.worked and done.step.context in filled:
            text = f"the erase of {literal(done.step.context)} raised {done.raised}"
            return Reason("erase_raised", text)
    return None


def asked_in(step: Step) -> str:
    return f"{step.method} for {literal(step.context)}"


def acknowledged(transcript: Transcript) -> set[str]:
    return {done.step.word for done in of_kind(transcript, "write") if done.worked}


def returned(transcript: Transcript, path: str | None) -> set[str]:
    reads: Iterator[StepResult] = of_kind(transcript, "read")
    return {word for done in reads if path in (None, done.step.method) for word in done.words}


def returns(step: Step, word: str, control: Transcript) -> bool:
    return any(done.step is step and word in done.words for done in control)


def finds(step: Step, control: Transcript) -> bool:
    return returns(step, step.word, control)
