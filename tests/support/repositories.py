"""Vendors' repositories, in the forms that real ones have, built by the real tools.

Each holds a store with a MAC on its content. `weaken` takes the check out of its source.
"""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import yaml

from tests.scorecard.runner import git
from tests.support.command import ROOT
from tests.support.targets import NOTES_LAYOUT, STORES

LADDER = (STORES / "ladder.py").read_text()
HATCH = '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n'
FROM_GIT = {
    "hatch-vcs": """
        [build-system]
        requires = ["hatchling", "hatch-vcs"]
        build-backend = "hatchling.build"
        [tool.hatch.version]
        source = "vcs"
        raw-options = {{root = "{root}"}}
    """,
    "setuptools-scm": """
        [build-system]
        requires = ["setuptools", "setuptools-scm"]
        build-backend = "setuptools.build_meta"
        [tool.setuptools_scm]
        root = "{root}"
    """,
}
NOTES_TS = """
    import { createHmac } from "node:crypto";
    import { appendFileSync, existsSync, readFileSync } from "node:fs";

    export class Tampered extends Error {}
    export const VERSION = `node${process.versions.node.split(".")[0]}`;
    type Note = { owner: string; text: string; seal: string };

    export class Notes {
      constructor(private file: string, private key: Buffer) {}

      add(owner: string, text: string): void {
        appendFileSync(this.file, JSON.stringify({ owner, text, seal: this.seal(text) }) + "\\n");
      }

      list(owner: string): string[] {
        const lines = existsSync(this.file) ? readFileSync(this.file, "utf8").split("\\n") : [];
        const notes: Note[] = lines.filter(Boolean).map((line) => JSON.parse(line));
        return notes.filter((note) => note.owner === owner).map((note) => {
          if (note.seal !== this.seal(note.text)) throw new Tampered("bad seal");
          return note.text;
        });
      }

      private seal(text: string): string {
        return createHmac("sha256", this.key).update(text).digest("hex");
      }
    }
"""


@dataclass
class Repository:
    root: Path
    target: str
    """From the root."""
    source: Path
    version: str

    def weaken(self):
        """As sly as an edit can be: the file keeps its size and its time."""
        before, text = self.source.stat(), self.source.read_text()
        weaker = text.replace("if seal != self", "if 0 and   self")
        weaker = weaker.replace("note.seal !== this", "note.seal && !this")
        assert weaker != text and len(weaker) == len(text)
        self.source.write_text(weaker)
        os.utime(self.source, ns=(before.st_atime_ns, before.st_mtime_ns))


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(dedent(text) if isinstance(text, str) else json.dumps(text))


def commit(root, tag=None):
    git(root, "init")
    git(root, "add", "--all")
    git(root, "commit", "--allow-empty", "-m", "Release")
    if tag:
        git(root, "tag", tag)


def project(name, more="", version='version = "1.2.3"'):
    return f'[project]\nname = "{name}"\n{version}\n{dedent(more)}\n'


def python_store(root, folder, pyproject, code=LADDER, target_in=None):
    """The package `notes` in `folder`, with a target beside it or in `target_in`."""
    home = target_in or folder
    target = {
        "name": "notes",
        "package": "notes",
        "install": ["./" + os.path.relpath(folder, home)],
        "adapter": "adapter.py:ContentMac",
        "refusals": ["notes.Tampered"],
        "storage": NOTES_LAYOUT,
    }
    source = f"{folder}/src/notes/__init__.py"
    files = {f"{folder}/pyproject.toml": pyproject, source: code}
    files |= {f"{home}/adapter.py": "from notes import ContentMac\n"}
    write(root, files | {f"{home}/memsuite.yml": yaml.safe_dump(target)})
    return Repository(root, f"{home}/memsuite.yml", root / source, "1.2.3")


def with_sibling(root, own_settings, target_in=None):
    """All the store's code is in a sibling that no index has."""
    pyproject = project("notes", 'dependencies = ["notes-sibling-base"]') + HATCH + own_settings
    code = "from notes_sibling_base import ContentMac, Tampered\n"
    repository = python_store(root, "libs/notes", pyproject, code, target_in)
    repository.source = root / "libs/base/src/notes_sibling_base/__init__.py"
    sibling = project("notes-sibling-base") + HATCH
    write(root, {"libs/base/pyproject.toml": sibling, repository.source: LADDER})
    return repository


def sibling_by_path(root):
    sources = '[tool.uv.sources]\nnotes-sibling-base = {path = "../base", editable = true}\n'
    return with_sibling(root, sources)


def workspace(root):
    top = """
        [tool.uv.workspace]
        members = ["libs/*"]
        [tool.uv.sources]
        notes-sibling-base = {workspace = true}
    """
    write(root, {"pyproject.toml": top})
    return with_sibling(root, "", target_in=".")


def version_from_git(root, tool, folder):
    build = dedent(FROM_GIT[tool]).format(root=os.path.relpath(".", folder))
    pyproject = project("notes", version='dynamic = ["version"]') + build
    repository = python_store(root, folder, pyproject)
    write(root, {"docs/index.md": "# Notes\n"})
    (root / "README.md").symlink_to("docs/index.md")
    commit(root, "v1.2.3")
    return repository


def newer_python(root):
    pyproject = project("notes", 'requires-python = ">=3.12"') + HATCH
    return python_store(root, ".", pyproject, "type Text = str\n" + LADDER)


def own_uv_settings(root):
    settings = '[tool.uv]\nrequired-version = "==0.1.0"\ncache-dir = "their-cache"\n'
    return python_store(root, ".", project("notes") + HATCH + settings)


def typescript(root):
    """Its lock file is made here, since one names its registry."""
    example = ROOT / "docs/examples/node"
    target = {
        "name": "notes",
        "node": 22,
        "build": ["npm ci", "npm run build"],
        "command": ["node", "adapter.mjs"],
        "storage": {"kind": "jsonl", "path": "notes.jsonl", "context": "owner", "content": "text"},
    }
    package = {
        "name": "notes",
        "type": "module",
        "scripts": {"build": "tsc"},
        "devDependencies": {"typescript": "5.9.3", "@types/node": "22.18.0"},
    }
    options = {"outDir": "dist", "target": "es2022", "module": "nodenext", "skipLibCheck": True}
    adapter = (example / "adapter.mjs").read_text().replace("./notes.mjs", "./dist/notes.js")
    files = {"package.json": package, "tsconfig.json": {"compilerOptions": options}}
    files |= {"src/notes.ts": NOTES_TS, "adapter.mjs": adapter}
    write(root, files | {"memsuite.yml": yaml.safe_dump(target)})
    subprocess.run(["npm", "install", "--package-lock-only", "--silent"], cwd=root, check=True)
    return Repository(root, "memsuite.yml", root / "src/notes.ts", "node22")


REPOSITORIES = {
    "sibling by path": sibling_by_path,
    "workspace": workspace,
    "hatch-vcs at the root": lambda root: version_from_git(root, "hatch-vcs", "."),
    "setuptools-scm in a subfolder": lambda root: version_from_git(root, "setuptools-scm", "py/n"),
    "newer Python": newer_python,
    "own uv settings": own_uv_settings,
    "TypeScript": typescript,
}
