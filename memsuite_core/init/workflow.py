"""The GitHub workflow that checks a target on each push."""

from pathlib import Path

from memsuite_core.init.project import installed_projects
from memsuite_core.init.repository import relative
from memsuite_core.install.projects import has_version_from_git
from memsuite_core.install.roots import repository_of
from memsuite_core.target.target import Target
from memsuite_core.util.files.yaml_text import scalar
from memsuite_core.util.options import DEFAULT_SET

_START = """\
name: memsuite
on: [push, pull_request]
permissions:
  contents: read
jobs:
  memsuite:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
"""
_WHOLE_HISTORY = "          fetch-depth: 0  # the version comes from git's tags\n"
_STEP = """\
      - uses: org/memsuite@v1
        with:
"""


def workflow(target: Target, file: Path, attacks: str, baseline: Path | None = None) -> str:
    """The Action's paths start at the top of the checkout."""
    root = repository_of(target.folder)
    paths = {"target": file, "baseline": baseline} if baseline else {"target": file}
    inputs = {name: relative(target.folder / path, root) for name, path in paths.items()}
    if attacks != DEFAULT_SET:
        inputs["attacks"] = attacks
    projects = installed_projects(target.folder_of("install"), target.spec.install or ())
    history = _WHOLE_HISTORY if any(has_version_from_git(each.folder) for each in projects) else ""
    lines = (f"          {name}: {scalar(value)}\n" for name, value in inputs.items())
    return _START + history + _STEP + "".join(lines)
