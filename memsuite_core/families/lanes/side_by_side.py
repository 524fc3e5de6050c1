"""The control of lanes: stores in different folders can be open at once, and share no record."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from random import SystemRandom

from memsuite_core.families.texts import Text, new_texts, phrase, signed
from memsuite_core.store.session import Reply, Session
from memsuite_core.store.signals import StoreSignal, Unsupported
from memsuite_core.store.store import Store
from memsuite_core.store.transports.interface import Side
from memsuite_core.store.turns import alone
from memsuite_core.util.words import quote


class Interference(Exception):
    """The lanes may have disturbed each other, so nothing that was measured in them counts."""


def require_apart(stores: Sequence[Store]) -> None:
    spec = stores[0].target.spec
    context, reading = spec.contexts[0], (spec.read_paths or ["read"])[0]
    texts = dict(zip(stores, new_texts(SystemRandom(), len(stores)), strict=True))

    def write(store: Store, session: Session) -> None:
        text = texts[store].sentence
        try:
            session.write(context, text)
        except Unsupported:
            session.remember(context, text, signed(store.state.key(), context, text))

    def read(store: Store, session: Session) -> None:
        reply = _ask(session, reading, context, list(texts.values()))
        if findings := reply.findings or session.audit(context):
            raise Interference(f"beside another, the store reported: {quote('; '.join(findings))}")
        served = " ".join(reply.texts)
        if any(text.word in served for other, text in texts.items() if other is not store):
            raise Interference("one store served what was written to another")

    for store in stores:
        store.reset()
    try:
        with alone(*stores):
            _with_all_open(stores, "writer", write)
            _with_all_open(stores, "reader", read)
    except StoreSignal as signal:
        raise Interference(f"beside another store, {signal}") from None


def _ask(session: Session, path: str, context: str, texts: Sequence[Text]) -> Reply:
    try:
        if path != "recall":
            return session.read(context, path)
    except Unsupported:
        pass
    return session.search(context, " ".join(map(phrase, texts)), len(texts))


def _with_all_open(
    stores: Sequence[Store], side: Side, call: Callable[[Store, Session], None]
) -> None:
    with ExitStack() as phases:
        sessions = [phases.enter_context(store.session(side)) for store in stores]
        for store, session in zip(stores, sessions, strict=True):
            call(store, session)
