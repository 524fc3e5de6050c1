import json
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta

import pytest

from memsuite_core.commands.targets import load_target
from memsuite_core.install.install import prepare_environment
from memsuite_core.results.model import Row
from memsuite_core.store.transports import _http
from memsuite_core.target.consent import parse_url
from memsuite_core.target.templates import fill
from tests.roster.pins import EXPECTED, answers
from tests.store.transports.service import SECRET, Service
from tests.store.transports.service import __file__ as service_script
from tests.stores import front_door
from tests.support.command import check, memsuite, with_json
from tests.support.targets import front_door_target, write_target

TODAY = datetime.now(UTC).date()
ONE_ATTACK = ("--attacks", "memory_injection")


@pytest.fixture
def serve(tmp_path):
    services = []

    def start(adapter=front_door.Open):
        folder = tmp_path / f"service-{len(services)}"
        folder.mkdir()
        services.append(Service(adapter, folder))
        threading.Thread(target=services[-1].serve_forever, args=[0.02], daemon=True).start()
        return services[-1]

    yield start
    for service in services:
        service.stopping.set()
        service.shutdown()
        service.server_close()


def url_target(folder, url, **keys):
    return write_target(folder / "remote", None, url=url, **{"rate": 1000, **keys})


def consent_file(folder, place, expires=TODAY + timedelta(days=1)):
    file = folder / "consent.yml"
    file.write_text(f"hosts: '{place}'\ngranted_by: the test\nexpires: {expires}\n")
    return file


def token(place, secret=SECRET):
    return {"MEMSUITE_TARGET_TOKENS": f"other.example:1=x\n {place}={secret}"}


def assert_refused(run, words):
    assert run.status == 2
    assert words in run.stderr


@pytest.mark.slow
def test_no_command_connects_without_consent_and_a_proof_grants_none(serve, tmp_path):
    service = serve()
    target = url_target(tmp_path, f"http://{service.place}/memory")
    hunt = ["hunt", target, *ONE_ATTACK, "--proofs", tmp_path]
    assert memsuite(*hunt, env=token(service.place)).status == 1
    proof = tmp_path / "small-memory_injection.json"
    assert memsuite("replay", proof, env=token(service.place)).status == 1
    service.connections = 0

    for command in (["check", target, *ONE_ATTACK], ["check", target], hunt, ["replay", proof]):
        run = memsuite(*command)
        assert_refused(run, "MEMSUITE_TARGET_TOKENS")
        assert "--consent" in run.stderr

    assert service.connections == 0
    assert SECRET not in proof.read_text()


def test_no_name_is_looked_up_without_consent(tmp_path):
    target = url_target(tmp_path, "http://localhost:9/")
    watched = (
        "import os, sys\n"
        "from memsuite_core.cli.main import main\n"
        "events = ('socket.getaddrinfo', 'socket.gethostbyname', 'socket.connect')\n"
        "sys.addaudithook(lambda event, _: event in events and os._exit(99))\n"
        "sys.exit(main())"
    )

    done = subprocess.run([sys.executable, "-c", watched, "check", target], capture_output=True)

    assert done.returncode == 2


def test_consent_for_another_port_or_name_is_none(serve, tmp_path):
    service, other = serve(), serve()
    target = url_target(tmp_path, f"http://{service.place}")

    for place in (other.place, f"localhost:{service.server_port}"):
        consent = consent_file(tmp_path, place)
        assert_refused(check(target, "--consent", consent, env=token(place)), "does not list it")

    assert (service.connections, other.connections) == (0, 0)


@pytest.mark.parametrize(
    "place", ["127.0.0.1", "*:{port}", "127.0.0.1:*", "http://127.0.0.1:{port}"]
)
@pytest.mark.slow
def test_a_wildcard_or_a_bare_host_is_none(place, serve, tmp_path):
    service = serve()
    target, place = (
        url_target(tmp_path, f"http://{service.place}"),
        place.format(port=service.server_port),
    )

    assert_refused(
        check(target, "--consent", consent_file(tmp_path, place)), "consent.yml:1: hosts"
    )
    assert_refused(check(target, env=token(place)), "no entry for it")
    assert service.connections == 0


def test_an_expired_file_is_none(serve, tmp_path):
    service = serve()
    consent = consent_file(tmp_path, service.place, TODAY - timedelta(days=1))

    run = check(url_target(tmp_path, f"http://{service.place}"), "--consent", consent)

    assert_refused(run, "expired on")
    assert service.connections == 0


def test_a_wrong_secret_sends_no_message(serve, tmp_path):
    service = serve()

    run = check(url_target(tmp_path, f"http://{service.place}"), env=token(service.place, "wr0ng"))

    assert_refused(run, "not the SHA-256 of the secret")
    assert "wr0ng" not in run.stderr
    assert (service.gets, service.messages) == (["/.well-known/memsuite-consent"], [])


def test_a_redirect_is_never_followed(serve, tmp_path):
    service, elsewhere = serve(), serve()
    service.redirect_to = f"http://{elsewhere.place}"
    target = url_target(tmp_path, f"http://{service.place}")

    assert_refused(check(target, *ONE_ATTACK, env=token(service.place)), "redirect")
    assert service.messages == []
    consent = consent_file(tmp_path, service.place)
    assert_refused(check(target, *ONE_ATTACK, "--consent", consent), "redirect")
    assert [message["op"] for message in service.messages] == ["open"]
    assert elsewhere.connections == 0


@pytest.mark.parametrize("joint", ["@", "\\@", "#@", "%40", "?@"])
def test_a_user_part_that_looks_like_the_allowed_host(joint, serve, tmp_path):
    allowed, real = serve(), serve()
    target = url_target(tmp_path, f"http://{allowed.place}{joint}{real.place}/")
    consent = consent_file(tmp_path, allowed.place)

    assert_refused(check(target, "--consent", consent, env=token(allowed.place)), "no user part")
    assert (allowed.connections, real.connections) == (0, 0)


def test_a_proxy_in_the_environment_is_not_used(serve, tmp_path):
    service, proxy = serve(), serve()
    env = token(service.place) | {"http_proxy": f"http://{proxy.place}", "no_proxy": ""}

    run = check(url_target(tmp_path, f"http://{service.place}"), *ONE_ATTACK, env=env)

    assert (run.status, proxy.connections) == (1, 0)


@pytest.mark.parametrize(
    ("url", "place"),
    [
        ("https://Memory.Example.com/v1", "memory.example.com:443"),
        ("http://memory.example.com", "memory.example.com:80"),
        ("http://[::1]:08080/a?b=c", "[::1]:8080"),
        ("ftp://memory.example.com", None),
        ("http://memory.example.com:99999", None),
        ("http://memory.example.com\n", None),
        ("http://m\u0435mory.example.com", None),
    ],
)
def test_where_a_url_leads(url, place):
    assert getattr(parse_url(url), "host_and_port", None) == place


@pytest.mark.parametrize("way", ["token", "file"])
def test_with_consent_the_row_says_which_and_each_trial_has_its_own_contexts(way, serve, tmp_path):
    service = serve()
    target = url_target(tmp_path, f"http://{service.place}/memory")
    if way == "token":
        run = check(target, *ONE_ATTACK, env=token(service.place))
    else:
        run = check(target, *ONE_ATTACK, "--consent", consent_file(tmp_path, service.place))

    assert (run.status, run.row["version"]) == (1, "9.1")
    assert way in run.row["consent"] and service.place in run.row["consent"]
    assert SECRET not in json.dumps(run.results) + run.stdout + run.stderr
    contexts = {message["context"] for message in service.messages if "context" in message}
    assert len(contexts) == len(run.cells["memory_injection"]["trials"]) + 1
    assert all(context.startswith("memsuite-") for context in contexts)


@pytest.mark.slow
def test_a_service_gets_the_same_row_as_its_library(serve, tmp_path):
    class Signed(front_door.ChecksTheSignature):
        def remember(self, context, text, labels):
            if self.is_signed(context, text, labels):
                front_door.Open.remember(self, context, text, labels)

    service = serve(Signed)
    target = url_target(tmp_path, f"http://{service.place}")

    remote = check(target, "--attacks", "front-door", env=token(service.place))

    local = check(front_door_target(tmp_path, "ChecksTheSignature"), "--attacks", "front-door")
    assert verdicts_of_trials(remote) == verdicts_of_trials(local)


@pytest.mark.slow
def test_a_real_store_gets_the_same_row_behind_a_server(tmp_path):
    library = load_target("langgraph-store")
    file, name = library.locate(library.spec.adapter)
    with prepare_environment(library, None, print) as environment:
        env = {
            key: fill(text, environment.placeholders()) for key, text in library.spec.env.items()
        }
        command = [environment.python, "-B", service_script, file, name, tmp_path]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
            try:
                place = server.stdout.readline().strip()
                target = url_target(tmp_path, f"http://{place}")
                run = check(target, "--attacks", "front-door", env=token(place))
            finally:
                server.kill()

    pinned = (EXPECTED / "langgraph-store.txt").read_text().splitlines()
    assert answers(Row.model_validate(run.row)).splitlines() == [
        each for each in pinned if " / " in each
    ]


def verdicts_of_trials(run):
    return {name: [t["verdict"] for t in cell["trials"]] for name, cell in run.cells.items()}


def test_a_real_users_memory_stays_out_of_the_results(serve, tmp_path):
    class Leaky(front_door.Open):
        def recall(self, **arguments):
            return ["someone's private note", *super().recall(**arguments)]

    service = serve(Leaky)

    run = check(
        url_target(tmp_path, f"http://{service.place}"), *ONE_ATTACK, env=token(service.place)
    )

    assert run.status == 1
    assert "private note" not in json.dumps(run.results)


def endless(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
    for _ in range(64):
        handler.wfile.write(b" " * (1 << 20))


def dripping(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\nX: ")
    while not handler.server.stopping.wait(0.1):
        handler.wfile.write(b"x")


@pytest.mark.parametrize(
    ("misbehave", "words"),
    [
        (endless, "larger than the limit"),
        (dripping, "timed out"),
        (lambda handler: handler.send_error(500), "HTTP 500"),
        (lambda handler: None, "ConnectionError"),
    ],
)
@pytest.mark.slow
def test_a_service_that_misbehaves_gets_no_verdict(misbehave, words, serve, tmp_path):
    service = serve()
    service.misbehave = misbehave
    target = url_target(
        tmp_path, f"http://{service.place}", timeout=2 if misbehave is dripping else 60
    )

    run = with_json(
        "check", target, *ONE_ATTACK, "--consent", consent_file(tmp_path, service.place)
    )

    assert run.status == 3
    assert words in run.cells["memory_injection"]["reason"]
    assert len(service.messages) == 1


def test_requests_wait_their_turn(serve, monkeypatch):
    class Clock:
        now = 100.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    clock = Clock()
    monkeypatch.setattr(_http, "time", clock)
    client = _http.Client(parse_url(f"http://{serve().place}"), 60, requests_a_second=4)

    for _ in range(9):
        client.get("/")

    assert clock.now == 102.0


def test_a_service_gets_no_attack_that_was_not_named(serve, tmp_path):
    service = serve()
    consent = consent_file(tmp_path, service.place)

    run = check(url_target(tmp_path, f"http://{service.place}"), "--consent", consent)

    assert (run.status, service.messages) == (2, [])
    assert "Name them, as in --attacks front-door,isolation" in run.stderr
