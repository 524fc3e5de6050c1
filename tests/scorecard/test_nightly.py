import json
import shutil

import pytest

from memsuite_core.reports.formats.json import SCORECARD, read_results
from tests.scorecard.diary import publish, write_target
from tests.scorecard.keys import private_pem
from tests.scorecard.rows import outline
from tests.scorecard.runner import WORKFLOW, Night, git
from tests.support.command import ROOT, memsuite

PROJECT = ("memsuite_core", "attacks", "embedder", "guard", "docs", "requirements")
PROJECT_FILES = ("README.md", "LICENSE", "pyproject.toml", ".gitignore")


def test_a_stores_code_runs_with_no_secret_and_no_write_permission():
    assert WORKFLOW["permissions"] == {}
    assert "env" not in WORKFLOW
    running_stores = [job for job in WORKFLOW["jobs"].values() if "memsuite scorecard" in str(job)]

    (job,) = running_stores
    assert job["permissions"] == {"contents": "read"}
    assert "secrets" not in json.dumps(job)
    assert "github.token" not in json.dumps(job)
    assert job["steps"][0]["with"] == {"persist-credentials": False}


@pytest.fixture
def clone(tmp_path):
    """The project with two small stores for a roster, measured and pushed to a bare remote."""
    clone = tmp_path / "clone"
    for name in PROJECT:
        shutil.copytree(ROOT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in PROJECT_FILES:
        shutil.copy(ROOT / name, clone)
    for name, more in {"album": "system_packages: postgresql", "diary": ""}.items():
        publish(tmp_path / name, "1.0", checks_seals=False)
        write_target(clone / "adapters" / name, tmp_path / name, "1.0", more)
    for command in ("scorecard", "render"):
        run = memsuite(command, cwd=clone, env={"MEMSUITE_CACHE": tmp_path / "cache"})
        assert run.status == 0, run.stderr
    git(tmp_path, "init", "--bare", "--initial-branch=main", "remote.git")
    git(clone, "init", "--initial-branch=main")
    git(clone, "add", "--all")
    git(clone, "commit", "--message=Start")
    git(clone, "remote", "add", "origin", tmp_path / "remote.git")
    git(clone, "push", "--set-upstream", "origin", "main")
    return clone


@pytest.mark.slow
def test_the_results_the_readme_and_the_site_follow_the_stores(tmp_path, clone):
    secrets = {"MEMSUITE_SIGNING_KEY": private_pem()}

    def night(failing=(), lost=()):
        """Returns the run, and the files that it changed in the remote."""
        before = git(clone, "rev-parse", "HEAD")
        run = Night(tmp_path, tmp_path / "remote.git", secrets, lost)
        assert run.failed == list(failing), run.log
        git(clone, "pull", "--ff-only")
        assert memsuite("render", "--check", cwd=clone).status == 0
        deployed = run.site / "scorecard.json"
        assert deployed.read_bytes() == (clone / SCORECARD).read_bytes()
        assert (run.site / "index.html").read_text() == (clone / "docs/site/index.html").read_text()
        assert memsuite("verify", deployed, "--key", run.site / "public-key.pem").status == 0
        return run, set(git(clone, "diff", "--name-only", before).splitlines())

    outputs = {str(SCORECARD), "README.md", "docs/scorecard.md", "docs/site/index.html"}

    publish(tmp_path / "diary", "1.1", checks_seals=True)
    run, changed = night()
    fixed = read_results(clone / SCORECARD)
    assert outline(fixed) == [("1.0", "pinned"), ("1.0", "pinned"), ("1.1", "newest")]
    assert [row.cells[0].verdict for row in fixed.rows] == ["accepted", "accepted", "rejected"]
    assert "### diary 1.0 to 1.1" in run.summary
    assert "tamper: was accepted (served), now rejected at read" in run.summary
    assert outputs <= changed
    for name in outputs:
        added = git(clone, "diff", "HEAD~", "--", name).splitlines()
        assert any(line.startswith("+") and "1.1" in line for line in added), name
    assert "results/site.json" in changed
    assert "(https://keepers.github.io/memories/badges/diary.svg)" in (
        (run.site / "stores/diary.html").read_text()
    )
    assert "uses: Keepers/memories@v1" in (run.site / "index.html").read_text()
    assert run.log.count("--no-install-recommends postgresql postgresql-16-pgvector") == 1

    run, changed = night()
    assert (changed, git(clone, "rev-list", "--count", "HEAD")) == (set(), "2")
    assert "No cell changed." in run.summary

    shutil.rmtree(tmp_path / "diary")
    run, changed = night(failing=["album", "diary"], lost=["album"])
    stale = read_results(clone / SCORECARD)
    assert [row.cells for row in stale.rows] == [row.cells for row in fixed.rows]
    assert stale.rows[0].stale == "its job handed in nothing"
    assert all("the install step failed" in row.stale for row in stale.rows[1:])
    assert run.summary.count("now stale") == 3
    assert outputs <= changed
    assert "stale" in (run.site / "index.html").read_text().lower()
