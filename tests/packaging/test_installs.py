"""The project installed outside its checkout, in the ways that the docs give."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from uv import find_uv_bin

from memsuite_core.version import __version__
from tests.docs.pointers import pages_named
from tests.scorecard.keys import private_pem
from tests.scorecard.runner import git
from tests.support.command import ROOT, memsuite
from tests.support.targets import write_target

pytestmark = pytest.mark.slow


def uv(*arguments):
    subprocess.run([find_uv_bin(), "--quiet", *arguments], check=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as one commit, so that what is tested need not be committed yet."""
    folder = tmp_path_factory.mktemp("repository")
    for name in git(ROOT, "ls-files", "-z", "-co", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "The work tree")
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built by way of the source archive, which therefore has to be whole too."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--python", sys.executable, "--out-dir", folder, repository)
    (built,) = folder.glob("*.whl")
    return built


def test_the_wheel_has_one_top_level_module_and_every_file(repository, wheel):
    names = set(zipfile.ZipFile(wheel).namelist())

    assert {name.split("/")[0] for name in names} == {
        "memsuite_core",
        f"memsuite_core-{__version__}.dist-info",
    }
    plugins = git(repository, "ls-files", "adapters", "attacks", "embedder", "guard").splitlines()
    engine = git(repository, "ls-files", "memsuite_core").splitlines()
    docs = git(repository, "ls-files", "docs", ":!docs/site", ":!docs/scorecard.md").splitlines()
    carried = {f"memsuite_core/bundled/{name}" for name in plugins + docs}
    assert {name for name in names if name.startswith("memsuite_core/")} == {*engine, *carried}


@pytest.mark.parametrize("source", ["wheel", "repository"])
@pytest.mark.in_turn(2)
def test_an_install_runs_the_main_job(request, tmp_path, source):
    path = request.getfixturevalue(source)
    requirement = path if source == "wheel" else f"git+{path.as_uri()}"
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    pins = ROOT / "requirements/runtime.txt"
    uv("pip", "install", "--python", tmp_path / "venv", "--constraints", pins, requirement)

    def run(*arguments):
        command = [tmp_path / "venv/bin/memsuite", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    done = run("check", "reference-at-rest", "langgraph-sqlite", "--attacks=core", "--json=r.json")
    assert done.returncode == 1, done.stderr
    rows = json.loads((tmp_path / "r.json").read_text())["rows"]
    assert [{c["verdict"] for c in row["cells"]} for row in rows] == [{"rejected"}, {"accepted"}]
    assert run("check", "langgraph-sqlite-guarded", "--attacks=T2").returncode == 0
    assert run("list", "--names").stdout == memsuite("list", "--names").stdout

    for page in pages_named():
        assert run("docs", page).stdout == (ROOT / f"docs/{page}.md").read_text()
    rung = run("docs", "--path", "examples/ladder/rung1_mac.yml").stdout.strip()
    assert rung.startswith(str(tmp_path)) and run("check", rung, "--attacks=T1").returncode == 0


def test_the_lowest_versions_that_are_allowed_run_the_main_jobs(repository, wheel, tmp_path):
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert all(">=" in each for each in needed)
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    # Only what is named here counts as direct.
    uv(
        "pip",
        "install",
        "--python",
        tmp_path / "venv",
        "--resolution=lowest-direct",
        wheel,
        *needed,
    )

    def run(*arguments, status=0, cwd=tmp_path):
        command = [tmp_path / "venv/bin/memsuite", *arguments]
        env = os.environ | {"MEMSUITE_CACHE": str(tmp_path / "cache")}
        done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr

    def verdicts(target, attacks):
        run("check", target, "--attacks", attacks, "--fail-on=none", "--json=r.json")
        (row,) = json.loads((tmp_path / "r.json").read_text())["rows"]
        return [cell["verdict"] for cell in row["cells"]]

    assert verdicts("reference-at-rest", "T1,T2") == ["rejected"] * 2
    # It is installed with the oldest uv, and its records are msgpack.
    assert verdicts("langgraph-sqlite", "T1,unsafe_load") == ["accepted"] * 2
    for server, store in {"postgres": "OnPostgres", "redis": "OnRedis"}.items():
        target = write_target(tmp_path / server, None, server=server, storage="auto")
        adapter = f"{ROOT}/tests/storage/servers/stores.py:{store}"
        target.write_text(f"{target.read_text()}adapter: {adapter}\n")
        assert verdicts(target, "T1,T9") == ["accepted"] * 2
    (tmp_path / "key.pem").write_text(private_pem())
    run("sign", "r.json", "--key=key.pem", "--public-key=public.pem")
    run("verify", "r.json", "--key=public.pem")
    run("render", "--check", cwd=repository)


def test_the_guard_installs_alone_and_an_extra_brings_its_library(repository, tmp_path):
    def python(*words):
        command = [tmp_path / "venv/bin/python", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    source = f"git+{repository.as_uri()}#subdirectory=guard"
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    assert python("-m", "pip", "install", source).returncode == 0
    (installed,) = python("-m", "pip", "freeze").stdout.splitlines()
    assert installed.startswith("memsuite-guard")
    assert list(tmp_path.glob("venv/lib/*/site-packages/memsuite_guard/py.typed"))

    start = "from memsuite_guard import *; Guard([bytes(32)], SqliteHeads('heads.db'))"
    assert python("-c", f"{start}; import memsuite_guard.openai_agents").stderr == ""
    assert "usage: memsuite-guard" in python("venv/bin/memsuite-guard", "--help").stdout
    assert "add the extra [postgres]" in python("-c", f"{start}; PostgresHeads('')").stderr
    assert "add the extra [langgraph]" in python("-c", "import memsuite_guard.langgraph").stderr

    uv("pip", "install", "--python", tmp_path / "venv", f"memsuite-guard[langgraph] @ {source}")
    assert python("-c", "import memsuite_guard.langgraph").stderr == ""


@pytest.mark.in_turn(2)
def test_scripts_run_works_in_a_new_clone_from_any_folder(repository, tmp_path):
    git(tmp_path, "clone", repository, "a clone")
    done = subprocess.run(["a clone/scripts/run"], cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert "reference-at-rest (version 1)\n\nOf 30 attacks: 16 rejected, 10 held" in done.stdout
    assert (
        "langgraph-sqlite (langgraph-checkpoint-sqlite 3.1.2)\n\nRuns an attacker's code"
        in done.stdout
    )
    assert git(tmp_path / "a clone", "status", "--porcelain") == ""
