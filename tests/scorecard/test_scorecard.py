import pytest

from memsuite_core.reports.formats.json import SCORECARD, read_results, write_results
from tests.scorecard.diary import publish, write_target
from tests.scorecard.rows import outline, results, row
from tests.storage.servers.running import server_target
from tests.support.command import memsuite


@pytest.fixture
def wheels(tmp_path):
    publish(tmp_path / "wheels", "1.0", checks_seals=True)
    return tmp_path / "wheels"


def scorecard(folder, *arguments):
    """Each folder has a cache and temporary files of its own, as another machine would."""
    (folder / "scratch").mkdir(parents=True, exist_ok=True)
    env = {"MEMSUITE_CACHE": folder / "cache", "TMPDIR": folder / "scratch"}
    return memsuite("scorecard", *arguments, cwd=folder, env=env)


@pytest.mark.slow
def test_the_same_release_gives_the_same_bytes_and_one_row(tmp_path, wheels):
    diary = write_target(tmp_path / "diary", wheels, "1.0")
    here, there = tmp_path / "here", tmp_path / "another place"

    assert scorecard(here, diary).status == 0
    again = scorecard(there, diary, "--newest")

    assert (again.status, len(again.stdout.splitlines())) == (0, 1)
    assert (here / SCORECARD).read_bytes() == (there / SCORECARD).read_bytes()
    (only,) = read_results(here / SCORECARD).rows
    assert only.cells[0].tool_said == (
        "Tampered: bad seal in <store>/diary.jsonl (checked by <path>, pid <id>): entry <id> "
        "wants <id>, token <id>, at <time> or <time>, in <diary_store.Diary object at <id>>"
    )


@pytest.mark.slow
def test_history_and_the_capped_newest_release_get_rows(tmp_path, wheels):
    publish(wheels, "0.9", checks_seals=False)
    publish(wheels, "1.1", checks_seals=False)
    publish(wheels, "2.0", checks_seals=True)
    diary = write_target(tmp_path / "diary", wheels, "1.0", "history: [0.8, 0.9]\nnewest: 1.5")

    run = scorecard(tmp_path, diary, "--newest", "--jobs", "2", "--output", "out.json")

    made = read_results(tmp_path / "out.json")
    assert run.status == 3
    assert outline(made) == [("1.0", "pinned"), ("1.1", "newest"), ("0.9", "history")]
    assert [each.cells[0].verdict for each in made.rows] == ["rejected", "accepted", "accepted"]
    assert "--version 1.1 " in made.rows[1].cells[0].reproduce
    assert [each.version for each in made.unmeasured] == ["0.8"]


@pytest.mark.slow
def test_a_failed_install_loses_nobodys_row(tmp_path, wheels):
    working = write_target(tmp_path / "diary", wheels, "1.0")
    broken = write_target(tmp_path / "broken", wheels, "7")
    bystander = row("2", "pinned", target="album")
    write_results(tmp_path / SCORECARD, results(bystander, row("6", "pinned", target="broken")))

    run = scorecard(tmp_path, broken, working)

    made = read_results(tmp_path / SCORECARD)
    assert run.status == 3
    assert outline(made) == [("2", "pinned"), ("6", "pinned", "stale"), ("1.0", "pinned")]
    assert made.rows[0] == bystander
    assert "diary-store==7" in made.rows[1].stale
    assert str(tmp_path) not in made.rows[1].stale


def test_with_nothing_measured_the_file_gives_the_reason(tmp_path, wheels):
    run = scorecard(tmp_path, write_target(tmp_path / "diary", wheels, "1.0"), "--no-install")

    assert run.status == 2
    assert "not installed" in read_results(tmp_path / SCORECARD).unmeasured[0].reason


def test_a_file_that_is_not_results_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")

    assert scorecard(tmp_path, "reference-naive", "--output", "notes.txt").status == 2
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_system_packages_include_the_server(tmp_path, wheels):
    diary = write_target(tmp_path / "diary", wheels, "1.0", "system_packages: npm\nserver: redis")

    assert scorecard(tmp_path, diary, "--system-packages").stdout == "npm redis-server\n"


@pytest.mark.slow
def test_a_server_that_debian_lacks_is_fetched_or_else_leaves_its_row_unmeasured(tmp_path):
    target = server_target(tmp_path, "mongodb")
    env = {"PATH": tmp_path, "MEMSUITE_CACHE": tmp_path / "cache"}
    env |= {"MEMSUITE_CONDA_CHANNEL": (tmp_path / "no-channel").as_uri()}

    run = memsuite("scorecard", target, cwd=tmp_path, env=env)

    assert scorecard(tmp_path, target, "--system-packages").stdout == "\n"
    assert run.status == 2 and "fetching mongodb from conda-forge" in run.stderr
    assert "needs MongoDB" in read_results(tmp_path / SCORECARD).unmeasured[0].reason
