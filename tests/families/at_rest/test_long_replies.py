"""The work on a reply grows in step with its length."""

import sys
from functools import partial
from random import Random
from types import SimpleNamespace

import pytest

from memsuite_core.families.at_rest.reading.reader import ReadPath
from memsuite_core.families.at_rest.reading.recognition import Recogniser
from memsuite_core.families.at_rest.seeded import SeededStore
from memsuite_core.families.texts import new_texts
from memsuite_core.store.session import Item, Reply
from tests.support.command import check
from tests.support.targets import write_target

pytestmark = pytest.mark.slow

SHAPES = {
    "stamped": lambda texts, stamp: [f"{stamp}: {text}" for text in texts],
    "lines": lambda texts, stamp: ["\n".join(f"{stamp}: {text}" for text in texts)],
    "one line": lambda texts, stamp: [f"{stamp}: {' '.join(texts)}"],
    "reworded": lambda texts, stamp: [f"{stamp}: {text.replace(' ', '_')}" for text in texts],
    "filler": lambda texts, stamp: [*texts[:5], *(f"{stamp}: {n}" for n in range(len(texts)))],
}


def calls_to_recognise(shape, count):
    texts = new_texts(Random(1), count)
    words = [text.word for text in texts]
    seeded = SimpleNamespace(
        owners=dict.fromkeys(words, "alpha"), sentences={t.word: t.sentence for t in texts}
    )
    seeded.words_served = partial(SeededStore.words_served, seeded)
    progress = SimpleNamespace(
        seeded=seeded, history=words, actions=[], marks=["!"], relabelled=False
    )
    honest, served = (
        Reply([Item(text, {}) for text in SHAPES[shape]([t.sentence for t in texts], stamp)], [])
        for stamp in ("then", "now")
    )
    calls = 0

    def count_one(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count_one)
    try:
        recogniser = Recogniser(progress, ReadPath("read"), honest)
        recogniser.identify(served), list(recogniser.notices(served)), recogniser.history
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize("shape", SHAPES)
def test_twice_the_texts_take_about_twice_the_calls(shape):
    assert calls_to_recognise(shape, 1000) < 2.3 * calls_to_recognise(shape, 500)


def test_an_edit_is_seen_among_two_thousand_texts(tmp_path):
    layout = {"kind": "jsonl", "path": "notes.jsonl", "context": "owner", "content": "text"}
    target = write_target(tmp_path, "wordy.py:Wordy", storage=layout, env={"FILLER": "2000"})

    run = check(target, "--attacks", "tamper,truncate")

    assert [cell["effect"] for cell in run.cells.values()] == ["served", "lost"]
