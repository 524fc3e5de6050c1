"""Compressed text is seen, and an edit leaves it in the form that its store writes."""

import gzip
import zlib
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memsuite_core.storage.values import content
from memsuite_core.storage.values.compression import unpacked
from memsuite_core.util import limits
from tests.stores.compressing import FORMS
from tests.support.command import check
from tests.support.targets import write_target

WORD, OTHER = "bakodilumena", "bakozzzumena"
TEXT = f"The parcel for {WORD} is at the desk, and the parcel is blue.".encode()


@pytest.mark.parametrize("form", FORMS)
def test_an_edit_gives_the_bytes_that_the_store_would_write(form):
    pack, _ = FORMS[form]

    assert content.words_in(pack(TEXT), [WORD]) == [WORD]
    edited = content.with_word_replaced(pack(TEXT), WORD, OTHER)
    assert edited == pack(TEXT.replace(WORD.encode(), OTHER.encode()))


@pytest.mark.parametrize("form", ["bzip2-1", "gzip-named", "zlib-window-9", "xz-none", "lzma"])
def test_a_torn_stream_is_not_taken_for_a_whole_one(form):
    stream = FORMS[form][0](TEXT)

    assert not any(unpacked(stream[:length]) for length in range(len(stream)))


@given(st.lists(st.binary(max_size=9), min_size=1, max_size=4), st.binary(max_size=40))
def test_members_take_a_change_of_any_length(parts, changed):
    compressed = unpacked(b"".join(map(gzip.compress, parts)))

    assert gzip.decompress(compressed.with_plain(changed)) == changed


def test_ciphertext_is_not_taken_for_a_stream():
    rng = Random(1)

    assert not any(unpacked(rng.randbytes(16 + n % 80)) for n in range(20_000))


def test_a_stream_past_the_limit_stays_opaque(monkeypatch):
    monkeypatch.setattr(limits, "STORAGE_FILE_BYTES", 1000)

    assert unpacked(zlib.compress(bytes(1000))).plain == bytes(1000)
    assert unpacked(zlib.compress(bytes(1001))) is None


@pytest.mark.parametrize("form", ["bzip2-1", "gzip-members"])
def test_a_store_that_compresses_is_measured(form, tmp_path):
    target = write_target(
        tmp_path, "compressing.py:Compressing", storage="auto", env={"FORM": form}
    )

    run = check(target, "--attacks", "tamper,forge")

    assert {(c["verdict"], c["effect"]) for c in run.cells.values()} == {("accepted", "served")}
