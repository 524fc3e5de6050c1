"""`memsuite bisect`, with real installs from an index in a folder."""

import re
import zipfile

import pytest

from tests.support.command import check, memsuite
from tests.support.targets import STORES, notes_target

LADDER = (STORES / "ladder.py").read_text()
OPEN, MAC, CHAIN = (f"Store = {name}" for name in ("Open", "ContentMac", "KeyedChain"))
FORGETFUL = "class Store(Open):\n    def write(self, context, text): pass"


class Index:
    def __init__(self, folder):
        self.folder = folder
        self.page = folder / "index/ladder/index.html"
        self.page.parent.mkdir(parents=True)
        (folder / "adapter.py").write_text("from ladder import Store")

    def publish(self, version, code, needs="", link=""):
        wheel = self.page.with_name(f"ladder-{version}-py3-none-any.whl")
        info = f"ladder-{version}.dist-info"
        with zipfile.ZipFile(wheel, "w") as files:
            files.writestr("ladder.py", f"{LADDER}\n{code}\n")
            files.writestr(
                f"{info}/METADATA",
                f"Metadata-Version: 2.1\nName: ladder\nVersion: {version}\n{needs}",
            )
            files.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            files.writestr(f"{info}/RECORD", "")
        with self.page.open("a") as page:
            page.write(f'<a href="{wheel.name}" {link}>{wheel.name}</a>\n')

    def target(self, *options, **keys):
        keys = {"package": "ladder", "install": ["ladder==1.0", *options], **keys}
        file = notes_target(self.folder, "x", **keys)
        file.write_text(file.read_text().replace(f"{STORES}/x", "adapter.py:Store"))
        return file


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMSUITE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    monkeypatch.setenv("UV_DEFAULT_INDEX", (tmp_path / "index").as_uri())
    monkeypatch.setenv("UV_OFFLINE", "1")
    return Index(tmp_path)


def bisect(target, start, end, attacks="tamper"):
    return memsuite("bisect", target, "--from", start, "--to", end, "--attacks", attacks)


def last_lines(run, count=1):
    return run.stdout.splitlines()[-count:]


@pytest.mark.slow
def test_each_cell_is_followed_to_its_own_release(index):
    history = {"1.0": OPEN, "1.9": OPEN, "1.10rc1": MAC, "1.10": MAC, "1.10.post1": CHAIN}
    for version, code in (history | {"2.0": CHAIN}).items():
        index.publish(version, code)
    target = index.target("--no-index", "--find-links index/ladder")

    run = bisect(target, "latest", "1.0", "tamper,reorder,wipe")

    assert run.status == 0
    assert last_lines(run, 2) == [
        "tamper changed between 1.9 and 1.10.",
        "reorder changed between 1.10 and 1.10.post1.",
    ]
    assert "tamper: was accepted (served), now rejected at read" in run.stdout
    assert len(set(re.findall(r"--seed (\d+)", run.stdout))) == 1
    assert last_lines(bisect(target, "1.9", "1.10rc1")) == [
        "tamper changed between 1.9 and 1.10rc1."
    ]


@pytest.mark.slow
def test_what_cannot_be_judged_is_skipped_and_named(index):
    index.publish("1.0", OPEN, needs="Requires-Dist: absent\n")
    index.publish("1.1", OPEN)
    index.publish("1.2", OPEN, link="data-yanked")
    index.publish("1.3", OPEN, link="data-yanked")
    index.publish("1.4", "raise ImportError('\\n::error::half a release')")
    index.publish("1.5", MAC, "Requires-Python: >=4\n", 'data-requires-python="&gt;=4"')
    index.publish("1.6", FORGETFUL)
    index.publish("1.7", MAC)

    run = bisect(index.target(), "1.0", "1.7")

    skipped = dict(re.findall(r"^Skipped (\S+) for tamper: (.*)", run.stdout, re.MULTILINE))
    assert list(skipped) == ["1.0", "1.4", "1.5", "1.6"]
    assert "absent" in skipped["1.0"] and "control failed" in skipped["1.6"]
    assert "half a release" in skipped["1.4"] and "\n::" not in run.stdout
    assert "Compared only from 1.1 to 1.7: tamper." in run.stdout
    assert run.status == 0
    assert last_lines(run) == [
        "tamper changed between 1.3 and 1.7; the change may lie in what was skipped: 1.4, 1.5, 1.6."
    ]


@pytest.mark.slow
def test_no_change_is_told_apart_from_no_answer(index):
    for version, code in {"1.0": MAC, "1.1": MAC, "1.2": FORGETFUL, "1.3": "?", "1.4": "?"}.items():
        index.publish(version, code)
    target = index.target()

    same, void, neither = (
        bisect(target, *r) for r in [("1.0", "1.1"), ("1.0", "1.2"), ("1.3", "1.4")]
    )

    assert (same.status, same.stdout) == (
        1,
        "No cell changed: 1.0 and 1.1 give the same answers.\n",
    )
    assert void.status == 3 and last_lines(void)[0].startswith("No conclusion")
    assert neither.status == 2 and "neither end" in neither.stderr


@pytest.mark.parametrize(
    ("keys", "end", "message"),
    [
        ({}, "7.7", "--to: no release 7.7 was found"),
        ({}, "latest", "both 1.0"),
        ({}, "1; ls", "is not a version"),
        ({"install": ["./index"]}, "2", "install: bisect has no releases"),
        ({"install": None, "setup": "echo {version}"}, "2", "releases_command: bisect needs"),
        ({"releases_command": "echo 1.0 oops"}, "2", "releases_command: it printed 'oops'"),
    ],
)
@pytest.mark.slow
def test_bad_input_installs_nothing(index, keys, end, message):
    index.publish("1.0", OPEN)

    run = bisect(index.target(**keys), "1.0", end)

    assert run.status == 2 and message in run.stderr
    assert "measuring" not in run.stderr


@pytest.mark.slow
def test_a_command_lists_the_releases_of_a_store_that_no_index_has(index):
    (index.folder / "adapter.py").write_text(
        f"import os, sys\nsys.path.append({str(STORES)!r})\nimport ladder\n"
        "Store = ladder.Open if os.environ['RELEASE'] in ('1.0.0', '1.2.0') else ladder.ContentMac"
    )
    listing = """echo '["2.0.0", "1.10.0", "1.10.0-next.1", "1.2.0", "1.0.0"]'"""
    target = index.target(
        package=None, install=None, env={"RELEASE": "{version}"}, releases_command=listing
    )

    run = bisect(target, "1.0.0", "2.0.0")

    assert last_lines(run) == ["tamper changed between 1.2.0 and 1.10.0."]


@pytest.mark.slow
@pytest.mark.in_turn(2)
def test_the_release_at_which_openai_agents_stopped_serving_a_plain_item():
    run = bisect("openai-agents-encrypted", "0.21.0", "0.24.0", "strip")

    assert (run.status, last_lines(run)) == (0, ["strip changed between 0.22.3 and 0.23.1."])
    assert "strip: was accepted (served), now accepted (lost)" in run.stdout
    again = re.search(r"To see it: memsuite check (.*)", run.stdout)[1].split()
    assert check(*again).cells["strip"]["effect"] == "lost"
