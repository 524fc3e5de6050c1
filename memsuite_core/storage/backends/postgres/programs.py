"""Finds PostgreSQL on this machine, and makes an empty cluster with it."""

import base64
import hashlib
import hmac
import os
import pwd
import shutil
from collections.abc import Sequence
from pathlib import Path

from memsuite_core.install import conda
from memsuite_core.storage.backends._host import ServerHost, anyone_can_run
from memsuite_core.util.errors import UsageError
from memsuite_core.util.words import natural_key

USER = "memsuite"
DEBIAN_RELEASES = Path("/usr/lib/postgresql")


def find_programs(extensions: Sequence[str] = ()) -> Path:
    """The folder of `postgres` and `initdb`: fetched, from PATH, or else Debian's newest."""
    folders = filter(None, [conda.fetched(_conda_packages(extensions)), *os.get_exec_path()])
    on_path = [shutil.which("postgres", path=folder) for folder in folders]
    debian = sorted(map(str, DEBIAN_RELEASES.glob("*/bin/postgres")), key=natural_key, reverse=True)
    programs = [Path(program).resolve() for program in on_path + debian if program]
    complete = [program for program in programs if program.with_name("initdb").exists()]
    if not complete:
        raise UsageError(
            "this target needs PostgreSQL, and `postgres` and `initdb` are not on PATH. Install "
            "them with `memsuite install --servers TARGET`, `apt-get install postgresql` or "
            "`micromamba install -c conda-forge postgresql pgvector`."
        )
    for program in complete:
        if os.geteuid() != 0 or anyone_can_run(program):
            return program.parent
    raise UsageError(
        f"PostgreSQL refuses to run as root, and no other user may run {complete[0]}. Install it "
        "in a folder that all users can enter, or run memsuite as an ordinary user."
    )


def to_fetch(extensions: Sequence[str]) -> list[str]:
    try:
        home = find_programs(extensions).parent
    except UsageError:
        return _conda_packages(extensions)
    has_vector = any(home.glob("lib*/vector.*")) or any(home.glob("lib*/p*/vector.*"))
    return [] if has_vector or "vector" not in extensions else _conda_packages(extensions)


def _conda_packages(extensions: Sequence[str]) -> list[str]:
    return ["postgresql", *["pgvector"] * ("vector" in extensions)]


def missing_extension(name: str, programs: Path) -> UsageError:
    title, package = ("pgvector (`vector`)", "pgvector") if name == "vector" else (name, name)
    other_way = (
        "`memsuite install --servers TARGET` fetches both."
        if name == "vector"
        else "For the Action, list `postgresql` and that Debian package in `system_packages`."
    )
    return UsageError(
        f"this target needs the PostgreSQL extension {title}, which the server in {programs} "
        f"lacks. Install it with `apt-get install postgresql-VERSION-{package}` where your release "
        f"has that, or `micromamba install -c conda-forge postgresql {package}` and put that "
        f"`postgres` first on PATH. {other_way}"
    )


def make_cluster(host: ServerHost, programs: Path, password: str) -> str:
    """Returns the data folder."""
    try:
        pwd.getpwuid(os.geteuid())
    except KeyError:
        raise UsageError(
            f"PostgreSQL runs only for a user with a name, and uid {os.geteuid()} has none. Add it "
            "to /etc/passwd."
        ) from None
    data = f"{host.folder}/data"
    host.run(
        [
            programs / "initdb",
            f"--pgdata={data}",
            f"--username={USER}",
            f"--pwfile={host.write('password', _quick_verifier(password))}",
            *("--auth=password", "--encoding=UTF8", "--locale=C", "--no-sync"),
        ]
    )
    return data


def _quick_verifier(password: str) -> str:
    """A random password needs no stretching, and the usual 4,096 rounds slow every connection."""
    salt = os.urandom(16)
    salted = hashlib.pbkdf2_hmac("sha256", password.encode(), salt, 1)
    stored_key = hashlib.sha256(hmac.digest(salted, b"Client Key", "sha256")).digest()
    server_key = hmac.digest(salted, b"Server Key", "sha256")
    parts = (base64.b64encode(part).decode() for part in (salt, stored_key, server_key))
    return "SCRAM-SHA-256$1:{}${}:{}".format(*parts)
