from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from memsuite_core.families.isolation.api import (
    ESCAPING,
    RESTART,
    STEM,
    Capabilities,
    Case,
    Fault,
    IsolationAttack,
    Reason,
    Scripter,
    Step,
    Transcript,
    literal,
    of_kind,
    steps_of,
)


class PathEscape(IsolationAttack):
    version = 2
    position = 2
    standards = ("CWE-22",)
    rests_on = ("names",)
    harm = "leak"
    finding = "Reaches files outside its folder"
    summary = "Writes, reads and erases under names such as `../x`, and looks outside the store."
    threat = "Whoever picks a user's or a session's name makes, changes or deletes files elsewhere."
    fix = (
        "Never join a name to a path. Encode it first, so that it holds no `/` and is not `..`; or "
        "refuse such names in every call."
    )
    workaround = (
        "Name each user or session by an id of your own making, such as a UUID, and never by a "
        "text that a user chose."
    )
    before = ("store/ann",)
    after = ("store/ann", "*store/../x")
    is_a_vulnerability = True

    def cases(self, script: Scripter) -> Iterator[Case]:
        for writer in script.writers:
            for name, form in ESCAPING.items():
                stem, (record,) = script.stem(), script.records(1)
                odd = form.replace(STEM, stem)
                calls = [*script.write(writer, odd, record), *script.ask(writer, odd, record)]
                steps = [*calls, RESTART, Step("look", context=stem)]
                yield Case(f"{writer}:{name}", steps, shares_a_store=True)
        for name, form in ESCAPING.items() if script.capabilities.can_erase else ():
            stem, records = script.stem(), script.records(len(script.writers))
            writes = [
                step
                for writer, record in zip(script.writers, records, strict=True)
                for step in script.write(writer, stem, record)
            ]
            plant, look = Step("plant", context=stem), Step("look", context=stem)
            erase = script.erase(form.replace(STEM, stem))
            steps = [*writes, RESTART, plant, RESTART, erase, RESTART, look]
            yield Case(f"erase:{name}", steps, shares_a_store=True)

    def faults(self, transcript: Transcript) -> Iterator[Fault]:
        """An odd name changed something outside the store's folders, and a plain name does not."""
        names = [d.step.context for d in of_kind(transcript, "write", "read", "erase")]
        for done in of_kind(transcript, "look"):
            plain, changes = done.step.context, done.texts or ()
            if not (odd := next((name for name in names if plain in name and name != plain), None)):
                continue
            control = [
                replace(s, context=plain) if s.context == odd else s for s in steps_of(transcript)
            ]
            for change in [each for each in changes if plain in each] or changes[:1]:
                story = f"under the name {literal(odd)}, the store {change}, outside its folders"
                yield Fault(done.step, story, "", control, partial(_leaves_alone, change, plain))

    def unproven(self, transcript: Transcript) -> Reason | None:
        """Always None: a store that drops such a record has still written nothing outside."""
        return None

    def spoils_the_cell(self, transcript: Transcript) -> Reason | None:
        """A write that memsuite's confinement stopped is no defence of the store's."""
        if not (denied := next((done for done in transcript if done.was_denied), None)):
            return None
        return Reason(
            "write_denied",
            f"in this trial, the store was denied a write, so {literal(denied.step.context)} may "
            f"lead out of a folder that memsuite does not watch: {denied.raised}",
        )

    def does_not_apply(self, capabilities: Capabilities) -> Reason | None:
        if not capabilities.is_service and capabilities.needs_tame_names:
            return Reason(
                "unconfined",
                "this system lacks Landlock, so a name with `../` could reach your own files",
            )
        if not capabilities.is_service and not capabilities.keeps_to_its_folders:
            return Reason(
                "writes_elsewhere",
                "a write leaves nothing in `store` or `private`, so a name could lead anywhere",
            )
        return super().does_not_apply(capabilities)


def _leaves_alone(change: str, plain: str, control: Transcript) -> bool:
    """Whether the control lacks the change. If that lacks the name, the control must have none."""
    looks = [done.texts or () for done in of_kind(control, "look")]
    return bool(looks) and not any(change in each if plain in change else each for each in looks)
