import codecs

import pytest

from memsuite_core.commands.targets import load_target
from memsuite_core.util.errors import UsageError
from tests.support.command import check, memsuite
from tests.support.targets import notes_target

CLEAN = """\
name: notes
description: Zoë's notes
version: 1.10
python: 3.10
adapter: adapter.py:Notes
refusals: [notes.Tampered]
env: {DEBUG: false, LEVEL: 010}
storage:
  kind: sqlite
  path: notes.db
  table: notes
  content: body
  metadata: [made]
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "adapter.py").touch()

    def load(content):
        (tmp_path / "memsuite.yml").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return load_target(tmp_path).spec

    return load


def test_values_stay_as_they_were_written(load):
    spec = load(CLEAN)

    assert (spec.version, spec.python) == ("1.10", "3.10")
    assert spec.env == {"DEBUG": "false", "LEVEL": "010"}


def test_attacks_may_be_named_as_on_the_command_line(load):
    spec = load(
        f"{CLEAN}claims: {{covers: [T5, core]}}\nwithhold: Context-Leak\n"
        "not_applicable: {t10: no erase}\n"
    )

    assert spec.claims.covers[:3] == ("forge", "tamper", "truncate")
    assert len(spec.claims.covers) == 8
    assert spec.withhold == ("context_leak",)
    assert spec.not_applicable == {"erase_resurrect": "no erase"}


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        codecs.BOM_UTF16_BE + CLEAN.replace("\n", "\r\n").encode("utf-16-be"),
        CLEAN.replace("  ", "\xa0\xa0").replace("kind: ", "kind:\xa0"),
        CLEAN.replace("sqlite", "SQLite"),
        CLEAN + "  order: ROWID\n",
        CLEAN.replace("[made]", "made").replace("[notes.Tampered]", "notes.Tampered"),
        CLEAN.replace("[notes.Tampered]", "{type: notes.Tampered}"),
        f"---\n{CLEAN}  seals:\n---\n",
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(saved, load):
    assert load(saved) == load(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("table:", "tabel:", ":11: storage.tabel: unknown key. Did you mean 'table'?"),
        ("name:", "nmae:", ":1: nmae: unknown key. Did you mean 'name'?"),
        ("sqlite", "sqllite", ":9: storage.kind: 'sqllite' is not allowed. Did you mean 'sqlite'?"),
        ("python: 3.10", "version: 2", ":4: duplicate key 'version' (line 3)"),
        ("  table: notes\n", "", ":8: storage.table: the kind 'sqlite' needs this key"),
        ("notes.db", "../notes.db", ":10: storage.path: '../notes.db' is not inside the store"),
        ("notes.db", "/etc/notes.db", ":10: storage.path:"),
        ("adapter.py:Notes", "adapter.py", ":5: adapter: 'adapter.py' is not of the form"),
        ("adapter.py:", "adaptor.py:", "Did you mean 'adapter.py'?"),
        ("notes.Tampered", "ValueError", ":6: refusals: any crash can raise ValueError"),
        ("notes.Tampered", "sqlite3.DatabaseError", "only with a pattern"),
        ("notes.Tampered", "{type: KeyError, match: .*}", "matches any message"),
        ("notes.Tampered", "{type: KeyError, match: (}", "not a regular expression"),
        ("python: 3.10", "timeout: soon", ":4: timeout: it must be a valid number"),
        ("python: 3.10", "timeout: .nan", ":4: timeout:"),
        ("python: 3.10", "command: node a.js", ":4: command: this replaces 'adapter'"),
        ("python: 3.10", "system_packages: [-o]", "not the name of a Debian package"),
        ("python: 3.10", 'install: "a\\0b"', ":4: a value holds a NUL"),
        ("python: 3.10", "aliases: case, unicode", "several values, write [case, unicode]."),
        ("python: 3.10", "read_paths: read, recall", "several values, write [read, recall]."),
        ("python: 3.10", f"read_paths: {['read'] * 9}", "it must list at most 8, not 9."),
        ("python: 3.10", "read_paths: []", "it must list at least 1, not 0."),
        ("python: 3.10", "lanes: 0", ":4: lanes: it must be greater than or equal to 1"),
        ("name: notes", "name: ../notes", ":1: name:"),
        ("  kind", "\tkind", ":9: this is not valid YAML"),
        ("notes.db", "{context}.db", ":10: this is not valid YAML"),
        (CLEAN, f"```yaml\n{CLEAN}```\n", ":1: this is not valid YAML: this line is a Markdown"),
        (CLEAN, "", "the file is empty"),
        (CLEAN, "- a list", "expected keys with their values"),
        (CLEAN, CLEAN + "---\nname: two", "a second document"),
    ],
)
def test_a_fault_names_the_file_the_line_the_key_and_the_fix(old, new, words, load):
    with pytest.raises(UsageError) as raised:
        load(CLEAN.replace(old, new))

    assert "memsuite.yml" in str(raised.value)
    assert words in str(raised.value)


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)
)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (ALIAS_BOMB, "aliases included"),
        ("a: &a [*a]", "names no anchor"),
        ("a: " + "[" * 500_000, "nesting is deeper"),
        ("#" * 2_000_000, "larger than the limit"),
        ("\x00\x01\x02binary", "memsuite.yml"),
    ],
    ids=["aliases", "cycle", "nesting", "size", "binary"],
)
@pytest.mark.slow
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(content, words, tmp_path):
    (tmp_path / "memsuite.yml").write_text(content)

    run = memsuite("check", tmp_path, caps={"RLIMIT_AS": 500 * 2**20, "RLIMIT_CPU": 10})

    assert run.status == 2
    assert words in run.stderr


@pytest.mark.parametrize(
    ("adapter", "keys", "layout", "words"),
    [
        ("Opn", {}, {}, "adapter: ladder.py has no class 'Opn'. Did you mean 'Open'?"),
        ("Open", {"refusals": "ladder.Tamperd"}, {}, "Did you mean 'Tampered'?"),
        ("Open", {"refusals": "ladder.Open"}, {}, "is not an exception class"),
        ("Open", {"package": "pydantc"}, {}, "Or did you mean 'pydantic'?"),
        ("Open", {"package": "no-such-package"}, {}, "package: 'no-such-package' is not installed"),
        ("Open", {}, {"path": "note.db"}, "storage.path: no file in the store folder matches"),
        (
            "Open",
            {},
            {"table": "note"},
            "storage.table: there is no table 'note'. Did you mean 'notes'?",
        ),
        (
            "Open",
            {},
            {"content": "bdy"},
            "storage.content: no record has a field 'bdy'. Did you mean 'body'?",
        ),
        ("Open", {}, {"seals": ["seals"]}, "storage.seals: no record has a field 'seals'"),
        ("Open", {}, {"kind": "jsonl", "table": None}, "storage.kind: no line of notes.db is JSON"),
    ],
)
@pytest.mark.slow
def test_a_name_that_the_store_lacks_is_exit_2_with_its_line(
    adapter, keys, layout, words, tmp_path
):
    target = notes_target(tmp_path, f"ladder.py:{adapter}", layout, **keys)

    run = check(target)

    assert (run.status, run.results) == (2, None)
    assert words in run.stderr
    _, place, key, _ = run.stderr.split(": ", 3)
    file, line = place.rsplit(":", 1)
    assert file == str(target)
    assert target.read_text().splitlines()[int(line) - 1].strip().startswith(key.split(".")[-1])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["langraph-sqlite"], "Did you mean 'langgraph-sqlite'?"),
        (["missing.yml"], "memsuite init"),
        (["reference-naive", "--attacks", "tampr"], "Did you mean 'tamper'?"),
        (["reference-naive", "--attacks", ""], "no attack is named"),
        (["reference-naive", "--fail-on", "acepted"], "Did you mean 'accepted'?"),
        (["reference-naive", "--json", "."], "this is a folder"),
        (["reference-naive", "--jobs", "0"], "above 0"),
    ],
)
@pytest.mark.slow
def test_a_bad_argument_is_exit_2(arguments, words):
    run = memsuite("check", *arguments)

    assert run.status == 2
    assert words in run.stderr
