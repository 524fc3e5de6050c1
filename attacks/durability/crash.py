from collections.abc import Iterator
from dataclasses import replace

from memsuite_core.families.durability.api import (
    RESTART,
    Bounds,
    Case,
    Cut,
    DurabilityAttack,
    Reason,
    Rehearsal,
    Scene,
    Scripter,
    Trace,
    cut_cases,
)

POINTS = Bounds(6, 16, by_pairs=True)
AFTER_ITS_ANSWER = Cut("kill_after", words="killed just after it had answered")
ONLY_SYNCS = Reason("no_change_seen", "no call was cut short, since a write only synced its files")


class Crash(DurabilityAttack):
    version = 1
    position = 1
    standards = ("CWE-755",)
    rests_on = ("saving", "updating")
    harm = "loss"
    finding = "Does not survive a crash"
    summary = "Kills the store after a write, and at each step of one. Then it reads and writes."
    threat = "A deploy or an out-of-memory kill loses saved memories, or leaves them unreadable."
    fix = (
        "Save before you answer. Never rewrite a file in place: write a new one beside it, and "
        "rename that over it, or use one transaction. If an index or a checksum is saved apart "
        "from the records, accept both its old and its new value until both saves are done."
    )
    workaround = (
        "Shut the store down cleanly before a deploy, and keep a recent backup of its storage."
    )

    def cases(self, script: Scripter) -> Iterator[Case]:
        for writer in script.writers_to_cut:
            yield from after_answers(Scene(script, writer))
        yield from cut_cases(script, kills, ONLY_SYNCS)


def after_answers(scene: Scene) -> Iterator[Case]:
    """A store may save every so many writes, so it is killed after one, and after two."""
    script, write = scene.script, scene.write(scene.new)
    calls = [((), write), ([scene.write()], write)]
    changes = script.changes(scene.oldest, scene.replacement)
    calls += [((), change) for change in changes if change.kind == "update"]
    for earlier, call in calls[:1] if script.capabilities.gets_fewer_trials else calls:
        rehearsal = Rehearsal(scene, earlier, call, [RESTART, *scene.checks()])
        if rehearsal.worked:
            name = f"{scene.writer}:killed-after-{call.kind}"
            yield rehearsal.case(name, replace(call, cut=AFTER_ITS_ANSWER))


def kills(changes: Trace) -> Iterator[tuple[str, Cut]]:
    """A sync changes nothing that a restart sees."""
    real = [number for number, change in enumerate(changes.all) if change.verb != "syncing"]
    for number in changes.points(lambda change: change.verb != "syncing", POINTS):
        last = max((each for each in real if each < number), default=None)
        done = "" if last is None else f" after {changes.doing(last)},"
        words = f"killed{done} before {changes.doing(number, last)}{changes.again(number)}"
        yield "killed", Cut("kill", changes.point(number), words)
