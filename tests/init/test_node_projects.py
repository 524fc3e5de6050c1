import shutil

import pytest

from tests.init.running import comments, described, drafted, written
from tests.support.command import ROOT, check, memsuite
from tests.support.repositories import typescript, write

BUILT = {"name": "@acme/notes", "scripts": {"build": "tsc"}, "devDependencies": {"typescript": "5"}}
BERRY = "YARN_NODE_LINKER=node-modules npx --yes --package @yarnpkg/cli-dist@4 yarn"
FILLED_IN = {
    '// import { Store, Tampered } from "./dist/notes.js";': (
        'import { Notes, Tampered } from "./dist/notes.js";'
    ),
    'throw new Error("open the store in `open`");': (
        "store = new Notes(`${folders.store}/notes.jsonl`, key); console.log('{}');"
    ),
    'throw new Error("save a text in `write`");': "store.add(context, text);",
    'throw new Error("return the texts in `read`");': "return store.list(context);",
    "=> false;": "=> error instanceof Tampered;",
}


def replace_in(file, replacements):
    text = file.read_text()
    for old, new in replacements.items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    file.write_text(text)


@pytest.mark.parametrize(
    ("manifest", "lock", "build"),
    [
        ({"name": "plain"}, {}, None),
        ({"dependencies": {"a": "1"}}, {}, ["npm install"]),
        (BUILT, {"package-lock.json": "{}"}, ["npm ci", "npm run build"]),
        (
            BUILT,
            {"pnpm-lock.yaml": "lockfileVersion: '6.0'"},
            ["npx --yes pnpm@8 install --frozen-lockfile", "npx --yes pnpm@8 run build"],
        ),
        (
            BUILT | {"packageManager": "pnpm@9.1.0+sha512.ab"},
            {"package-lock.json": "{}"},
            ["npx --yes pnpm@9.1.0 install", "npx --yes pnpm@9.1.0 run build"],
        ),
        (
            BUILT,
            {"yarn.lock": "# yarn lockfile v1"},
            ["npx --yes yarn@1 install --frozen-lockfile", "npx --yes yarn@1 run build"],
        ),
        (
            BUILT,
            {"yarn.lock": "__metadata:"},
            [f"{BERRY} install --immutable", f"{BERRY} run build"],
        ),
    ],
)
def test_the_build_follows_the_lock_file(tmp_path, manifest, lock, build):
    write(tmp_path, {"package.json": manifest, **lock})

    assert drafted(tmp_path).values().get("build") == build


@pytest.mark.parametrize(
    ("engines", "files", "node"),
    [
        ("^20 || ^22", {}, "^20 || ^22"),
        (">=18", {".nvmrc": "v22.11.0\n"}, "^22.11.0"),
        (">=18", {".nvmrc": "lts/*\n", ".node-version": "24\n"}, "24"),
    ],
)
def test_the_node_version_is_the_projects(tmp_path, engines, files, node):
    write(tmp_path, {"package.json": {"engines": {"node": engines}}, **files})

    assert drafted(tmp_path).values()["node"] == node


def test_a_range_that_memsuite_cannot_read_is_not_taken_over(tmp_path):
    write(tmp_path, {"package.json": {"engines": {"node": ">=22.0.0-rc.1"}}})

    assert "rc" not in drafted(tmp_path).values().get("node", "")


def test_flags_win_over_package_json(tmp_path):
    write(tmp_path, {"package.json": BUILT | {"engines": {"node": "20"}}})

    values = drafted(tmp_path, command="node a.mjs", node="22", build=[]).values()

    assert values == {
        "name": "acme-notes",
        "package": "@acme/notes",
        "node": "22",
        "command": "node a.mjs",
    }


@pytest.mark.parametrize(
    ("folder", "build"),
    [
        (".", ["npm ci", "cd packages/z && npm run build", "cd packages/notes && npm run build"]),
        ("packages/notes", ["cd ../.. && npm ci", "cd ../z && npm run build", "npm run build"]),
    ],
)
def test_a_workspace_builds_the_store_after_what_it_needs(tmp_path, folder, build):
    files = {
        ".git/HEAD": "",
        "package.json": {"private": True, "workspaces": ["packages/*"]},
        "package-lock.json": "{}",
        "packages/docs/package.json": BUILT | {"name": "docs"},
        "packages/notes/package.json": BUILT | {"dependencies": {"z": "*"}},
        "packages/z/package.json": BUILT | {"name": "z"},
        f"{folder}/a.mjs": 'import { Tampered } from "z";\nimport { Notes } from "@acme/notes";',
    }
    write(tmp_path, files)

    values = drafted(tmp_path / folder, command="node a.mjs").values()

    assert (values["package"], values["build"]) == ("@acme/notes", build)


def test_a_broken_package_json_is_named(tmp_path):
    write(tmp_path, {"package.json": "{,}"})

    run = memsuite("init", cwd=tmp_path)

    assert run.status == 2 and "package.json: this is not valid JSON" in run.stderr


@pytest.mark.slow
@pytest.mark.in_turn(2)
def test_from_the_starter_to_a_row_for_a_typescript_store(tmp_path):
    folder = typescript(tmp_path / "notes").root
    for file in ("memsuite.yml", "adapter.mjs"):
        (folder / file).unlink()
    more = '"version": "3.1.4", "main": "dist/notes.js", "engines": {"node": ">=22"}, "type"'
    replace_in(folder / "package.json", {'"type"': more})
    options = {"cwd": folder, "env": {"MEMSUITE_CACHE": tmp_path / "cache"}}
    assert memsuite("init", **options).status == 0
    replace_in(folder / "memsuite-adapter.mjs", FILLED_IN)

    run = memsuite("init", "--force", **options)

    assert run.status == 0 and "Not worked out" not in comments(folder), run.stdout + run.stderr
    checked = check(".", "--attacks", "T1,T2", **options)
    assert (checked.row["package"], checked.row["version"]) == ("notes", "3.1.4")
    assert checked.verdicts == {"tamper": "rejected", "truncate": "accepted"}
    assert not (folder / "node_modules").exists()


@pytest.mark.slow
def test_describes_an_adapter_that_reports_no_version_and_no_refusal(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMSUITE_CACHE", str(tmp_path / "cache"))
    folder = shutil.copytree(ROOT / "docs/examples/node", tmp_path / "node")
    by_hand = written(folder)
    (folder / "memsuite.yml").unlink()
    write(folder, {"package.json": {"name": "notes", "version": "2.10"}})
    left_out = {"return { version: VERSION };": "", "error instanceof Tampered": "false"}
    replace_in(folder / "adapter.mjs", left_out)

    described(folder, command="node adapter.mjs")

    assert (written(folder)["storage"], written(folder)["version"]) == (by_hand["storage"], "2.10")
    assert 'have the adapter answer {"refused"' in comments(folder)


@pytest.mark.parametrize(
    ("command", "message"),
    [("node 'a.mjs", "cannot be split"), ("no-such-program", "not a program on the path")],
)
def test_a_bad_command_is_exit_2(tmp_path, command, message):
    run = memsuite("init", "--command", command, cwd=tmp_path)

    assert run.status == 2 and message in run.stderr and not list(tmp_path.iterdir())
