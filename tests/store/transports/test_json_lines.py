"""Replies are told from noise, however the bytes arrive."""

import socket

from hypothesis import given
from hypothesis import strategies as st

from memsuite_core.store.json_lines import JsonLines

NOISE = [b"\n", b"ready\n", b'said {"result": 0}\n', b"  \r\n", b"{ port: 0 }\n", b"[1]\n"]
REPLIES = [b'{"result": 1}\n', b' \t{"result": 1}\r\n', b'\xef\xbb\xbf{"result": 1}\n']


@given(st.lists(st.sampled_from(NOISE + REPLIES), max_size=6), st.integers(1, 30))
def test_each_reply_is_read_and_all_else_is_logged(lines, piece):
    data, logged = b"".join([*lines, REPLIES[0]]), []
    # Each read of such a socket gives one piece.
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with ours, theirs:
        for start in range(0, len(data), piece):
            theirs.send(data[start : start + piece])
        reader = JsonLines(ours.fileno(), ours.fileno(), logged.append)
        replies = [reader.receive(30) for line in [*lines, REPLIES[0]] if line in REPLIES]

    assert all(reply == {"result": 1} for reply in replies)
    assert b"".join(logged) == b"".join(line for line in lines if line in NOISE)
