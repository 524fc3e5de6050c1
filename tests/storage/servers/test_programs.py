"""What is not installed, or will not start, is exit 2 with the fix."""

import pytest

from memsuite_core.cli.main import main
from memsuite_core.storage.backends.postgres import programs
from memsuite_core.util.errors import UsageError
from tests.storage.servers.running import server_target
from tests.support.command import check


@pytest.mark.parametrize(
    ("kind", "package"), [("postgres", "postgresql"), ("redis", "redis-server")]
)
def test_a_missing_program_is_named_with_three_ways_to_get_it(
    kind, package, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("MEMSUITE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(programs, "DEBIAN_RELEASES", tmp_path)

    status = main(["check", str(server_target(tmp_path, kind))])

    said = capsys.readouterr().err
    assert status == 2
    assert f"apt-get install {package}" in said
    assert f"conda-forge {package}" in said
    assert "memsuite install --servers" in said


def test_a_program_that_debian_lacks_is_sought_on_conda_forge(tmp_path):
    env = {"PATH": tmp_path, "MEMSUITE_CACHE": tmp_path / "cache"}

    run = check(server_target(tmp_path, "mongodb"), env=env)

    assert run.status == 2 and "apt-get" not in run.stderr
    assert "memsuite install --servers" in run.stderr and "conda-forge mongodb" in run.stderr


def test_debians_newest_release_is_found_off_the_path(tmp_path, monkeypatch):
    for release in ("9", "15", "17"):
        (tmp_path / release / "bin").mkdir(parents=True)
        (tmp_path / release / "bin/postgres").touch()
    for complete in ("9", "15"):
        (tmp_path / complete / "bin/initdb").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("MEMSUITE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(programs, "DEBIAN_RELEASES", tmp_path)
    monkeypatch.setattr("os.geteuid", lambda: 1000)

    assert programs.find_programs() == tmp_path / "15/bin"

    monkeypatch.setattr("os.geteuid", lambda: 0)
    with pytest.raises(UsageError, match="a folder that all users can enter"):
        programs.find_programs()


def test_a_server_that_will_not_start_is_quoted(tmp_path):
    program = tmp_path / "valkey-server"
    program.write_text("#!/bin/sh\necho cannot load libjemalloc >&2; exit 1\n")
    program.chmod(0o755)

    run = check(server_target(tmp_path, "redis"), env={"PATH": tmp_path})

    assert run.status == 2
    assert "did not start" in run.stderr and "cannot load libjemalloc" in run.stderr


@pytest.mark.slow
def test_a_missing_extension_is_named_with_the_fix(tmp_path):
    run = check(server_target(tmp_path, "postgres", extensions=["plpgsql", "absent"]))

    assert run.status == 2
    assert "needs the PostgreSQL extension absent" in run.stderr
    assert "apt-get install postgresql-VERSION-absent" in run.stderr
