"""Runs `init`: as a whole, or only as far as the written file, which is much quicker."""

import shutil
from pathlib import Path

import yaml

from memsuite_core.init.describing import discover
from memsuite_core.init.earlier import read_earlier
from memsuite_core.init.first_draft import first_draft
from memsuite_core.init.writing import Writer
from memsuite_core.util.options import Options
from tests.support.command import memsuite

STORES = Path(__file__).with_name("stores.py")


def init(folder, store, *flags):
    shutil.copy(STORES, folder)
    return memsuite("init", "--adapter", f"stores.py:{store}", *flags, cwd=folder)


def drafted(folder, **given):
    """Before the store has run."""
    return first_draft(folder, read_earlier(folder / "memsuite.yml"), given)


def described(folder, store=None, **given):
    shutil.copy(STORES, folder)
    draft = drafted(folder, **given, **({"adapter": f"stores.py:{store}"} if store else {}))
    discover(draft, Options())
    Writer(draft).write()
    return draft


def text_of(folder):
    return (folder / "memsuite.yml").read_text()


def written(folder):
    return yaml.safe_load(text_of(folder))


def comments(folder):
    return " ".join(text_of(folder).replace("#", "").split())


def workflow_in(run):
    """The steps of the workflow that it printed."""
    workflow = yaml.safe_load(run.stdout[run.stdout.rindex("name: memsuite\non:") :])
    return workflow["jobs"]["memsuite"]["steps"]
