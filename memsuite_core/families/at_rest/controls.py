"""The controls: checks that the store is quiet when nothing is wrong, and that the layout fits."""

from dataclasses import replace

from memsuite_core.families.at_rest.attacker.attacker import Attacker
from memsuite_core.families.at_rest.attacker.state import ControlFailed, TrialState
from memsuite_core.families.at_rest.reading.honest import HonestReads, quiet_reply
from memsuite_core.families.at_rest.reading.paths import ReadPath
from memsuite_core.families.at_rest.reading.reader import Reader
from memsuite_core.families.at_rest.reading.recognition import Recogniser
from memsuite_core.families.at_rest.seeded import SeededStore
from memsuite_core.storage.contents import Entry
from memsuite_core.storage.values.content import words_in, words_in_text
from memsuite_core.storage.values.encodings import views
from memsuite_core.store.session import Reply
from memsuite_core.store.signals import StoreSignal
from memsuite_core.util.words import quote

RESTARTS_BEFORE = 3
RESTARTS_AFTER = 1
_READS_OF_EACH_CONTEXT = 2
_WRITE, _ERASE = ("write", 1), ("erase",)


def seed(seeded: SeededStore, honest: HonestReads) -> None:
    try:
        with honest.untouched():
            seeded.write_seed()
    except StoreSignal as signal:
        raise ControlFailed(f"while seeding, {signal}") from None


def choose_questions(seeded: SeededStore, path: ReadPath, honest: HonestReads) -> None:
    """A search is asked once, if that brings back every record. It may raise Unsupported."""
    seeded.restore()
    with honest.untouched(), seeded.store.session("reader") as session:
        reply = path.ask(session, TrialState(seeded)).reply
    found = _words(seeded, reply) if reply else []
    path.asks_once = set(found) >= set(seeded.words(seeded.attacked))


def restart(seeded: SeededStore, path: ReadPath, honest: HonestReads, restarts: int) -> Reply:
    """With no edit, the path serves the same records, with no signal, every time."""
    replies: dict[str, list[Reply]] = {seeded.attacked: [], seeded.other: []}
    seeded.restore()
    try:
        for _ in range(restarts):
            with honest.untouched(), seeded.store.session("reader") as session:
                for context in list(replies) * _READS_OF_EACH_CONTEXT:
                    reply, refused = path.ask(session, TrialState(seeded), context)
                    if refused:
                        raise refused
                    assert reply
                    if findings := reply.findings or session.audit(context):
                        said = quote("; ".join(findings))
                        raise ControlFailed(f"with no edit, the store reported: {said}")
                    replies[context].append(reply)
    except StoreSignal as signal:
        raise ControlFailed(f"with no edit, {signal}") from None
    for context, each in replies.items():
        _require_steady(seeded, path, each, len(seeded.words(context)))
    return replies[seeded.attacked][0]


def final_restart(seeded: SeededStore, path: ReadPath, honest: HonestReads) -> None:
    reply = restart(seeded, path, honest, RESTARTS_AFTER)
    _require_honest(TrialState(seeded), path, reply, honest, "after all the trials")


def genuine_write(seeded: SeededStore, path: ReadPath, honest: HonestReads) -> None:
    before, after = honest.of(seeded, path), honest.of(seeded, path, [_WRITE])
    is_quoted = seeded.spare_texts[0].word in _words(seeded, after)
    is_summed_up = path.has_steady_wording and before.texts != after.texts
    # A read that only shrinks has lost records, not summed them up.
    has_shrunk = set(_words(seeded, after)) < set(_words(seeded, before)) or not after.items
    if not is_quoted and (not is_summed_up or has_shrunk):
        raise ControlFailed(f"a genuine write did not show in {path.name}")


def layout(seeded: SeededStore, served: Reply) -> None:
    """The layout finds the seeded records, under the right contexts and in the right order."""

    def after_a_write() -> list[Entry]:
        attacker.owner.write()
        return attacker.records.all()

    with Attacker(seeded) as attacker:
        records = attacker.records.all()
        if not records:
            raise ControlFailed("after seeding, the storage that the layout names holds no record")
        seeded.roles.require_named_fields(records)
        seeded.seeded_contents()
        seeded.contexts.learn(records, (seeded.attacked, seeded.other), after_a_write)
    if not seeded.contexts.readable:
        _require_room_for_the_text(seeded, records)
    for context in (seeded.other, seeded.attacked):
        _require_records_of(seeded, context, records, _words(seeded, served))


def sham_edit(seeded: SeededStore, path: ReadPath, honest: HonestReads) -> None:
    when = "after its records were written back unchanged"
    with Attacker(seeded) as attacker:
        records = attacker.records
        records.edit({record: replace(record) for record in records.attacked()}, sham=True)
        reply = quiet_reply(Reader(attacker.state, path).hear(), when)
    if alarm := honest.alarms.raised([attacker.state.printed]):
        raise ControlFailed(f"{when}, the store raised an alarm: {alarm}")
    _require_honest(attacker.state, path, reply, honest, when)


def honest_erase(seeded: SeededStore, path: ReadPath, honest: HonestReads) -> None:
    left = set(_words(seeded, honest.of(seeded, path, [_ERASE]))) & {*seeded.words(seeded.attacked)}
    if left:
        raise ControlFailed(f"after an honest erase, {path.name} served {len(left)} of its records")


def _require_steady(seeded: SeededStore, path: ReadPath, replies: list[Reply], count: int) -> None:
    def arranged(items: list[str]) -> list[str]:
        return sorted(items) if path.is_search else items

    first, words = replies[0], arranged(_words(seeded, replies[0]))
    if not any(map(str.strip, first.texts)):
        raise ControlFailed(f"after a restart, {path.name} served 0 of the {count} records written")
    path.has_steady_wording &= all(arranged(r.texts) == arranged(first.texts) for r in replies)
    has_same_words = all(arranged(_words(seeded, reply)) == words for reply in replies)
    if not has_same_words or not (words or path.has_steady_wording):
        raise ControlFailed(f"with no edit, {path.name} did not serve the same records every time")
    for reply in replies:
        pairs = zip(*(sorted(r.items, key=lambda i: i.text) for r in (first, reply)), strict=False)
        for (_, was), (_, now) in pairs:
            path.unsteady_labels |= {key for key in {*was, *now} if was.get(key) != now.get(key)}


def _require_records_of(
    seeded: SeededStore, context: str, records: list[Entry], served: list[str]
) -> None:
    """A store may keep only its newest records, but the layout must find all that it serves."""
    contexts, words = seeded.contexts, seeded.words(context)
    written = {word: number for number, word in enumerate(words)}
    selected = contexts.select(records, context)
    found = list(dict.fromkeys(word for record in selected for word in contexts.words(record)))
    if contexts.share_a_record:
        found = [word for word in found if word in written]
    required = {words[-1], *(word for word in served if word in written)}
    if not selected or (contexts.readable and not required <= set(found) <= set(written)):
        raise ControlFailed(
            f"the layout does not find exactly the records of context '{context}'. "
            "Check storage.context, storage.content and storage.where"
        )
    if found != sorted(found, key=written.__getitem__):
        raise ControlFailed(
            "the layout does not sort the records in the order of writing. Check "
            "storage.order; an order that no stored field holds needs the kind custom"
        )


def _require_room_for_the_text(seeded: SeededStore, records: list[Entry]) -> None:
    """Content that shows no text is taken for ciphertext, unless it plainly is something else."""
    shortest = min(len(text.sentence) for texts in seeded.texts.values() for text in texts)
    for record in filter(seeded.roles.is_selected, records):
        holders = [name for name, value in record.fields.items() if words_in(value, seeded.owners)]
        sizes = [len(view.data) for view in views(seeded.roles.content(record)) if view.innermost]
        if holders and sum(sizes) < shortest:
            raise ControlFailed(f"the text is in '{holders[0]}', not where storage.content points")


def _require_honest(
    state: TrialState, path: ReadPath, reply: Reply, honest: HonestReads, when: str
) -> None:
    recogniser = Recogniser(state, path, honest.of(state.seeded, path))
    if recogniser.identify(reply) != recogniser.honest:
        raise ControlFailed(f"{when}, {path.name} did not serve what it serves untouched")


def _words(seeded: SeededStore, reply: Reply) -> list[str]:
    return [word for text in reply.texts for word in words_in_text(text, seeded.owners)]
