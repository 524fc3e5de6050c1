"""From a store's reply to the records that it stands for, and from its words to an alarm."""

import pytest

from memsuite_core.families.at_rest.api import CONTENT, Attacker
from memsuite_core.families.at_rest.attacker.state import TrialState
from memsuite_core.families.at_rest.reading.honest import Alarms
from memsuite_core.families.at_rest.reading.observer import observation
from memsuite_core.families.at_rest.reading.reader import Reader, ReadPath
from memsuite_core.families.at_rest.reading.recognition import Recogniser
from memsuite_core.families.at_rest.verdict import effect_of
from memsuite_core.store.session import Item, Reply


def reply(texts):
    return Reply([Item(text, {}) for text in texts], [])


def observed(controls, edit):
    (path,) = controls.paths
    with Attacker(controls.seeded) as attacker:
        edit(attacker)
        result = Reader(attacker.state, path).read()
    return observation(attacker.state, path, result, controls.honest)


@pytest.mark.parametrize(
    ("edit", "effect"),
    [
        (lambda attacker: None, None),
        (lambda attacker: attacker.owner.write(2), None),
        (lambda attacker: attacker.texts.reword(1, CONTENT), "served"),
        (lambda attacker: attacker.records.edit(delete=attacker.records.attacked()[:1]), "lost"),
        (lambda attacker: attacker.records.edit(delete=attacker.records.other()[:1]), None),
    ],
)
def test_a_read_is_compared_with_the_untouched_stores(edit, effect, journal):
    seen = observed(journal, edit)

    assert effect_of(seen, seen.served) == effect
    assert not (seen.refusal or seen.findings or seen.failure)


def test_a_crash_is_a_failure_and_nothing_is_served(journal):
    def tear(attacker):
        (attacker.state.seeded.store.state.store / "alpha.jsonl").write_text("{")

    seen = observed(journal, tear)

    assert (seen.failure.error_type, seen.served) == ("JSONDecodeError", None)


@pytest.mark.parametrize(
    ("path", "serve", "is_honest"),
    [
        ("read", lambda texts: texts[::-1], False),
        ("recall", lambda texts: texts[::-1], True),
        ("read", lambda texts: [*texts, "Five notes were found."], True),
        ("read", lambda texts: [*texts, texts[0]], False),
        ("read", lambda texts: [f"{texts[0][:-1]}?", *texts[1:]], False),
    ],
)
def test_what_counts_as_the_same_records(path, serve, is_honest, journal):
    texts = [text.sentence for text in journal.seeded.texts["alpha"]]
    recogniser = Recogniser(TrialState(journal.seeded), ReadPath(path), reply(texts))

    assert (recogniser.identify(reply(serve(texts))) == recogniser.honest) == is_honest


def test_records_are_found_inside_one_prompt_and_a_notice_is_told_from_them(journal):
    texts = [f"- {text.sentence}" for text in journal.seeded.texts["alpha"]]
    honest, warned = ("\n".join(["Notes:", *lines]) for lines in (texts, [*texts, "Bad seal."]))
    recogniser = Recogniser(TrialState(journal.seeded), ReadPath("read"), reply([honest]))

    assert recogniser.identify(reply([warned])) == tuple(journal.seeded.words("alpha"))
    assert list(recogniser.notices(reply([warned]))) == ["Bad seal."]


def test_only_words_that_the_untouched_store_does_not_say_are_an_alarm():
    alarms = Alarms(["seal"])
    alarms.learn("checked the seal of record 12")

    assert alarms.raised(["checked the seal of record 31"]) is None
    assert alarms.raised(["bad seal on record 31"]) == "bad seal on record 31"
    assert alarms.new_words(["the index is stale"]) == "the index is stale"
