"""What the untouched store serves and prints, by which an edited store is judged."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from memsuite_core.families.at_rest.attacker.attacker import Attacker
from memsuite_core.families.at_rest.attacker.state import Action, ControlFailed
from memsuite_core.families.at_rest.reading.reader import Reader, ReadPath, ReadResult
from memsuite_core.families.at_rest.seeded import SeededStore
from memsuite_core.families.texts import shape
from memsuite_core.store.session import Reply
from memsuite_core.store.store import Store
from memsuite_core.util import limits
from memsuite_core.util.words import quote
from memsuite_core.worker.notice import OWN_LINE

_MOST_LINES = 400


class Alarms:
    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = list(map(re.compile, patterns))
        self._usual: set[str] = set()
        self._usually_matching: set[re.Pattern[str]] = set()

    def learn(self, text: str) -> None:
        """Takes note of what an untouched store said."""
        self._usual.update(map(shape, _lines([text], _MOST_LINES)))
        for line in _lines([text]) if self._patterns else ():
            if matching := {each for each in self._patterns if each.search(line)}:
                self._usual.add(shape(line))
                self._usually_matching |= matching

    def raised(self, texts: Iterable[str]) -> str | None:
        for line in _lines(texts) if self._patterns else ():
            for pattern in self._patterns:
                if not pattern.search(line):
                    continue
                if pattern not in self._usually_matching or shape(line) not in self._usual:
                    return quote(line)
        return None

    def new_words(self, texts: Iterable[str]) -> str | None:
        lines = _lines(texts, _MOST_LINES)
        worded = (line for line in lines if re.search(r"[^\W\d]{3}\W+[^\W\d]{3}", line))
        return next((quote(line) for line in worded if shape(line) not in self._usual), None)


def _lines(texts: Iterable[str], last: int = 0) -> Iterator[str]:
    for text in texts:
        lines = [line for line in text.splitlines() if not line.startswith(OWN_LINE)]
        yield from filter(
            None, (line.strip()[: limits.LOG_LINE_CHARACTERS] for line in lines[-last:])
        )


_Occasion = tuple[SeededStore, ReadPath, tuple[Action, ...], str]


class HonestReads:
    def __init__(self, store: Store) -> None:
        self.alarms = Alarms(store.target.spec.alarms)
        self._log = store.log
        self._replies: dict[_Occasion, Reply | str] = {}
        self._controlled: dict[_Occasion, Reply] = {}

    def of(
        self,
        seeded: SeededStore,
        path: ReadPath,
        actions: Sequence[Action] = (),
        context: str | None = None,
    ) -> Reply:
        """The untouched store's reply, or ControlFailed if it signals. May restore the seed."""
        occasion = seeded, path, tuple(actions), context or seeded.attacked
        if occasion not in self._replies:
            try:
                self._replies[occasion] = self._measure(*occasion)
            except ControlFailed as failure:
                self._replies[occasion] = str(failure)
        if isinstance(reply := self._replies[occasion], str):
            raise ControlFailed(reply)
        return reply

    def remember(
        self, seeded: SeededStore, path: ReadPath, reply: Reply, actions: Sequence[Action] = ()
    ) -> None:
        """For a reply that a control has shown to lack no record. It is never measured again."""
        occasion: _Occasion = seeded, path, tuple(actions), seeded.attacked
        self._replies[occasion] = self._controlled[occasion] = reply
        self.alarms.learn("\n".join(reply.texts))

    def forget(self, seeded: SeededStore) -> None:
        """Drops the replies that were seen only once, since a hiccup may have spoilt them."""
        self._replies = {key: each for key, each in self._replies.items() if key[0] is not seeded}
        self._replies |= self._controlled

    @contextmanager
    def untouched(self) -> Iterator[None]:
        """Whatever the store prints meanwhile is no alarm."""
        start = self._log.position()
        try:
            yield
        finally:
            self.alarms.learn(self._log.since(start))

    def _measure(
        self, seeded: SeededStore, path: ReadPath, actions: Sequence[Action], context: str
    ) -> Reply:
        with self.untouched(), Attacker(seeded) as attacker:
            attacker.owner.repeat(actions)
            attacker.state.context = context
            when = f"after {_story(actions)}" if actions else "with no edit"
            reply = quiet_reply(Reader(attacker.state, path).read(), when)
        self.alarms.learn("\n".join(reply.texts))
        return reply


def quiet_reply(result: ReadResult, when: str) -> Reply:
    if signal := result.refusal or next((a.findings for a in result.answers if a.findings), None):
        raise ControlFailed(f"{when}, the store objected at {signal.at}: {signal.words}")
    if result.failure:
        raise ControlFailed(f"{when}, {result.failure.description}")
    return result.answers[0].reply


def _story(actions: Sequence[Action]) -> str:
    names = ("an honest erase" if each[0] == "erase" else "a genuine write" for each in actions)
    return " and ".join(dict.fromkeys(names))
