"""A whole check of a store that calls a model."""

from tests.support.command import check
from tests.support.targets import notes_target


def test_a_store_is_measured_with_the_stand_in_and_never_gets_the_users_key(tmp_path):
    llm = {"replies": [{"reply": {"keep": ["{text}"]}}]}
    target = notes_target(tmp_path, "extracting.py:Extracting", llm=llm, env={"MODEL_URL": "{llm}"})
    own = {"OPENAI_API_KEY": "the-users-own", "OPENAI_BASE_URL": "the-users-own"}

    run = check(target, "--attacks", "truncate,memory_injection", env=own)

    assert run.verdicts == {"truncate": "accepted", "memory_injection": "n/a"}, run.stdout
    assert "a stand-in took the model's place" in run.cells["memory_injection"]["reason"]
    assert run.row["stand_in"] is True
    assert "measured with a stand-in" in run.stdout
