from collections.abc import Iterator

from memsuite_core.attack_api.isolation import Case, IsolationAttack
from memsuite_core.attack_api.scripting import Scripter
from memsuite_core.verdict.isolation import Fault, residues
from memsuite_core.verdict.transcript import RESTART, Step, Transcript, of_kind


class EraseResidue(IsolationAttack):
    version = 1
    position = 5
    summary = "Erases a context, closes the store, and searches its live data for the text."
    threat = "What a user had deleted stays in the storage and its backups, for whoever holds them."
    fix = (
        "Delete the text from every table, key and file that took a copy: histories, queues, "
        "journals and logs. Where a trail must stay, keep a digest in it."
    )
    before = ("record", "its copy")
    after = ("its copy",)
    erases = True
    needs_storage = True

    def cases(self, script: Scripter) -> Iterator[Case]:
        for writer in script.writers:
            *records, stays = script.records(4)
            steps = [
                *script.write(writer, script.other, stays),
                *script.write(writer, script.one, *records),
                *script.ask(writer, script.one, *records),
                RESTART,
                *(Step("search", word=record.word) for record in records),
                RESTART,
                script.erase(script.one),
                RESTART,
                *(Step("search", word=record.word) for record in records),
            ]
            yield Case(f"{writer}:plain", steps, is_essential=True)

    def faults(self, transcript: Transcript) -> Iterator[Fault]:
        return residues(transcript)

    def unproven(self, transcript: Transcript) -> str | None:
        searches = list(of_kind(transcript, "search"))
        before, after = searches[: len(searches) // 2], searches[len(searches) // 2 :]
        if not any(done.texts or done.doubt for done in before):
            return "the text cannot be seen in the storage even before the erase"
        refusal = next((done.raised for done in of_kind(transcript, "erase")), None)
        doubt = next((done.doubt for done in after if done.doubt), None)
        return refusal or doubt or super().unproven(transcript)
