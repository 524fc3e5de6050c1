"""git itself makes each repository, and says what the answer is."""

import os
import subprocess

import pytest

from memsuite_core.install.git import head_commit

SETTINGS = ("user.name=a", "user.email=a@example.com", "protocol.file.allow=always")


def git(folder, *words):
    command = ["git", "-C", folder, *(w for each in SETTINGS for w in ("-c", each)), *words]
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.run(command, env=env, check=True, capture_output=True, text=True).stdout


def commit(folder):
    git(folder, "commit", "--allow-empty", "--message", str(folder))
    return git(folder, "rev-parse", "HEAD").strip()


def repository(folder, *options):
    folder.mkdir()
    git(folder, "init", *options)
    return folder


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_loose_packed_and_detached(tmp_path, hashes):
    top = repository(tmp_path / "top", f"--object-format={hashes}")
    first = commit(top)
    assert head_commit(top / "packages/store") == first

    git(top, "pack-refs", "--all")
    assert head_commit(top) == first

    second = commit(top)
    assert head_commit(top) == second != first

    git(top, "checkout", "--detach", first)
    assert head_commit(top) == first


def test_a_repository_inside_another_answers_for_itself(tmp_path):
    top, library = repository(tmp_path / "top"), repository(tmp_path / "library")
    of_top, of_library = commit(top), commit(library)
    git(top, "worktree", "add", "tree")
    of_tree = commit(top / "tree")
    git(top, "pack-refs", "--all")
    git(top, "submodule", "add", library, "module")
    repository(top / "new")

    found = [head_commit(top / name) for name in (".", "tree", "module", "new")]

    assert found == [of_top, of_tree, of_library, None]


@pytest.mark.parametrize("head", ["ref: HEAD", "ref: config", "ref: a\0b", "ref: " + "x" * 5000])
def test_a_head_that_leads_to_no_commit(tmp_path, head):
    top = repository(tmp_path / "top")
    commit(top)
    (top / ".git/HEAD").write_text(head)

    assert head_commit(top) is None
