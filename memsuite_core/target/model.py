"""The target file, memsuite.yml."""

import builtins
import re
import shlex
import sys
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from memsuite_core.target import node_range
from memsuite_core.target.aliases import Alias
from memsuite_core.target.kinds import Kinds, ServerKindName, kinds_of
from memsuite_core.target.layout import ClassReference, Layout, auto_layout, read_storage_word
from memsuite_core.target.llm import Llm, read_llm_word
from memsuite_core.target.mcp import McpMapping
from memsuite_core.target.patterns import StoresWords
from memsuite_core.util import limits
from memsuite_core.util.files.document import AnyCase, FileModel, KeyProblem, OneOrMany
from memsuite_core.worker.operations import operation


def _matching(pattern: str, description: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"'{value}' is not {description}.")
        return value

    return AfterValidator(check)


TRANSPORT_KEYS = ("adapter", "command", "url")
"""A target has one. Each has a transport of its name, and so has `mcp`, which needs `command`."""
_NOT_FOR_A_URL = ("storage", "install", "build", "setup", "server", "llm", "undefended", "writable")
VERSION_PATTERN = r"[0-9A-Za-z][0-9A-Za-z.+!_-]{0,63}"

Name = Annotated[
    str, _matching(r"[0-9A-Za-z][0-9A-Za-z._-]{0,99}", "a name of letters, digits and . _ -")
]
AttackOfRelease = Annotated[
    str, _matching(rf"[\w.-]+(@{VERSION_PATTERN})?", "an attack, such as tamper or tamper@1.4.2")
]
Version = Annotated[str, _matching(VERSION_PATTERN, "a version such as 1.4.2")]
Sentence = Annotated[str, Field(min_length=1)]
WritablePath = Annotated[
    str,
    _matching(
        r"(?:[^{}]|\{uid\})+", "a plain path. The store's own folders and {cache} need no entry"
    ),
]
Label = Annotated[str, _matching(r"\w[\w .+#/-]{0,39}", "a short name such as SQLite or C++")]
DebianPackage = Annotated[str, _matching(r"[a-z0-9][a-z0-9.+-]+", "the name of a Debian package")]
VariableName = Annotated[str, _matching(r"[^=\0]+", "the name of an environment variable")]
Words = Annotated[
    tuple[str, ...], BeforeValidator(lambda v: shlex.split(v) if isinstance(v, str) else v)
]


def _check_node(versions: str) -> str:
    node_range.alternatives(versions)
    return versions


def is_reference(name: str, is_marked: bool) -> bool:
    """Whether a store is memsuite's own work: by its `reference` key, or by its name."""
    return is_marked or name.startswith("reference-")


def is_read_path(name: object) -> bool:
    is_name = isinstance(name, str) and name.isidentifier() and len(name) < 100
    return is_name and operation(str(name)).is_read_path


def _check_read_path(name: str) -> str:
    if not is_read_path(name):
        raise ValueError(f"'{name[:80]}' is no way to read. Name a method that takes a context.")
    return name


class Refusal(FileModel):
    """An exception by which the store says that its data was changed."""

    type: Annotated[str, _matching(r"\w+(\.\w+)*", "an exception such as package.Tampered")]
    match: StoresWords | None = Field(
        default=None, description="A regular expression that its message holds."
    )

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"type": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check_pattern(self) -> Self:
        module = self.type.partition(".")[0]
        is_common = hasattr(builtins, self.type) or module in sys.stdlib_module_names
        if is_common and self.match is None:
            raise ValueError(
                f"any crash can raise {self.type}, so it counts only with a pattern for its "
                f"message. Write {{type: {self.type}, match: the store's words}}."
            )
        return self


class Claims(FileModel):
    """What the store's makers promise."""

    tamper_evidence: bool = Field(
        default=False, description="They promise to notice edits at rest."
    )
    text: str | None = Field(
        default=None, description="The promise, or its absence, in a sentence."
    )
    source: str | None = Field(default=None, description="Where they say so.")
    covers: OneOrMany[Name] | None = Field(
        default=None, description="The attacks that the promise covers, from their own words."
    )

    @model_validator(mode="before")
    @classmethod
    def _from_sentence(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value


class Wrapping(FileModel):
    """How a deployer puts a store inside memsuite-guard."""

    target: Name = Field(description="The target that measures the same configuration bare.")
    extra: Name = Field(description="The guard's extra for this store.")
    code: str = Field(description="Python that wraps the store, given a `guard`.")


class TargetFile(FileModel):
    """One store: how to install it, how to call it and where it keeps its records."""

    extends: str | None = Field(
        default=None, description="A bundled name or a target file, whose keys this one overrides."
    )
    name: Name
    description: str | None = Field(
        default=None, description="The store and configuration, in a line."
    )
    language: Label | None = Field(
        default=None, description="The language of the store's API. Default: Python, or JavaScript."
    )
    stored_in: Label | None = Field(
        default=None, description="What holds its data. Default: by `server` or `storage.kind`."
    )
    claims: Claims | None = None
    model: str | None = Field(
        default=None, description="The embedding model, for the row to record."
    )

    package: str | None = Field(
        default=None, description="The distribution whose version is recorded."
    )
    version: Version | None = Field(
        default=None, description="The pin, where `install` holds none."
    )
    history: OneOrMany[Version] = Field(default=(), description="Older releases for the scorecard.")
    newest: Version | None = Field(
        default=None, description="The newest release that `latest` may mean."
    )
    newest_command: str | None = Field(
        default=None,
        description="Prints the newest version, for a store that is not a Python package.",
    )
    releases_command: str | None = Field(
        default=None,
        description="Prints every version, to bisect a store that is not a Python package.",
    )
    install: OneOrMany[str] | None = Field(
        default=None, description="Requirements or local paths. Omitted: the current interpreter."
    )
    python: str | None = Field(
        default=None, description="The Python version. Omitted: one that requires-python allows."
    )
    python_probe: str | None = Field(
        default=None, description="Code that must run without error on the chosen Python."
    )
    node: Annotated[str, AfterValidator(_check_node)] | None = Field(
        default=None, description="The Node version, such as 22, or a range as npm writes it."
    )
    system_packages: OneOrMany[DebianPackage] = Field(
        default=(), description="Debian packages for the Action's container."
    )
    build: OneOrMany[str | tuple[str, ...]] = Field(
        default=(),
        description="Commands that turn a copy of the checkout into what runs, such as npm ci.",
    )
    setup: OneOrMany[str | tuple[str, ...]] = Field(
        default=(),
        description="Commands run once at install time: shell lines or lists of arguments.",
    )

    adapter: ClassReference | None = Field(default=None, description="file.py:Class")
    command: Words | None = Field(
        default=None, description="A program that speaks the JSON protocol, or an MCP server."
    )
    mcp: McpMapping | None = Field(
        default=None, description="For a command that is an MCP server: its tools, by operation."
    )
    url: str | None = Field(default=None, description="A service that speaks the JSON protocol.")
    rate: float = Field(default=50, gt=0, le=1000, description="For a url: requests a second.")
    undefended: ClassReference | None = Field(
        default=None, description="An adapter for the same store with its defence off."
    )
    refusals: OneOrMany[Refusal] = ()
    alarms: OneOrMany[StoresWords] = Field(
        default=(), description="Regular expressions for what the store logs or says of an edit."
    )
    read_paths: OneOrMany[Annotated[str, AfterValidator(_check_read_path)]] | None = Field(
        default=None,
        min_length=1,
        max_length=limits.READ_PATHS,
        description="The methods by which an agent reads. Default: read, recall and read_*.",
    )
    env: dict[VariableName, str] = Field(
        default={}, description="Variables for the store's process."
    )
    writable: OneOrMany[WritablePath] = Field(
        default=(), description="Files and folders that the store may write, besides its own."
    )
    home: AnyCase[Literal["private", "store"]] = Field(
        default="private", description="Where HOME is."
    )
    server: ServerKindName | None = Field(
        default=None, description="A throwaway server, where `storage.kind` does not imply one."
    )
    llm: Annotated[Llm | None, BeforeValidator(read_llm_word)] = Field(
        default=None, description="Serve a stand-in model at {llm}: `true`, or its keys."
    )
    extensions: OneOrMany[Name] = Field(
        default=(), description="PostgreSQL extensions that the store needs, such as vector."
    )
    restart: AnyCase[Literal["auto", "fork", "spawn"]] = Field(
        default="auto", description="How each new process is made."
    )
    timeout: float = Field(default=60, gt=0, le=86400, description="Seconds for each step.")
    trials: AnyCase[Literal["auto", "all", "fewer"]] = Field(
        default="auto", description="By default, a store that is slow gets fewer trials."
    )
    lanes: int | None = Field(
        default=None, ge=1, description="The most copies of the store that may run side by side."
    )

    contexts: tuple[Name, Name] = Field(
        default=("alpha", "bravo"), description="The attacked context, and the other one."
    )
    aliases: OneOrMany[AnyCase[Alias]] = Field(
        default=(), description="Differences of spelling that the store documents as the same name."
    )
    users: bool = Field(default=True, description="False if the store keeps no users apart.")
    takes_no_owner: OneOrMany[Literal["get_record", "update_record", "delete_record"]] = Field(
        default=(), description="Record methods whose call in the store takes an id, but no owner."
    )
    records: int = Field(default=5, ge=5, le=1000, description="Records seeded in each context.")
    storage: Annotated[Layout | None, BeforeValidator(read_storage_word)] = Field(
        default_factory=auto_layout,
        description="Where the records are. Omitted: auto. `none`: there is nothing to edit.",
    )
    not_applicable: dict[Name, Sentence] = Field(
        default={}, description="Attacks that this adapter cannot measure fairly, each with why."
    )
    causes: dict[Name, Sentence] = Field(
        default={}, description="Why an attack gets through. Reports show it in place of advice."
    )
    withhold: OneOrMany[Name] = Field(
        default=(), description="Attacks whose cells the scorecard keeps back, until disclosure."
    )
    disclosed: dict[AttackOfRelease, Sentence] = Field(
        default={}, description="Findings that are public, each with where: {ATTACK: source}."
    )
    guarded_as: Name | None = Field(
        default=None, description="The target that measures this store inside memsuite-guard."
    )
    wraps: Wrapping | None = Field(
        default=None, description="For a store inside memsuite-guard: which one, and how."
    )
    reference: bool = Field(
        default=False, description="It is memsuite's own work, and in none of a scorecard's counts."
    )

    @model_validator(mode="before")
    @classmethod
    def _no_storage_for_a_url(cls, keys: Any) -> Any:
        return {"storage": None} | keys if isinstance(keys, dict) and keys.get("url") else keys

    @model_validator(mode="after")
    def _check_keys(self, info: ValidationInfo) -> Self:
        ways_in = [key for key in TRANSPORT_KEYS if getattr(self, key)]
        if self.mcp and not self.command:
            raise KeyProblem("mcp", "this needs the server's `command`, and no adapter or url.")
        if self.mcp and self.refusals:
            raise KeyProblem(
                "refusals", "a server raises nothing. List its words under mcp.refusals."
            )
        if not ways_in:
            raise KeyProblem("adapter", "add 'adapter: file.py:Class', or a command or a url.")
        if len(ways_in) > 1:
            raise KeyProblem(ways_in[1], f"this replaces '{ways_in[0]}'. Keep one of the two.")
        if self.url:
            for key in _NOT_FOR_A_URL:
                if getattr(self, key):
                    raise KeyProblem(key, "a url target has only its API. Remove this key.")
        if self.contexts[0].casefold() == self.contexts[1].casefold():
            raise KeyProblem("contexts", "the two contexts need different names.")
        if "{llm}" in str((self.env, self.command)) and not self.llm:
            raise KeyProblem("env", "{llm} needs the stand-in model. Add 'llm: true'.")
        if kinds := kinds_of(info):
            self._check_server(kinds)
        return self

    def _check_server(self, kinds: Kinds) -> None:
        server = self.server_kind(kinds)
        if self.extensions and not (server and kinds.servers[server].takes_extensions):
            fitting = next(name for name, rules in kinds.servers.items() if rules.takes_extensions)
            raise KeyProblem("extensions", f"extensions need a server. Add 'server: {fitting}'.")
        if any("{url}" in value for value in self.env.values()) and not server:
            choices = "' or '".join(kinds.servers)
            raise KeyProblem("env", f"{{url}} needs a server. Add 'server: {choices}'.")

    @property
    def transport(self) -> str:
        return next(key for key in ("mcp", *TRANSPORT_KEYS) if getattr(self, key))

    def server_kind(self, kinds: Kinds) -> str | None:
        if self.storage and not self.storage.is_auto:
            return kinds.storage[self.storage.kind].server or self.server
        return self.server
