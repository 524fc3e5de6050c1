import pytest

from memsuite_core.init.project import identity
from memsuite_core.init.workflow import workflow
from memsuite_core.target.settings import values_of
from tests.init.running import STORES, drafted, workflow_in, written
from tests.support.command import check, memsuite
from tests.support.repositories import FROM_GIT, HATCH, commit, project, write


@pytest.mark.parametrize(
    ("pyproject", "package", "install", "expected"),
    [
        ('[project]\nname = "my-notes"', None, None, ("my-notes", ["."])),
        ('[project]\nname = "my-notes"', "My_Notes", None, ("My_Notes", ["."])),
        ('[project]\nname = "my-notes"', "other", None, ("other", ["other"])),
        ('[project]\nname = "my-notes"', None, [], (None, None)),
        ('[tool.poetry]\nname = "verse"', None, [".[sql]"], ("verse", [".[sql]"])),
        ("[tool.ruff]", None, None, (None, None)),
        ("", None, ["lib[x]>=1.10", "more"], ("lib", ["lib[x]>=1.10", "more"])),
        ("", None, ["a_b-1-py3-none-any.whl"], ("a-b", ["a_b-1-py3-none-any.whl"])),
    ],
)
def test_guesses_package_and_install(tmp_path, pyproject, package, install, expected):
    (tmp_path / "pyproject.toml").write_text(pyproject)

    found = values_of(identity(tmp_path, package, install))

    assert (found.get("package"), found.get("install")) == expected


@pytest.fixture
def monorepo(tmp_path):
    """A workspace with no project at its root, whose members share a namespace."""
    wheel = '[tool.hatch.build.targets.wheel]\npackages = ["acme"]\n'
    from_git = FROM_GIT["hatch-vcs"].format(root="../..").replace("  ", "")
    files = {
        "pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]\n'
        "[tool.uv.sources]\nacme-notes-base = {workspace = true}\n",
        "libs/base/pyproject.toml": project("acme-notes-base", version='dynamic = ["version"]')
        + from_git
        + wheel,
        "libs/base/acme/base/__init__.py": STORES.read_text(),
        "libs/cli/pyproject.toml": project("acme-cli") + HATCH + wheel,
        "libs/cli/acme/cli.py": "",
        "libs/store/pyproject.toml": project("acme-store", 'dependencies = ["acme-notes-base"]')
        + HATCH
        + wheel,
        "libs/store/acme/store/__init__.py": "from acme.base import Refusing\n",
        "templates/pyproject.toml": "{{ not toml",
    }
    write(root := tmp_path / "repository", files)
    commit(root, "v4.5.6")
    return root


@pytest.mark.parametrize(
    ("folder", "adapter", "code", "given", "install"),
    [
        (".", "a.py", "from acme.store import Refusing", {}, ["libs/store"]),
        (".", "a.py", "import acme.base\nfrom acme import store", {}, ["libs/store", "libs/base"]),
        (".", "libs/store/a.py", "import acme.store", {}, ["libs/store"]),
        (".", "libs/store/a.py", "", {}, ["libs/store"]),
        (".", "a.py", "", {"package": "acme-store"}, ["libs/store"]),
        (".", "a.py", "import acme.cli", {"install": ["libs/store"]}, ["libs/store"]),
        ("libs/store", "a.py", "import acme.store", {}, ["."]),
        ("libs/store", "../../a.py", "import acme.store", {}, ["."]),
        (".", "libs/cli/a.py", "import acme.store", {}, ["libs/store"]),
        ("libs", "a.py", "import acme.store", {}, ["./store"]),
    ],
)
def test_finds_the_member_to_install(monorepo, folder, adapter, code, given, install):
    folder = (monorepo / folder).resolve()
    (folder / adapter).write_text(code)

    values = drafted(folder, adapter=f"{adapter}:A", **given).values()

    assert (values["package"], values["install"]) == ("acme-store", install)


@pytest.mark.parametrize(("member", "needs_history"), [("store", True), ("cli", False)])
def test_the_workflow_fetches_history_only_for_a_version_from_git(monorepo, member, needs_history):
    draft = drafted(monorepo, install=[f"libs/{member}"])

    text = workflow(draft.target(), draft.earlier.path, "standard")

    assert ("fetch-depth: 0" in text) == needs_history


def test_the_starter_does_not_take_the_root_of_several_projects_for_the_store(monorepo):
    write(monorepo, {"pyproject.toml": project("everything")})

    assert drafted(monorepo).values().keys() == {"name", "adapter"}


def test_asks_for_the_member_where_no_import_shows_it(monorepo):
    (monorepo / "a.py").write_text("__import__('acme.store')")

    run = memsuite("init", "--adapter", "a.py:A", cwd=monorepo)

    assert run.status == 2 and "--install libs/store" in run.stderr


@pytest.mark.slow
def test_from_the_starter_to_a_row_at_the_root_of_a_workspace(monorepo, tmp_path):
    options = {"cwd": monorepo, "env": {"MEMSUITE_CACHE": tmp_path / "cache"}}
    assert memsuite("init", **options).status == 0
    (monorepo / "memsuite_adapter.py").write_text("from acme.store import Refusing as Adapter\n")

    run = memsuite("init", "--force", **options)

    assert run.status == 0, run.stdout + run.stderr
    assert written(monorepo)["refusals"] == ["acme.base.Forged"]
    assert written(monorepo)["name"] == "acme-store"
    assert "unsafe_load" in run.stdout and "context_leak" in run.stdout
    assert workflow_in(run)[0]["with"]["fetch-depth"] == 0
    checked = check(".", "--attacks", "tamper", **options)
    assert (checked.row["package"], checked.row["version"]) == ("acme-store", "1.2.3")
    assert checked.verdicts == {"tamper": "rejected"}
