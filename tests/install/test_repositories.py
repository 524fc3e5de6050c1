"""Each kind of vendor's repository gets a row from the command line, and never a stale one."""

import os
import sys

import pytest

from tests.action.vendor.backend import write_wheel
from tests.scorecard.runner import git
from tests.support import repositories
from tests.support.command import check
from tests.support.repositories import HATCH, LADDER, REPOSITORIES, project, python_store, write

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMSUITE_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def root(tmp_path):
    return tmp_path / "vendor"


def tamper(repository, **keys):
    return check(repository.target, "--attacks=tamper", cwd=repository.root, **keys)


def files_of(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


@pytest.mark.parametrize("kind", REPOSITORIES)
@pytest.mark.in_turn(2)
def test_it_gets_a_row_that_follows_its_source(kind, root):
    repository = REPOSITORIES[kind](root)
    before = files_of(root)

    first = tamper(repository)

    assert (first.verdicts, first.row["version"]) == ({"tamper": "rejected"}, repository.version)
    assert files_of(root) == before
    repository.weaken()
    assert tamper(repository).verdicts == {"tamper": "accepted"}


def test_a_new_tag_is_a_new_version_in_a_linked_worktree_too(root, tmp_path):
    repository = repositories.version_from_git(root, "hatch-vcs", "libs/notes")
    repository.root = tmp_path / "linked"
    git(root, "worktree", "add", repository.root)
    assert tamper(repository).row["version"] == "1.2.3"

    git(repository.root, "commit", "--allow-empty", "-m", "Release again")
    git(repository.root, "tag", "v1.3.0")

    assert tamper(repository).row["version"] == "1.3.0"


def test_a_python_that_a_sibling_needs_is_fetched(root, tmp_path):
    repository = repositories.sibling_by_path(root)
    newer = f"3.{sys.version_info.minor + 1}"
    sibling = project("notes-sibling-base", f'requires-python = ">={newer}"') + HATCH
    proof = f"import sys\nassert sys.version.startswith('{newer}.')\n"
    write(root, {"libs/base/pyproject.toml": sibling, repository.source: proof + LADDER})

    run = tamper(repository, env={"PATH": tmp_path, "PYENV_ROOT": tmp_path, "HOME": tmp_path})

    assert run.verdicts == {"tamper": "rejected"}
    assert "from conda-forge" in run.stderr


def test_a_python_that_the_target_names_is_never_replaced(root):
    repository = python_store(root, ".", project("notes", 'requires-python = ">=3.99"') + HATCH)
    with (root / "memsuite.yml").open("a") as file:
        file.write(f"python: '3.{sys.version_info.minor}'\n")

    run = tamper(repository)

    assert run.status == 2
    assert "Python>=3.99" in run.stderr


def test_a_projects_own_source_of_packages_still_counts(root):
    settings = '[tool.uv]\nrequired-version = "==0.1.0"\nfind-links = ["wheels"]\n'
    pyproject = project("notes", 'dependencies = ["notes-only-here"]') + HATCH + settings
    repository = python_store(root, ".", pyproject, "import notes_only_here\n" + LADDER)
    os.mkdir(root / "wheels")
    write_wheel(root / "wheels", "notes_only_here", "1.0", {"notes_only_here.py": ""})

    assert tamper(repository).verdicts == {"tamper": "rejected"}


def test_a_build_that_takes_a_file_from_above_follows_it(root):
    above = '[tool.hatch.build.targets.wheel.force-include]\n"../../core.py" = "notes/core.py"\n'
    code = "from notes.core import ContentMac, Tampered\n"
    repository = python_store(root, "libs/notes", project("notes") + HATCH + above, code)
    repository.source = root / "core.py"
    write(root, {"core.py": LADDER})
    repositories.commit(root)
    assert tamper(repository).verdicts == {"tamper": "rejected"}

    repository.weaken()

    assert tamper(repository).verdicts == {"tamper": "accepted"}
