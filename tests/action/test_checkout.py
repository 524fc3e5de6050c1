"""What the containers get of the checkout."""

import os
import tarfile

import pytest

from memsuite_core.action.checkout import pack
from tests.support.repositories import commit, write


@pytest.fixture
def checkout(tmp_path):
    write(tmp_path / "checkout", {f"src/{number}": "code" for number in range(9)})
    for path in (tmp_path / "checkout").rglob("*"):
        path.chmod(0o755)
    return tmp_path / "checkout"


def packed(checkout, wanted=()):
    archive = checkout.with_name("scratch") / "checkout.tar"
    archive.parent.mkdir()
    withheld = pack(checkout, archive, wanted)
    with tarfile.open(archive) as tar:
        return {entry.name: entry for entry in tar}, [path.name for path in withheld]


def test_every_git_configuration_is_blank(checkout):
    repositories = [".git", ".git/modules/library", "second/.git"]
    for name in [*repositories, "settings"]:
        write(checkout, {f"{name}/HEAD": "main", f"{name}/config": "token"})

    entries, _ = packed(checkout)

    assert [entries[f"{name}/config"].size for name in [*repositories, "settings"]] == [0, 0, 0, 5]


def test_a_checkout_that_only_its_owner_can_read_is_opened(checkout):
    for path in (checkout, *checkout.rglob("*")):
        path.chmod(0o700 if path.is_dir() else 0o600)

    entries, withheld = packed(checkout)

    assert (entries["src"].mode, entries["src/0"].mode, withheld) == (0o755, 0o644, [])


@pytest.mark.slow
def test_a_secret_that_an_earlier_step_wrote_stays_out(checkout):
    commit(checkout)
    write(checkout, {"credentials.json": "secret", "memsuite.yml": "name: made"})
    for name in ("credentials.json", "memsuite.yml", "src/0"):
        (checkout / name).chmod(0o600)

    entries, withheld = packed(checkout, [checkout / "memsuite.yml"])

    assert withheld == ["credentials.json"]
    assert {"credentials.json", "memsuite.yml", "src/0"} - entries.keys() == {"credentials.json"}


def test_a_link_is_not_followed_and_a_pipe_is_not_read(checkout, tmp_path):
    write(tmp_path, {"outside/file": "the runner's"})
    (checkout / "link").symlink_to(tmp_path / "outside")
    os.mkfifo(checkout / "pipe")

    entries, _ = packed(checkout)

    assert entries["link"].issym()
    assert not {"link/file", "pipe"} & entries.keys()
