import subprocess

import pytest

from tests.roster.rotation import PARTS, chosen, in_turn, touched

FILES = {
    "adapters/bare/memsuite.yml": "adapter: adapter.py:Notes",
    "adapters/strict/memsuite.yml": "adapter: ../bare/adapter.py:Notes",
    "adapters/wrapped/memsuite.yml": "extends: ../strict/memsuite.yml\ninstall: [../../wrapper]",
    "adapters/bare-too/memsuite.yml": "",
    "adapters/reference-one/memsuite.yml": "",
    "tests/roster/expected/bare@1.0.txt": "",
    "wrapper/code.py": "",
}
NAMES = ["bare", "bare-too", "reference-one", "strict", "wrapped"]


def write(root, path, text):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text(text)


@pytest.fixture
def root(tmp_path):
    for path, text in FILES.items():
        write(tmp_path, path, text)
    commit = ["-c", "user.name=t", "-c", "user.email=t@example.invalid", "commit", "-qm", "Start"]
    for arguments in (["init", "-q"], ["add", "."], commit):
        subprocess.run(["git", *arguments], cwd=tmp_path, check=True)
    return tmp_path


def test_the_parts_are_even_and_leave_out_no_target():
    names = {f"store-{number}" for number in range(53)}
    parts = {frozenset(in_turn(names, f"{number:040x}")) for number in range(300)}

    assert sorted(map(len, parts)) == [2] * 19 + [3] * 5 and len(parts) == PARTS
    assert set().union(*parts) == names


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("adapters/bare/adapter.py", {"bare", "strict", "wrapped"}),
        ("adapters/bare-too/memsuite.yml", {"bare-too"}),
        ("tests/roster/expected/bare@1.0.txt", {"bare"}),
        ("wrapper/code.py", {"wrapped"}),
        ("README.md", set()),
    ],
)
def test_a_change_brings_in_each_target_that_rests_on_it(root, path, expected):
    write(root, path, "changed")

    assert touched(root, NAMES, "HEAD") == expected
    assert chosen(root, NAMES, None, "HEAD") >= expected | {"reference-one"}


def test_the_roster_can_be_named(root):
    assert len(chosen(root, NAMES, None, "HEAD")) <= 2
    assert chosen(root, NAMES, "all", "HEAD") == set(NAMES)
    assert chosen(root, NAMES, "bare,strict", "HEAD") == {"bare", "strict"}


@pytest.mark.parametrize(("roster", "since"), [("bear", "HEAD"), (None, "no-such-commit")])
def test_a_slip_is_refused_rather_than_measuring_less(root, roster, since):
    with pytest.raises(pytest.UsageError):
        chosen(root, NAMES, roster, since)


def test_a_copy_with_no_history_measures_a_part_too(tmp_path):
    write(tmp_path, "results/scorecard.json", "{}")

    assert len(chosen(tmp_path, [f"store-{n}" for n in range(48)], None, "HEAD")) == 2
