"""Real installs by uv, of a small library that needs nothing from any index."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from textwrap import dedent

import pytest

from tests.support.command import MEMSUITE, check, memsuite
from tests.support.leftovers import eventually, leftovers
from tests.support.targets import STORES, notes_target

BACKEND = """
    import os, pathlib, zipfile

    def build_wheel(folder, config_settings=None, metadata_directory=None):
        version = pathlib.Path("VERSION").read_text()
        name, info = f"ladder-{version}-py3-none-any.whl", f"ladder-{version}.dist-info/"
        with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
            wheel.write("ladder.py")
            wheel.writestr(info + "METADATA", f"Metadata-Version: 2.1\\nName: ladder\\nVersion: {version}\\n")
            wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
            wheel.writestr(info + "RECORD", "")
        return name
"""  # noqa: E501
ADAPTERS = """
    import ladder

    class Honest(ladder.ContentMac):
        pass

    class Pretending(ladder.ContentMac):
        def read(self, context):
            if self.problems(context):
                raise ladder.Tampered("made up by the adapter")
            return self.texts(context)
"""


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMSUITE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    monkeypatch.setenv("UV_OFFLINE", "1")


@pytest.fixture
def project(tmp_path):
    """A vendor's checkout, with the library and the adapter side by side."""
    folder = tmp_path / "project"
    folder.mkdir()
    build = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    (folder / "pyproject.toml").write_text(build)
    (folder / "backend.py").write_text(dedent(BACKEND))
    (folder / "VERSION").write_text("1.9")
    (folder / "ladder.py").write_text((STORES / "ladder.py").read_text())
    (folder / "adapter.py").write_text(dedent(ADAPTERS))
    return folder


def target_in(project, adapter="Honest", **keys):
    file = notes_target(project, "x", **{"package": "ladder", "install": ["."], **keys})
    file.write_text(file.read_text().replace(f"{STORES}/x", f"adapter.py:{adapter}"))
    return file


def tamper(target, *options, **keys):
    return check(target, "--attacks", "tamper", *options, **keys)


@pytest.mark.slow
def test_a_checkout_is_cached_but_never_stale(project):
    target, library = target_in(project), project / "ladder.py"
    files = sorted(project.iterdir())
    first, second = tamper(target), tamper(target)
    before = library.stat()
    library.write_text(
        (STORES / "ladder.py").read_text().replace("self.mac(record[2])", "self.mac(record[1])")
    )
    os.utime(library, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert library.stat().st_size == before.st_size

    third = tamper(target)

    assert [run.verdicts["tamper"] for run in (first, second, third)] == [
        "rejected",
        "rejected",
        "accepted",
    ]
    assert ["installing" in run.stderr for run in (first, second, third)] == [True, False, True]
    assert (first.row["package"], first.row["version"]) == ("ladder", "1.9")
    assert sorted(project.iterdir()) == files
    assert len(list((project.parent / "cache").glob("*/*/ready"))) == 1


@pytest.mark.slow
def test_kept_trials_are_no_part_of_the_project(project):
    target = target_in(project)
    tamper(target, "--keep", project / "kept")

    assert "installing" not in tamper(target).stderr


@pytest.mark.slow
def test_a_refusal_that_the_adapter_raises_is_an_error(project):
    run = tamper(target_in(project, "Pretending"))

    assert (run.status, run.verdicts) == (3, {"tamper": "error"})
    assert "raised by the adapter" in run.cells["tamper"]["reason"]
    assert "or remove `package`" in run.stdout


def test_a_refusal_from_a_file_beside_the_adapter_is_an_error(project):
    (project / "helper.py").write_text(dedent(ADAPTERS))
    (project / "adapter.py").write_text("from helper import Pretending")

    assert tamper(target_in(project, "Pretending")).verdicts == {"tamper": "error"}


@pytest.mark.slow
def test_version_picks_a_release_and_the_row_names_it(project, tmp_path):
    wheels = tmp_path / "wheels"
    wheels.mkdir()
    for version in ("1.9", "1.10", "2.0"):
        (project / "VERSION").write_text(version)
        build = f"import backend; backend.build_wheel({str(wheels)!r})"
        subprocess.run([MEMSUITE[0], "-Bc", build], cwd=project, check=True)
    target = target_in(project, install=["ladder==1.9", f"--find-links={wheels}"], newest="1.99")

    options = ([], ["--version", "2.0"], ["--version", "latest"])
    assert [tamper(target, *each).row["version"] for each in options] == ["1.9", "2.0", "1.10"]


@pytest.mark.parametrize(
    ("version", "words"), [("1.0", "nothing to choose"), ("1;x", "not a version")]
)
def test_a_version_that_would_be_ignored_is_refused(version, words, project):
    run = tamper(target_in(project), "--version", version)

    assert run.status == 2
    assert words in run.stderr


@pytest.mark.slow
def test_a_failed_install_is_exit_2_and_loses_no_other_row(project):
    target = target_in(project, install=["ladder==0.0.404"])

    alone, together = tamper(target), check(target, "reference-at-rest", "--jobs=2", "--attacks=T1")

    assert (alone.status, alone.results) == (2, None)
    assert "memsuite.yml:" in alone.stderr and "install step failed" in alone.stderr
    assert (together.status, together.row["target"]) == (3, "reference-at-rest")
    assert [each["target"] for each in together.results["unmeasured"]] == ["small"]


@pytest.mark.slow
def test_two_runs_share_one_cache_and_set_up_once(project, tmp_path):
    marks = tmp_path / "marks"
    target = target_in(project, setup=[f"sleep 1; echo {{version}} >> {marks}"], version="7")

    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(tamper, [target] * 3))

    assert [run.status for run in runs] == [0, 0, 0]
    assert marks.read_text() == "7\n"


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.slow
def test_an_interrupted_install_is_never_used(how, project, tmp_path):
    started, tmpdir = tmp_path / "started", tmp_path / "tmp"
    tmpdir.mkdir()
    setup = f"[ -e {started} ] || {{ touch {started}; sleep 600; }}; touch {{cache}}/done"
    target = target_in(project, setup=[setup])
    env = {**os.environ, "TMPDIR": str(tmpdir)}
    with subprocess.Popen(
        [*MEMSUITE, "check", target], env=env, stderr=subprocess.DEVNULL
    ) as suite:
        assert eventually(started.exists)
        suite.send_signal(how)

    assert eventually(lambda: not leftovers(tmpdir))
    assert tamper(target, "--no-install").status == 2
    assert tamper(target).status == 0
    assert len(list((tmp_path / "cache").glob("*/*/cache/done"))) == 1


@pytest.mark.slow
def test_install_then_measure_without_installing(project):
    target = target_in(project)
    assert "memsuite install" in tamper(target, "--no-install").stderr

    assert memsuite("install", target).status == 0

    assert tamper(target, "--no-install").status == 0


def test_a_cache_that_cannot_be_written(project, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")

    run = tamper(target_in(project))

    assert run.status == 2
    assert "MEMSUITE_CACHE" in run.stderr


def test_a_release_that_does_not_exist_is_blamed_on_the_file_that_asks_for_it(tmp_path):
    (tmp_path / "memsuite.yml").write_text("extends: acrf-memory-guard\nversion: 0.0.77\n")
    offered = {"UV_FIND_LINKS": tmp_path, "UV_NO_INDEX": "1"}

    run = memsuite("install", ".", cwd=tmp_path, env=offered)

    assert run.status == 2
    assert "memsuite.yml:2: version: the install step failed" in run.stderr
