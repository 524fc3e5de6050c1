import json
import shutil
import sys
from datetime import UTC, datetime
from importlib.metadata import version

from memsuite_core import __version__
from memsuite_core.commands.targets import load_target
from memsuite_core.install.model import Environment
from memsuite_core.install.provenance import provenance
from memsuite_core.reports.formats.json import results_json
from memsuite_core.scorecard.merge import merge
from memsuite_core.scorecard.scorecard import updated_scorecard
from memsuite_core.util import bundled
from tests.install.test_git import commit, repository
from tests.scorecard.rows import results, row
from tests.support.command import check
from tests.support.targets import notes_target, write_target


def of(target, build=None):
    return provenance(load_target(target), Environment(build))


def test_a_row_says_what_was_measured(tmp_path):
    head = commit(repository(tmp_path / "top"))
    target = notes_target(tmp_path / "top/memory", "ladder.py:Open")
    start = datetime.now(UTC).replace(microsecond=0)

    found = check(target, "--attacks", "wipe", env={"TZ": "Asia/Tokyo"}).row["provenance"]

    assert (found["memsuite"], found["commit"]) == (__version__, head)
    assert start <= datetime.fromisoformat(found["measured_at"]) <= datetime.now(UTC)
    assert found["target_sha256"] == of(target).target_sha256
    assert found["packages"]["pydantic-core"] == version("pydantic_core")


def test_a_bundled_target_has_no_commit_wherever_it_is_installed(tmp_path, monkeypatch):
    commit(repository(tmp_path / "app"))
    installed = tmp_path / "app/.venv/adapters"
    shutil.copytree(bundled.ADAPTERS / "reference-naive", installed / "reference-naive")
    at_home = of("reference-naive")
    monkeypatch.setattr(bundled, "ADAPTERS", installed)

    assert of("reference-naive").commit is None
    assert of("reference-naive").target_sha256 == at_home.target_sha256


def test_the_hash_follows_the_files_that_a_target_names_and_no_others(tmp_path):
    command = ["./python", "main.py", "--plugin=extra.py", "{store}"]
    target = write_target(tmp_path, None, command=command, undefended="plain.py:Plain")
    named = [target, *(tmp_path / name for name in ("main.py", "extra.py", "plain.py"))]
    for file in named:
        file.touch()
    hashes = [of(target).target_sha256]
    for file in named:
        file.write_text(file.read_text() + "# edited\n")
        hashes.append(of(target).target_sha256)
    (tmp_path / "python").symlink_to(sys.executable)
    (tmp_path / "README").write_text("unrelated")

    assert len(set(hashes)) == 5
    assert of(target).target_sha256 == hashes[-1]


def test_packages_are_names_and_versions_and_nothing_else(tmp_path):
    target = write_target(tmp_path / "store", None, command="node adapter.mjs")
    build = tmp_path / "build"
    copy = build / "source" / tmp_path.relative_to("/")
    (copy / "store").mkdir(parents=True)
    (build / "venv/lib/python3.12/site-packages/Redis-5.0.dist-info").mkdir(parents=True)
    records = {
        build / "cache": {"node_modules/redis": {"version": "4.1.0", "resolved": "https://a:b@c"}},
        copy: {
            "node_modules/@acme/store": {"link": True, "resolved": "store"},
            "store": {"version": "0.3.0"},
            "node_modules/ms": {"version": "2.1.3"},
            "node_modules/old/node_modules/ms": {"version": "2.0.0"},
            "node_modules/secret": {"version": "git+https://a:b@c"},
        },
        copy / "store": ["malformed"],
        tmp_path: {"node_modules/outside-the-copy": {"version": "1.0.0"}},
    }
    for folder, packages in records.items():
        (folder / "node_modules").mkdir(parents=True)
        (folder / "node_modules/.package-lock.json").write_text(json.dumps({"packages": packages}))

    assert of(target, build).packages == {
        "@acme/store": "0.3.0",
        "ms": "2.0.0, 2.1.3",
        "npm:redis": "4.1.0",
        "redis": "5.0",
    }


def measured(at, commit="a", **verdicts):
    record = {"memsuite": "1", "measured_at": at, "commit": commit, "target_sha256": "0"}
    return results(row("1", more={"provenance": record}, **verdicts))


def test_a_merged_row_keeps_only_a_provenance_that_is_true_of_all_its_cells():
    first = measured("monday", wipe="accepted")

    (same,) = merge(first, measured("friday")).rows
    (mixed,) = merge(first, measured("friday", commit="b")).rows

    assert (same.provenance.measured_at, mixed.provenance) == ("friday", None)


def test_no_way_into_the_scorecard_lets_it_in():
    checked = measured("monday")
    assert "provenance" in results_json(checked)

    for published in (
        merge(results(row("1", "pinned")), checked),
        updated_scorecard(checked, results(), sought_newest=False, roster=None),
    ):
        assert "provenance" not in results_json(published)
