"""Every text that memsuite can print, and the pages that those texts send a reader to."""

import ast
import re

from tests.support.command import ROOT

# These run in a checkout of this project, and write its docs.
_WRITERS_OF_DOCS = ("cli/render.py", "cli/schema.py", "cli/docs.py", "scorecard/tables/")


def messages():
    """Each string in the code but for docstrings, with its file."""
    for file in [*ROOT.glob("memsuite_core/**/*.py"), *ROOT.glob("attacks/**/*.py")]:
        name = file.relative_to(ROOT).as_posix()
        if name.removeprefix("memsuite_core/").startswith(_WRITERS_OF_DOCS):
            continue
        nodes = list(ast.walk(ast.parse(file.read_text())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
            if is_text and node not in docstrings:
                yield name, node.value


def pages_named():
    return {
        page for _, text in messages() for page in re.findall(r"`memsuite docs ([\w-]+)`", text)
    }
