"""`init --mcp`: from a server's command to a target file, with no code."""

import shlex
import shutil
import sys

import pytest

from memsuite_core import UsageError
from memsuite_core.init.mcp import launchers
from memsuite_core.init.mcp.drafting import guess_mapping
from memsuite_core.init.writing import Writer
from memsuite_core.target.settings import values_of
from memsuite_core.util.options import Options
from tests.init.running import comments, described, drafted, text_of, workflow_in, written
from tests.support.command import memsuite
from tests.support.mcp_targets import NOTES, SEARCH, SHELVES, command_of
from tests.support.targets import STORES

IN_STORE = {"NOTES": "{store}"}


def guessed(folder, server, env=IN_STORE, **given):
    draft = drafted(folder, command=shlex.join(command_of(server)), mcp={}, env=env, **given)
    guess_mapping(draft, Options())
    Writer(draft).write()
    return written(folder)["mcp"]


@pytest.fixture(autouse=True)
def in_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_operation_is_found_and_marked_as_a_guess(tmp_path):
    assert guessed(tmp_path, "Notes") == NOTES | {"recall": SEARCH, "empty": ["was not found"]}
    assert all("# guess: " in line for line in text_of(tmp_path).splitlines() if " tool: " in line)


def test_a_set_up_a_name_and_a_read_through_a_listing_are_found(tmp_path):
    mapping = guessed(tmp_path, "Shelves")

    assert {key: mapping[key] for key in ("setup", "write", "read")} == {
        key: SHELVES[key] for key in ("setup", "write", "read")
    }
    assert mapping["empty"] == ["does not exist"]


def test_a_server_with_no_users_is_marked_so(tmp_path):
    guessed(tmp_path, "Flat")

    assert written(tmp_path)["users"] == "false"


def test_where_nothing_works_the_tools_are_comments_and_stand_once(tmp_path):
    for _ in range(2):
        assert guessed(tmp_path, "Weather") == {}
    assert comments(tmp_path).count("Tool: get_forecast(city, days?)") == 1


def test_data_outside_the_stores_folders_is_refused_with_the_fix(tmp_path):
    (tmp_path / "memsuite.yml").write_text("writable: data\n")

    with pytest.raises(UsageError, match=r"outside its folders.*--env 'DATA_DIR=\{store\}'"):
        guessed(tmp_path, "Notes", env={"NOTES": str(tmp_path / "data")})


def test_a_mapping_that_a_person_wrote_stays(tmp_path):
    mapping = guessed(tmp_path, "Notes")

    again = drafted(tmp_path, command="python other.py", mcp={})

    assert again.values()["mcp"] == mapping
    assert "mcp" not in drafted(tmp_path, command="python other.py").values()


@pytest.mark.parametrize(
    ("command", "install", "runs"),
    [
        (
            "uvx notes-server --dir '{store}'",
            ["notes-server"],
            ["notes-server", "--dir", "{store}"],
        ),
        ("uvx notes@1.2 mcp", ["notes==1.2"], ["notes", "mcp"]),
        ("uvx --from notes==2 --with more serve", ["notes==2", "more"], ["serve"]),
        ("pipx run --spec=notes serve", ["notes"], ["serve"]),
    ],
)
def test_a_python_launcher_becomes_an_install(tmp_path, command, install, runs):
    values = drafted(tmp_path, command=command, mcp={}).values()

    assert (values["install"], values["command"]) == (install, runs)
    assert values["package"] == install[0].partition("=")[0]


def test_a_projects_own_script_is_installed(tmp_path):
    project = '[project]\nname = "notes"\n[project.scripts]\nnotes-server = "notes:main"\n'
    (tmp_path / "pyproject.toml").write_text(project)

    values = drafted(tmp_path, command="uv run notes-server", mcp={}).values()

    assert (values["install"], values["command"]) == (["."], ["notes-server"])


@pytest.mark.slow
def test_npx_becomes_a_pinned_install_and_a_real_graph_server_is_mapped(tmp_path):
    command = "npx -y @modelcontextprotocol/server-memory@2026.8.31"
    draft = drafted(tmp_path, command=command, mcp={}, env={"MEMORY_FILE_PATH": "{store}/m.jsonl"})

    assert guess_mapping(draft, Options())
    spec = draft.target().spec
    assert (spec.version, spec.users) == ("2026.8.31", False)
    assert spec.command == ("node", "{cache}/node_modules/.bin/mcp-server-memory")
    assert spec.mcp.operations.keys() >= {"write", "read", "delete_record"}


@pytest.mark.slow
def test_init_command_says_that_a_server_of_the_official_sdk_is_one(tmp_path):
    command = shlex.join([sys.executable, str(STORES / "mcp_sdk.py")])

    with pytest.raises(UsageError, match=r"is an MCP server\. Run: memsuite init --mcp"):
        described(tmp_path, command=command)


@pytest.mark.slow
def test_one_command_takes_a_server_from_nothing_to_a_green_workflow(tmp_path):
    shutil.copy(STORES / "mcp_plain.py", tmp_path / "server.py")
    (tmp_path / "memsuite.yml").write_text("trials: fewer\n")
    flags = ["--env", "NOTES={store}", "--write-baseline", "known.yml", "--force"]

    run = memsuite("init", "--mcp", "python -S server.py Flat", *flags, cwd=tmp_path)

    assert run.status == 0, run.stdout + run.stderr
    assert workflow_in(run)[-1]["with"] == {"target": "memsuite.yml", "baseline": "known.yml"}
    again = ["check", ".", "--baseline", "known.yml", "--attacks", "tamper,crash"]
    assert memsuite(*again, cwd=tmp_path).status == 0


def test_init_command_says_so_of_a_server_that_exits_on_a_line_that_it_cannot_read(tmp_path):
    with pytest.raises(UsageError, match="is an MCP server"):
        described(tmp_path, command=shlex.join(command_of("Strict")))


@pytest.mark.parametrize("offered", ["./dist/index.js", {"other": "a.js", "notes": "b.js"}])
def test_an_npm_package_may_give_its_program_as_a_path_or_by_name(monkeypatch, offered):
    manifest = {"name": "@makers/notes", "version": "1.0.0", "bin": offered}
    monkeypatch.setattr(launchers, "_published", lambda package: manifest)

    settings = launchers.installed_in_place_of(["npx", "-y", "@makers/notes"])

    assert values_of(settings)["command"] == ["node", "{cache}/node_modules/.bin/notes"]


@pytest.mark.slow
def test_a_node_server_that_cannot_start_is_quoted_by_its_error_and_not_its_stack(tmp_path):
    (tmp_path / "server.js").write_text("require('left-out');\n")

    run = memsuite("init", "--mcp", "node server.js", cwd=tmp_path)

    assert run.status == 2 and "Cannot find module 'left-out'" in run.stderr
