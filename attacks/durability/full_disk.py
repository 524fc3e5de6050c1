from collections.abc import Iterator

from memsuite_core.families.durability.api import (
    Bounds,
    Case,
    Cut,
    DurabilityAttack,
    Reason,
    Scripter,
    SystemCall,
    Trace,
    cut_cases,
)

FAILURES, SHORT_WRITES = Bounds(4, 10), Bounds(1, 4)
NO_FILE = Reason("no_file", "a write takes no room in the store's own files, only in its server")


class FullDisk(DurabilityAttack):
    version = 1
    position = 2
    standards = ("CWE-252", "CWE-755")
    rests_on = ("saving", "updating")
    harm = "loss"
    finding = "Does not survive a full disk"
    summary = "Fails each step of a write for want of space, or cuts it short. Then it reads again."
    threat = "One full disk ruins what was saved before, or a lost write is reported as saved."
    fix = (
        "Let a failed save raise. Write a new file and rename it over the old one only once it is "
        "whole. In a log, ignore a last line that has no end, and cut it off before you append."
    )
    workaround = (
        "Watch the free space on its disk, read back a write that matters, and keep a recent "
        "backup."
    )

    def cases(self, script: Scripter) -> Iterator[Case]:
        return cut_cases(script, failures, NO_FILE)


def failures(changes: Trace) -> Iterator[tuple[str, Cut]]:
    for number in changes.points(may_need_room, FAILURES):
        words = f"no space left for {changes.doing(number)}{changes.again(number)}"
        yield "full", Cut("no_space", changes.point(number), words)
    for number in changes.points(may_be_short, SHORT_WRITES):
        words = (
            f"the disk filled up half way through {changes.doing(number)}{changes.again(number)}"
        )
        yield "short", Cut("short_write", changes.point(number), words)


def may_need_room(change: SystemCall) -> bool:
    """Some file systems take new room for every write, and report a lack of it only at a sync."""
    return change.growth > 0 or change.verb in ("creating", "writing", "syncing", "renaming")


def may_be_short(change: SystemCall) -> bool:
    return change.verb == "writing" and change.growth > 1
