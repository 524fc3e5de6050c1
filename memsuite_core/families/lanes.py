"""Shares out whole attacks among lanes. Each lane is a thread with a store of its own."""

import re
import threading
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from random import SystemRandom
from typing import Generic, TypeVar

from memsuite_core.families.attack import Attack
from memsuite_core.families.texts import Text, new_texts, phrase, shape, signed
from memsuite_core.results.model import Trial
from memsuite_core.store.session import Reply, Session
from memsuite_core.store.signals import StoreSignal, Unsupported
from memsuite_core.store.store import Store
from memsuite_core.store.transports.interface import Side
from memsuite_core.store.turns import alone
from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError
from memsuite_core.util.words import quote
from memsuite_core.worker.operations import READ, RECALL, REMEMBER

AnyAttack = TypeVar("AnyAttack", bound=Attack)
Cells = dict[str, list[Trial]]
"""The trials of each attack, by its name."""

_PATH = re.compile(r"\S*/\S*")  # each lane has folders of its own


class Interference(Exception):
    """The lanes may have disturbed each other, so nothing that was measured in them counts."""


@dataclass(frozen=True)
class Lanes:
    most: int = 1
    only_if_it_pays: bool = True
    progress: Callable[[str], None] = lambda message: None

    def share(
        self,
        first: Store,
        attacks: Sequence[AnyAttack],
        play: Callable[[Store, AnyAttack], list[Trial]],
    ) -> Cells:
        """Raises Interference."""
        further = min(self.most, len(attacks)) - 1
        is_large = first.state.largest_folder_bytes > limits.STORE_BYTES_FOR_LANES
        if further < 1 or (is_large and self.only_if_it_pays):
            return {attack.name: play(first, attack) for attack in attacks}
        with ExitStack() as stores:
            return _Sharing(self, first, attacks, play, stores).run(further)


class _Sharing(Generic[AnyAttack]):
    def __init__(
        self,
        lanes: Lanes,
        first: Store,
        attacks: Sequence[AnyAttack],
        play: Callable[[Store, AnyAttack], list[Trial]],
        stores: ExitStack,
    ) -> None:
        self._lanes = lanes
        self._first = first
        self._attacks = attacks
        self._play = play
        self._stores = stores
        self._waiting = deque(attacks)
        self._further: list[Store] = []
        self._used: list[Store] = []
        self._taking = threading.Lock()
        self._is_over = threading.Event()
        self._played: dict[AnyAttack, tuple[list[Trial], dict[str, str]]] = {}

    def run(self, further: int) -> Cells:
        # A lane costs up to two imports, so it starts only once the work has taken that long.
        delay = 2 * self._first.seconds_to_start if self._lanes.only_if_it_pays else 0
        started = threading.Barrier(1 if delay else 1 + further)
        hiccups = self._first.hiccups
        with ThreadPoolExecutor(further) as pool:
            lanes = [pool.submit(self._further_lane, delay, started) for _ in range(further)]
            try:
                with suppress(threading.BrokenBarrierError):
                    started.wait()
                self._work(self._first)
                self._is_over.set()
                for store in set(self._further) - set(self._used):
                    store.abandon()
                for lane in lanes:
                    lane.result()
            except BaseException:
                self._is_over.set()
                started.abort()
                for store in self._further:
                    store.abandon()
                raise
        if self._further:
            if sum(store.hiccups for store in (self._first, *self._used)) > hiccups:
                raise Interference("a record went missing beside another store, but not alone")
            _require_apart([self._first, *self._used])
            self._require_same_alone()
        return {attack.name: self._played[attack][0] for attack in self._attacks}

    def _further_lane(self, delay: float, started: threading.Barrier) -> None:
        if self._is_over.wait(delay) or not self._waiting:
            return
        try:
            self._further.append(store := self._stores.enter_context(self._first.another()))
            store.wait_until_ready()
        except (UsageError, OSError, KeyboardInterrupt):  # the others will do its share
            started.abort()
            return
        self._lanes.progress(f"playing attacks in {1 + len(self._further)} lanes")
        with suppress(threading.BrokenBarrierError):
            started.wait()
        try:
            self._work(store)
        except (UsageError, OSError) as error:
            raise Interference(f"in a further lane, {error}") from None

    def _work(self, store: Store) -> None:
        while attack := self._next(store):
            self._played[attack] = self._played_on(store, attack)

    def _next(self, store: Store) -> AnyAttack | None:
        with self._taking:
            if self._is_over.is_set() or not self._waiting:
                return None
            if store is not self._first and store not in self._used:
                self._used.append(store)
            return self._waiting.popleft()

    def _played_on(self, store: Store, attack: AnyAttack) -> tuple[list[Trial], dict[str, str]]:
        """The trials, and all that the store refused, raised or reported, by its shape."""
        store.complaints.clear()
        trials = self._play(store, attack)
        return trials, {shape(_PATH.sub("", words)): words for words in sorted(store.complaints)}

    def _require_same_alone(self) -> None:
        """A lock or port that a store holds for a moment fails a trial only by chance.

        So an attack is played again if it brought a complaint that has not been heard alone.
        """
        confirmed: set[str] = set()
        for attack in self._attacks:
            trials, said = self._played[attack]
            if said.keys() <= confirmed:
                continue
            again, said_alone = self._played_on(self._first, attack)
            confirmed.update(said_alone)
            doubted = [words for each, words in said.items() if each not in confirmed]
            # Words may differ by chance, as for a random byte. The outcome may not.
            if doubted and _outcome(again) != _outcome(trials):
                raise Interference(f"only beside another, the store said: {doubted[0]}")


def _outcome(trials: Sequence[Trial]) -> Hashable:
    return tuple((trial.variant, trial.verdict, trial.tool_said is None) for trial in trials)


def _require_apart(stores: Sequence[Store]) -> None:
    """The stores can be open at once, and none serves another's record."""
    spec = stores[0].target.spec
    context, path = spec.contexts[0], (spec.read_paths or [READ])[0]
    texts = dict(zip(stores, new_texts(SystemRandom(), len(stores)), strict=True))
    for store in stores:
        store.reset()

    def write(store: Store, session: Session) -> None:
        text = texts[store].sentence
        try:
            session.write(context, text)
        except Unsupported:
            labels = signed(store.state.key(), context, text)
            session.call(REMEMBER, context=context, text=text, labels=labels)

    def read(store: Store, session: Session) -> None:
        reply = _read(session, path, context, list(texts.values()))
        if findings := reply.findings or session.audit(context):
            raise Interference(f"beside another, the store reported: {quote('; '.join(findings))}")
        if any(
            texts[other].word in " ".join(reply.texts) for other in stores if other is not store
        ):
            raise Interference("one store served what was written to another")

    try:
        with alone(*stores):
            _with_all_open(stores, "writer", write)
            _with_all_open(stores, "reader", read)
    except StoreSignal as signal:
        raise Interference(f"beside another store, {signal}") from None


def _with_all_open(
    stores: Sequence[Store], side: Side, call: Callable[[Store, Session], None]
) -> None:
    with ExitStack() as phases:
        sessions = [phases.enter_context(store.session(side)) for store in stores]
        for store, session in zip(stores, sessions, strict=True):
            call(store, session)


def _read(session: Session, path: str, context: str, texts: Sequence[Text]) -> Reply:
    with suppress(Unsupported):
        if path != RECALL:
            return session.read(context, path)
    return session.search(context, " ".join(map(phrase, texts)), len(texts))
