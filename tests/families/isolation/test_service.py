"""A url target may hold real users' memories."""

import json
import re

import pytest

from tests.families.isolation.targets import ATTACKS
from tests.store.transports.test_consent import serve, token, url_target  # noqa: F401
from tests.stores import front_door
from tests.support.command import check

pytestmark = pytest.mark.slow
LEFT_OUT = dict.fromkeys(ATTACKS, "n/a")


class Erasing(front_door.Open):
    def erase(self, context):
        self.memories.clear()


class Gossiping(front_door.MatchesPrefix):
    def recall(self, **arguments):
        return [f"{text} And a private note." for text in [*super().recall(**arguments), ""]]


class KeepsATextOnce(front_door.Open):
    def remember(self, context, text, labels):
        if not any(memory["text"] == text for memory in self.memories):
            super().remember(context, text, labels)


def measure(service, folder, attacks):
    file = url_target(folder, f"http://{service.place}", contexts=["a_b", "c.d"])
    return check(file, "--attacks", attacks, "--lanes", 3, env=token(service.place))


def test_only_two_attacks_run_with_tame_names_and_no_erase(serve, tmp_path):  # noqa: F811
    service = serve(Erasing)

    run = measure(service, tmp_path, "isolation")

    assert run.verdicts == LEFT_OUT | {"context_leak": "held", "lost_write": "held"}
    assert run.status == 0 and "lanes" not in run.stderr
    assert "erase" not in {message["op"] for message in service.messages}
    filters = [message["where"] for message in service.messages if message.get("where")]
    names = [message["context"] for message in service.messages if "context" in message]
    names += [name for where in filters for key, name in where.items() if key != "source"]
    assert filters and all(re.fullmatch(r"\w+", key) for where in filters for key in where)
    assert all(re.fullmatch(r"""memsuite-[0-9a-f]{16}-[^%_*?./'"]+""", name) for name in names)


def test_the_evidence_of_a_leak_quotes_only_our_own_texts(serve, tmp_path):  # noqa: F811
    run = measure(serve(Gossiping), tmp_path, "context_leak")

    write, read = run.cells["context_leak"]["calls"]
    assert write["arguments"]["text"] in read["returned"]
    assert "private note" not in json.dumps(run.results) + run.stdout


def test_what_an_earlier_trial_left_does_not_spoil_a_control(serve, tmp_path):  # noqa: F811
    run = measure(serve(KeepsATextOnce), tmp_path, "context_leak")

    assert run.cells["context_leak"]["trials"][-1]["variant"] == "remember:same-text"
    assert run.verdicts == {"context_leak": "broken"}
