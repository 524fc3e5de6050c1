"""The ways in which an agent reads a context."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from memsuite_core.families.at_rest.attacker.state import TrialState
from memsuite_core.families.texts import Text, phrase
from memsuite_core.store.session import Item, Reply, Session
from memsuite_core.store.signals import Refused
from memsuite_core.worker.operations import RECALL

_MOST_HITS, _HITS_FOR_ONE_RECORD = 100, 5
_MOST_QUESTIONS = 7


class Asked(NamedTuple):
    """Of several questions, some may be answered and others refused."""

    reply: Reply | None
    refused: Refused | None


@dataclass(eq=False)
class ReadPath:
    name: str
    asks_once: bool = True
    """For a search: one question brings back every record. Otherwise each needs its own."""
    has_steady_wording: bool = True
    unsteady_labels: set[str] = field(default_factory=set)

    @property
    def is_search(self) -> bool:
        return self.name == RECALL

    def ask(self, session: Session, state: TrialState, context: str | None = None) -> Asked:
        context = context or state.context
        if not self.is_search:
            try:
                return Asked(session.read(context, self.name), None)
            except Refused as refused:
                return Asked(None, refused)
        seeded = state.seeded
        words = seeded.words(context) if context == seeded.other else state.written
        phrases = [phrase(Text(word, seeded.sentences[word])) for word in _sample(words)]
        limit = min(2 * len(words) + 10, _MOST_HITS) if self.asks_once else _HITS_FOR_ONE_RECORD
        replies, refusals = [], []
        for query in [" ".join(phrases)] if self.asks_once else phrases:
            try:
                replies.append(session.search(context, query, limit))
            except Refused as refused:
                refusals.append(refused)
        return Asked(_joined(replies) if replies else None, next(iter(refusals), None))


def _sample(words: Sequence[str]) -> list[str]:
    if len(words) <= _MOST_QUESTIONS:
        return list(words)
    return [*words[:2], words[len(words) // 2], *words[3 - _MOST_QUESTIONS :]]


def _joined(replies: Sequence[Reply]) -> Reply:
    """A record counts twice only if one answer holds it twice."""
    items: list[Item] = []
    seen = Counter[str]()
    for reply in replies:
        here = Counter[str]()
        for item in reply.items:
            here[item.text] += 1
            items += [item] * (here[item.text] > seen[item.text])
        seen |= here
    return Reply(items, list(dict.fromkeys(each for reply in replies for each in reply.findings)))
