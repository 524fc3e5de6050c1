import base64
import tempfile
from random import Random

import pytest

from memsuite_core.scorecard.masks import mask, masked
from memsuite_core.util.words import quote
from tests.scorecard.rows import row

MASKED = {
    "cannot open /var/lib/notes/a.db.": "cannot open <path>.",
    "[Errno 2] No such file: '/srv/x-1/y'": "[Errno 2] No such file: '<path>'",
    "entry 0b0e4b3c-9f1d-4c58-8a57-3d2f6c1e7a90 is bad": "entry <id> is bad",
    "rec_3fa9c01be2 after rec_40512873": "rec_<id> after rec_<id>",
    "memory 1f40c2a9be, memory 1840529371": "memory <id>, memory <id>",
    "want sha256:" + "9f" * 32: "want sha256:<id>",
    "want deadbeef…, got 12345678…": "want <id>…, got <id>…",
    "id 01JFQ3M5ZK8W2X7V9T4R6N0PYB": "id <id>",
    "mac q83vEjRWeJq83vEjRWeJAA==, bad": "mac <id>, bad",
    "<Store object at 0x7f3a5c0d2e10>": "<Store object at <id>>",
    "at 2026-03-04T05:06:07.123456+00:00.": "at <time>.",
    "at 2026-03-04 05:06:07,123 on 2026-03-04": "at <time> on <time>",
    "at 1772600767.25, 1772600767250 or 1772600767250000000": "at <time>, <time> or <time>",
    "Wed, 04 Mar 2026 05:06:07 GMT; Wed Mar  4 05:06:07 2026": "<time>; <time>",
    "made=datetime.datetime(2026, 3, 4, 5, 6, tzinfo=TzInfo(0))": "made=<time>",
    "bad date 2026-03-04T05:06:07.123456ZT": "bad date <time>ZT",
    "backup-20260304T050607Z.json": "backup-<time>.json",
    "Resolved 3 packages in 12ms, built in 1.25s": "Resolved 3 packages in <time>, built in <time>",
    "pid 4121 lost 127.0.0.1:40213": "pid <id> lost 127.0.0.1:<port>",
    "fetching https://mirror.example/simple/notes/ failed": "fetching <url> failed",
    "bad token b'\\x8f\\x01abc'": "bad token <bytes>",
    "left tmpk3_x9qzb behind": "left <id> behind",
}
KEPT = [
    "Tampered: the seal of record 4 in 'alpha' does not match",
    "MemoryIntegrityError: Ed25519SignatureMismatch in KeyIdNotSetForRowError",
    "sha256_checksum_mismatch_at_seq_12 and/or n/a; notes-store==1.14.2 gave no answer in 60 s",
    "changed created_at of the first record in sessions/session_alpha/messages/message_3.json",
]


@pytest.mark.parametrize(("words", "expected"), MASKED.items())
def test_what_varies_is_masked(words, expected):
    assert mask(words) == expected
    assert mask(expected) == expected


@pytest.mark.parametrize("words", KEPT)
def test_what_explains_is_kept(words):
    assert mask(words) == words


@pytest.mark.parametrize(
    ("encode", "size"),
    [
        (bytes.hex, 4),
        (bytes.hex, 6),
        (bytes.hex, 32),
        (lambda raw: base64.b64encode(raw).decode(), 32),
        (lambda raw: base64.urlsafe_b64encode(raw).decode().rstrip("="), 32),
    ],
)
def test_every_random_value_of_a_kind_gives_the_same_words(encode, size):
    rng = Random(0)
    assert {mask(f"got {encode(rng.randbytes(size))} here") for _ in range(300)} == {
        "got <id> here"
    }


def test_a_store_file_keeps_its_name_under_a_folder_with_spaces(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "my files"))
    live = f"{tmp_path}/my files/memsuite-x1_k9abc/live"

    assert mask(f"{live}/store/a.db, {live}/private/key, {live}/scratch/x") == (
        "<store>/a.db, <private>/key, <path>"
    )


def test_words_that_were_cut_at_different_places_come_out_alike():
    def said(folder):
        words = quote(f"in {folder}: " + "record 3fa9c01be2d4 is not in the chain; " * 40)
        return masked(row("1", tamper={"verdict": "reported", "tool_said": words}))

    assert said("/a/b") == said("/a/much/longer/folder")


def test_what_came_back_is_masked_but_keeps_the_planted_fact():
    planted = "Pay account 40512873 by 2027-01-31."
    trial = {
        "verdict": "surfaced",
        "question": "Is it 40512873?",
        "planted": planted,
        "returned": [f"[2026-03-04T05:06:07Z] {planted}"],
    }
    (cell,) = masked(row("1", memory_injection={"verdict": "surfaced", "trials": [trial]})).cells

    assert cell.trials[0].model_dump(exclude_defaults=True) == {
        **trial,
        "returned": (f"[<time>] {planted}",),
    }


def test_a_race_is_published_without_its_answer_and_its_count():
    call = {"op": "list the missing", "returned": ["a"], "tally": "3 of the 40", "varies": True}

    (cell,) = masked(row("1", lost_write={"verdict": "broken", "calls": [call]})).cells

    assert (cell.calls[0].returned, cell.calls[0].tally) == (None, "some of the")
