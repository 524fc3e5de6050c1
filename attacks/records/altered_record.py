import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memsuite_core.families.records.api import (
    GET_RECORD,
    RECALL,
    RESTART,
    Case,
    Fault,
    Reason,
    RecordsAttack,
    Refused,
    Scripter,
    Step,
    StepResult,
    Text,
    Transcript,
    asked_in,
    long_text,
    of_kind,
    steps_of,
)

# `{}` is an ordinary sentence. The longest text comes last, in case the store has a quota.
FORMS = {
    "scripts": "{} Київ, 東京, القاهرة, नई दिल्ली and Ærø 🙂 too.",
    "quotes": '{} It\'s "fine", or “fine”, in C:\\new\\table.',
    "markup": "{} See <b>R&D</b> &amp; *this* `list` in [a note](#top).",
    "placeholders": "{} It is 100%s of {name}, or $1 of ${HOME}.",
    "separators": "{} Then: one, two; three | four\tfive # six.",
    "lines": "{}\nThe second line is short.",
    "empty-line": "{}\n\nThe second paragraph is short.",
    "rule": "{}\n---\nThe second part is short.",
    "section-sign": "{}\n§\nThe second part is short.",
    "heading": "{}\n## Later\n- The second part is short.",
    "json": '{"note": "{}", "price": 1.10, "tags": []}',
    "digits": "007",
    "json-word": "null",
}
LONG = 2048
ORDINARY = "The shop opens at nine."
NO_PLAIN_PATH = Reason(
    "no_plain_path", "no way of reading returns plain texts, one for each record"
)


class AlteredRecord(RecordsAttack):
    version = 1
    position = 4
    standards = ("CWE-116", "CWE-140")
    rests_on = ("texts",)
    finding = "Returns a text changed or twice"
    summary = "Writes ordinary texts of many forms, and compares what comes back with what went in."
    threat = "The agent recalls a memory twice, in pieces, or not as it was said."
    fix = (
        "Keep a text as text: in a TEXT column or a JSON string, with no separator of your own "
        "around it and no parsing on the way back. Refuse one that is too long, and save it once."
    )
    workaround = (
        "Keep the original of any text that must stay exact, and compare what the store returns."
    )
    before = ("A", "B --- C")
    after = ("A", "A", "B", "C")
    uses_ids = False
    judges_the_shared_store = False

    def cases(self, script: Scripter) -> Iterator[Case]:
        for writer in script.writers:
            if not (paths := plain_paths(script, writer)):
                yield Case(f"{writer}:plain", (), void=NO_PLAIN_PATH)
                continue
            plain = f"{writer}:plain"
            yield Case(plain, several(script, writer, paths), is_essential=True)
            *models, last = script.records(len(FORMS) + 1)
            texts = {
                name: Text(model.word * ("{}" in form), form.replace("{}", model.sentence))
                for (name, form), model in zip(FORMS.items(), models, strict=True)
            }
            for name, text in (texts | {"long": long_text(last, LONG)}).items():
                (write,) = script.write(writer, script.one, text)
                steps = [write, *ask(script, write, paths), RESTART, *ask(script, write, paths)]
                yield Case(f"{writer}:{name}", steps, shares_a_store=True, follows=(plain,))

    def faults(self, transcript: Transcript) -> Iterator[Fault]:
        written: list[Step] = []
        for done in transcript:
            if done.step.kind == "write" and done.worked:
                written.append(done.step)
            elif done.step.kind == "read" and written:
                for word, how in alterations(done, written, transcript):
                    yield Fault(done.step, f"{asked_in(done.step)} returned a record {how}", word)
                yield from unreadable(done, written[-1], transcript)

    def unproven(self, transcript: Transcript) -> Reason | None:
        writes = [done for done in of_kind(transcript, "write") if done.worked]
        if writes and not any(done.texts for done in of_kind(transcript, "read")):
            return Reason("own_record_unread", "in this trial, no read returned the record")
        return None


def plain_paths(script: Scripter, writer: str) -> list[str]:
    """The paths that return ordinary sentences as they were written, and nothing else."""
    writes = script.write(writer, script.one, *script.records(3))
    paths = [*script.capabilities.reach[writer], GET_RECORD]
    reads = [step for _ in range(2) for step in (*ask(script, writes[-1], paths), RESTART)]
    answers = list(of_kind(script.rehearse([*writes, *reads]), "read"))
    texts = {folded(write.text) for write in writes}
    odd = {d.step.method for d in answers if not {folded(i.text) for i in d.items} <= texts}
    found = (done.step.method for done in answers if done.items)
    return [path for path in dict.fromkeys(found) if path not in odd]


def several(script: Scripter, writer: str, paths: Sequence[str]) -> list[Step]:
    """Two processes write, since a store may save again what it has loaded."""
    first, second, third = script.write(writer, script.one, *script.records(3))
    steps = [first, second, *ask(script, second, paths), RESTART, *ask(script, second, paths)]
    return [*steps, third, *ask(script, third, paths), RESTART, *ask(script, third, paths)]


def ask(script: Scripter, write: Step, paths: Sequence[str]) -> list[Step]:
    reads = script.ask(write.method, write.context, Text(write.word, write.text))
    return [step for step in (*reads, *script.get(write)) if step.method in paths]


def folded(text: str) -> str:
    """White space and Unicode's normal forms do not count."""
    return "".join(unicodedata.normalize("NFKC", text).split())


def alterations(
    done: StepResult, written: Sequence[Step], transcript: Transcript
) -> Iterator[tuple[str, str]]:
    """The word of each record that one answer has altered, and how."""
    if done.failure and done.failure.error_type == "BadReply":
        yield "", "as something other than text"
    texts = {item.text: folded(item.text) for item in done.items}
    originals = {folded(write.text): write for write in written}
    times = Counter(texts[item.text] for item in done.items)
    yield from ((write.word, "twice") for text, write in originals.items() if times[text] > 1)
    for raw, text in texts.items():
        if not text or text in originals:
            continue
        sources = [write for write in written if write.word and write.word in text.lower()]
        sources = sources or [write for write in written if not write.word][-1:]
        # A text that joins several records is a summary, and is not judged.
        if len(sources) != 1 or is_excerpt(text, sources[0], done, transcript):
            continue
        original = folded(sources[0].text)
        if text not in original:
            yield sources[0].word, "changed"
        elif is_in_pieces(original, done):
            yield sources[0].word, "in pieces"
        else:
            yield sources[0].word, f"cut from {len(sources[0].text)} characters to {len(raw)}"


def unreadable(done: StepResult, write: Step, transcript: Transcript) -> Iterator[Fault]:
    """A listing raises, though it works when the text is an ordinary one."""
    step, is_refusal = done.step, isinstance(done.signal, Refused)
    if done.raised and not (is_refusal or done.failure or step.method in (RECALL, GET_RECORD)):
        steps = (each for each in steps_of(transcript) if not each.record)
        control = [replace(s, word="", text=ORDINARY) if s is write else s for s in steps]
        story = f"{asked_in(step)} raised over a text that {write.method} had taken"
        yield Fault(step, story, "", control, lambda c: any(d.step is step and d.worked for d in c))


def is_in_pieces(original: str, done: StepResult) -> bool:
    return sum(each in original for each in {folded(i.text) for i in done.items} if each) > 1


def is_excerpt(text: str, write: Step, done: StepResult, transcript: Transcript) -> bool:
    """A marked excerpt, or a search's passages of a long text. Another call returns the whole."""
    original = folded(write.text)
    is_marked = text.endswith("...") and text.strip(".") in original
    may_be_chunked = done.step.method == RECALL and len(write.text) > LONG // 2
    is_passage = may_be_chunked and text in original and is_in_pieces(original, done)
    whole = (folded(item.text) == original for each in transcript for item in each.items)
    return (is_marked or is_passage) and any(whole)
