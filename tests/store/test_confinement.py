"""A store can write only in memsuite's folders, its cache, and what its target lists."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.command import MEMSUITE, check
from tests.support.targets import STORES, write_target

pytestmark = pytest.mark.slow  # They need Landlock.

LAYOUT = {"kind": "files", "path": "{context}.txt", "separator": "\n"}
# Landlock stacks at most 16 sets of rules, so after these it is not to be had.
WITHOUT_LANDLOCK = """
import os, sys
from landlockpy import AccessFS, AccessNet, Ruleset
while True:
    rules = Ruleset(handled_fs=AccessFS.MAKE_BLOCK | AccessFS.REFER, handled_net=AccessNet.NONE)
    rules.allow_path("/", AccessFS.REFER)
    try:
        rules.restrict()
    except OSError:
        os.execv(sys.argv[1], sys.argv[1:])
"""


@pytest.fixture
def project(tmp_path):
    """Deep enough that no name can climb out of the test's own folder."""
    folder = tmp_path.joinpath(*"abcdefghi", "project")
    (folder / "logs").mkdir(parents=True)
    (folder / "logs/app.log").write_text("the user's own")
    shutil.copy(STORES / "logging_command.py", folder)
    return folder


def command_target(project, *flags, **keys):
    command = [sys.executable, "-IS", "logging_command.py", *flags]
    return write_target(project, None, command=command, storage=LAYOUT, **keys)


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("attacks", ["tamper", "erase_spill"])
def test_a_denied_write_names_the_two_keys_that_allow_it(attacks, project, tmp_path):
    target = command_target(project)
    before = files_in(tmp_path)

    run = check(target, "--attacks", attacks)

    assert run.status == 3
    assert "`writable`" in run.cells[attacks]["reason"] and "`build`" in run.stdout
    assert files_in(tmp_path) == before


def test_a_store_that_goes_on_after_a_denial_is_measured_and_harms_nothing(project, tmp_path):
    target = command_target(project, "--quiet")
    before = files_in(tmp_path)

    run = check(target, "--attacks", "path_escape,erase_spill")

    assert run.verdicts["erase_spill"] == "held"
    assert files_in(tmp_path) == before


def test_writable_opens_one_folder_and_a_denial_is_not_the_stores_defence(project, tmp_path):
    shutil.rmtree(project / "logs")
    target = command_target(project, writable="logs")
    before = files_in(tmp_path)

    run = check(target, "--attacks", "truncate,path_escape")

    assert run.verdicts == {"truncate": "accepted", "path_escape": "n/a"}
    assert "the store was denied a write" in run.cells["path_escape"]["reason"]
    made = files_in(tmp_path).keys() - before.keys()
    assert project / "logs/alpha.log" in made
    assert all(path.is_relative_to(project / "logs") for path in made)


def test_with_build_it_writes_in_the_copy(project, tmp_path):
    (project / "Makefile").touch()
    target = command_target(project, build="true")
    before = files_in(project)

    run = check(target, "--attacks", "erase_spill", env={"MEMSUITE_CACHE": tmp_path / "cache"})

    assert run.verdicts == {"erase_spill": "held"}
    assert files_in(project) == before


def test_a_writable_path_may_hold_the_users_number(project):
    check(command_target(project, writable=["logs", "locks-{uid}"]), "--attacks", "truncate")

    assert (project / f"locks-{os.getuid()}").is_dir()


def test_a_missing_file_under_writable_is_refused(project):
    run = check(command_target(project, writable="state.json"))

    assert run.status == 2
    assert "writable: there is no" in run.stderr and "Make it first" in run.stderr


@pytest.mark.parametrize("line", ["pass", "open(__file__ + '.log', 'w')"])
def test_a_python_adapter_is_confined_from_its_import_on(line, tmp_path):
    (tmp_path / "mine.txt").write_text("the user's own")
    (tmp_path / "adapter.py").write_text(
        f"import multiprocessing, os\n{line}\n"
        "class Store:\n"
        "    def __init__(self, store, private):\n"
        "        multiprocessing.Lock(), open(os.devnull, 'w')\n"
        "    def write(self, context, text):\n"
        "        os.truncate(os.path.dirname(__file__) + '/mine.txt', 0)\n"
        "    def read(self, context): return []\n"
    )
    (tmp_path / "memsuite.yml").write_text("name: small\nadapter: adapter.py:Store\n")

    run = check(tmp_path, "--attacks", "tamper")

    said = run.stdout + run.stderr
    assert run.status == (3 if line == "pass" else 2)
    assert ("mine.txt" if line == "pass" else "adapter.py.log") in said and "`writable`" in said
    assert (tmp_path / "mine.txt").read_text() == "the user's own"


def test_without_landlock_a_command_gets_no_name_that_could_do_harm(project, tmp_path):
    target = command_target(project)
    arguments = ["check", target, target, "--attacks", "path_escape,erase_spill"]

    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_LANDLOCK, *MEMSUITE, *arguments],
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stderr.count("this system lacks Landlock") == 1
    assert "a name with `../` could reach your own files" in done.stdout
    assert (project / "logs/app.log").read_text() == "the user's own"
    files = list(tmp_path.rglob("*.log"))
    assert files and {path.parent for path in files} == {project / "logs"}
