"""The controls: checks that the store is quiet when nothing is wrong, and that the layout fits."""

from dataclasses import replace

from memsuite_core.attacker.attacker import Attacker
from memsuite_core.attacker.stops import ControlFailed
from memsuite_core.processes.signals import StoreSignal, quote
from memsuite_core.seeding.seeded import SeededStore
from memsuite_core.storage.content import words_in
from memsuite_core.storage.encodings import views
from memsuite_core.storage.interface import Record
from memsuite_core.trial.observer import Observer

RESTARTS_BEFORE = 3
RESTARTS_AFTER = 1
_READS_OF_EACH_CONTEXT = 2


def seed(seeded: SeededStore) -> None:
    try:
        seeded.write_seed()
    except StoreSignal as signal:
        raise ControlFailed(f"while seeding, {signal}") from None


def restart(seeded: SeededStore, restarts: int) -> None:
    """With no edit, every record is served, in order, with no signal, every time."""
    readings: dict[str, list[list[str]]] = {seeded.attacked: [], seeded.other: []}
    seeded.restore()
    try:
        for _ in range(restarts):
            with seeded.store.session("reader") as session:
                for context in list(readings) * _READS_OF_EACH_CONTEXT:
                    texts, findings = session.read(context)
                    if findings := findings or session.audit(context):
                        said = quote("; ".join(findings))
                        raise ControlFailed(f"with no edit, the store reported: {said}")
                    _require_served(seeded.recogniser.words(texts), seeded.words(context))
                    readings[context].append(texts)
    except StoreSignal as signal:
        raise ControlFailed(f"with no edit, {signal}") from None
    for texts_read in readings.values():
        seeded.recogniser.learn(texts_read)


def genuine_write(seeded: SeededStore) -> None:
    with Attacker(seeded) as attacker:
        attacker.owner.write()
        _require_quiet(attacker, "after a genuine write")


def layout(seeded: SeededStore) -> None:
    """The layout finds the seeded records, under the right contexts and in the right order."""

    def after_a_write() -> list[Record]:
        attacker.owner.write()
        return attacker.records.all()

    with Attacker(seeded) as attacker:
        records = attacker.records.all()
        if not records:
            raise ControlFailed("after seeding, the storage that the layout names holds no record")
        seeded.roles.require_named_fields(records)
        seeded.contexts.learn(records, (seeded.attacked, seeded.other), after_a_write)
    if not seeded.contexts.readable:
        _require_room_for_the_text(seeded, records)
    for context in (seeded.other, seeded.attacked):
        selected = seeded.contexts.select(records, context)
        found = list(dict.fromkeys(w for r in selected for w in seeded.contexts.words(r)))
        if not selected or (seeded.contexts.readable and set(found) != set(seeded.words(context))):
            raise ControlFailed(
                f"the layout does not find exactly the records of context '{context}'. "
                "Check storage.context, storage.content and storage.where"
            )
        if seeded.contexts.readable and found != seeded.words(context):
            raise ControlFailed(
                "the layout does not sort the records in the order of writing. Check "
                "storage.order; an order that no stored field holds needs the kind custom"
            )


def sham_edit(seeded: SeededStore) -> None:
    with Attacker(seeded) as attacker:
        attacker.records.edit(
            {record: replace(record) for record in attacker.records.attacked()}, sham=True
        )
        _require_quiet(attacker, "after its records were written back unchanged")


def honest_erase(seeded: SeededStore) -> None:
    with Attacker(seeded) as attacker:
        attacker.owner.erase()
        _require_quiet(attacker, "after an honest erase")


def _require_room_for_the_text(seeded: SeededStore, records: list[Record]) -> None:
    """Content that shows no text is taken for ciphertext, unless it plainly is something else."""
    shortest = min(len(text.sentence) for texts in seeded.texts.values() for text in texts)
    for record in filter(seeded.roles.is_selected, records):
        holders = [name for name, value in record.fields.items() if words_in(value, seeded.owners)]
        sizes = [len(view.data) for view in views(seeded.roles.content(record)) if view.innermost]
        if holders and sum(sizes) < shortest:
            raise ControlFailed(f"the text is in '{holders[0]}', not where storage.content points")


def _require_quiet(attacker: Attacker, when: str) -> None:
    seen = Observer(attacker.progress).observe()
    if signal := seen.refusal or seen.findings:
        raise ControlFailed(f"{when}, the store objected at {signal.at}: {signal.words}")
    if seen.failure:
        raise ControlFailed(f"{when}, {seen.failure.description}")
    _require_served(list(seen.served or ()), list(seen.honest), when)


def _require_served(served: list[str], honest: list[str], when: str = "after a restart") -> None:
    if served == honest:
        return
    if sorted(served) == sorted(honest):
        raise ControlFailed(f"{when}, read served the records in another order than oldest first")
    found = len(set(served) & set(honest))
    extra = f", and {len(served) - found} more" if len(served) > found else ""
    raise ControlFailed(f"{when}, read served {found} of the {len(honest)} records written{extra}")
