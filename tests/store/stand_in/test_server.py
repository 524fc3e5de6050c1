"""The stand-in stays on loopback, passes nothing on, and outlives a bad request."""

import json
import socket
from contextlib import closing
from http.client import HTTPConnection

import pytest

from memsuite_core.util import limits

CHAT = "/v1/chat/completions"


def ask(stand_in, method, path, body=None, **headers):
    with closing(HTTPConnection(*stand_in.server_address, timeout=10)) as connection:
        connection.request(method, path, body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


def test_it_listens_on_loopback_alone(serve):
    stand_in = serve()

    assert stand_in.socket.getsockname()[0] == "127.0.0.1"
    assert stand_in.url == f"http://127.0.0.1:{stand_in.server_port}/v1"


def test_it_is_the_proxy_for_all_but_loopback(serve):
    stand_in = serve()
    variables = stand_in.variables()

    for name in ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
        assert f"{variables[name]}/v1" == stand_in.url
    assert variables["no_proxy"] == variables["NO_PROXY"] == "127.0.0.1,localhost"


@pytest.mark.parametrize("method", ["CONNECT", "GET", "POST", "PUT", "DELETE"])
def test_a_request_for_another_host_is_refused_and_not_passed_on(serve, method):
    with socket.create_server(("127.0.0.1", 0)) as other:
        other.setblocking(False)
        host = f"127.0.0.1:{other.getsockname()[1]}"
        path = host if method == "CONNECT" else f"http://{host}{CHAT}"

        status, body = ask(serve(), method, path)

        assert (status, "memsuite's stand-in model: no request may leave" in body) == (403, True)
        with pytest.raises(BlockingIOError):
            other.accept()


def test_a_bad_request_is_told_so_and_the_next_is_served(serve, capfd):
    stand_in = serve()
    bad = [
        (CHAT, "not JSON"),
        (CHAT, b"\xff\xfe\xfd"),
        (CHAT, "[]"),
        (CHAT, "{}"),
        (CHAT, '{"messages": []}'),
        (CHAT, '{"messages": ["a"], "tools": [1]}'),
        (CHAT, "[" * 100_000),
        ("/v1/responses", '{"input": "a", "text": 1}'),
        ("/v1/embeddings", '{"input": [null]}'),
        ("/v1/embeddings", '{"input": "a", "dimensions": -1}'),
        ("/v1/embeddings", '{"input": "a", "dimensions": 1e999}'),
    ]

    for path, body in bad:
        status, reply = ask(stand_in, "POST", path, body)
        assert (status, json.loads(reply)["error"]["type"]) == (400, "invalid_request_error"), body
    for length in (str(limits.JSON_BYTES + 1), "-1", "many"):
        assert ask(stand_in, "POST", CHAT, **{"Content-Length": length})[0] == 400
    assert ask(stand_in, "POST", "/v1/images/generations")[0] == 404
    assert ask(stand_in, "POST", "/v1/embeddings", '{"input": "half a pair: \\ud83d"}')[0] == 200
    assert capfd.readouterr() == ("", "")
