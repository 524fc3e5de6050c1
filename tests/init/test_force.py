"""`init --force` loses nothing that a person wrote."""

import shutil

import pytest
import yaml

from memsuite_core.init.writing import Writer
from memsuite_core.util.errors import UsageError
from tests.init.running import STORES, comments, described, drafted, init, text_of, written
from tests.support.command import memsuite

BY_HAND = """\
# Ask Ann before changing this.
name: mine   # the baseline knows it
version: 1.10
adapter: stores.py:Refusing
description: >
  Notes, sealed.
  # not a comment
env:
    # no phoning home
    QUIET: yes
refusals: stores.Forged
storage:
    kind: custom
    driver: stores.py:NotesDriver
    context: user
    content: body

# the end
"""
START = "name: mine\nadapter: stores.py:Refusing\n"
LAYOUT = {"kind": "json", "path": "state.json", "table": "users.{context}.notes", "content": "body"}


def given(folder, text, name="memsuite.yml"):
    shutil.copy(STORES, folder)
    (folder / name).write_text(text)


@pytest.mark.slow
def test_a_file_that_works_is_measured_and_stays_byte_for_byte(tmp_path):
    given(tmp_path, BY_HAND, name := "memsuite.yaml")
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "not-to-be-installed"\n')

    run = memsuite("init", "--force", cwd=tmp_path)

    assert run.status == 0 and "rejected" in run.stdout, run.stdout + run.stderr
    assert {file.name: file.read_text() for file in tmp_path.glob("memsuite*")} == {name: BY_HAND}


def test_a_flag_changes_only_its_own_lines(tmp_path):
    given(tmp_path, BY_HAND)

    Writer(drafted(tmp_path, env={"MODE": "strict"}, python="3.12")).write()

    expected = BY_HAND.replace("yes\n", "yes\n    MODE: strict\n")
    assert text_of(tmp_path) == expected.replace("body\n", 'body\npython: "3.12"\n')


def test_the_comment_after_a_replaced_list_stays(tmp_path):
    comment = "# Ask Ann before changing the next key.\nrate: 5\n"
    given(tmp_path, f"name: mine\nurl: http://127.0.0.1:1/\ncontexts:\n  - a\n  - b\n{comment}")

    Writer(drafted(tmp_path, contexts=["c", "d"])).write()

    assert text_of(tmp_path).endswith(f"contexts: [c, d]\n{comment}")


def test_the_refusal_is_found_through_a_custom_driver(tmp_path):
    given(tmp_path, BY_HAND.replace("refusals: stores.Forged\n", ""))

    described(tmp_path)

    assert written(tmp_path) == yaml.safe_load(BY_HAND) | {"refusals": ["stores.Forged"]}


@pytest.mark.slow
def test_what_no_longer_works_is_replaced_and_stays_as_a_comment(tmp_path):
    storage = LAYOUT | {"path": "old.json", "metadata": [], "seals": ["renamed"]}
    given(tmp_path, START + yaml.safe_dump({"storage": storage, "refusals": ["stores.Gone"]}))

    run = memsuite("init", "--force", cwd=tmp_path)

    assert run.status == 0, run.stdout + run.stderr
    assert written(tmp_path)["storage"] == LAYOUT | {"metadata": [], "seals": ["sig"]}
    assert written(tmp_path)["refusals"] == ["stores.Forged"]
    assert "was: path: old.json" in comments(tmp_path) and "stores.Gone" in comments(tmp_path)
    assert "Replaced `storage`" in run.stdout and "Took stores.Gone out" in run.stdout


def test_a_layout_that_fails_stays_if_no_other_works(tmp_path):
    text = "name: mine\nadapter: stores.py:WritesADecoy\nstorage: {kind: json, path: old.json}\n"
    given(tmp_path, text)

    assert described(tmp_path).attacks is None
    assert text_of(tmp_path).startswith(text) and "The one above does not" in comments(tmp_path)


def test_a_missing_refusal_stays_if_no_other_is_found(tmp_path):
    given(tmp_path, "name: mine\nadapter: stores.py:Decoyed\nrefusals: [stores.Gone]\n")

    with pytest.raises(UsageError, match=r"memsuite.yml:3: refusals: there is no exception"):
        described(tmp_path)


def test_nothing_inherited_is_written_out(tmp_path):
    given(tmp_path, BY_HAND.replace("refusals: stores.Forged\n", ""), "base.yml")
    given(tmp_path, "extends: base.yml\n")

    described(tmp_path, env={"MODE": "strict"})

    own = {"extends": "base.yml", "env": {"MODE": "strict"}, "refusals": ["stores.Forged"]}
    assert written(tmp_path) == own


def test_storage_auto_stays(tmp_path):
    given(tmp_path, START + "storage: auto\n")

    described(tmp_path)

    assert written(tmp_path)["storage"] == "auto" and written(tmp_path)["refusals"]


def test_a_second_run_replaces_its_own_notes_and_no_comment_beside_them(tmp_path):
    draft = drafted(tmp_path, adapter="stores.py:Vague")
    draft.open_questions.append("a long question, " * 12)
    Writer(draft).write()
    start = text_of(tmp_path).partition("\n\n")[0]
    given(tmp_path, text_of(tmp_path) + "# Bob is looking into it.\n")

    Writer(drafted(tmp_path)).write()

    assert text_of(tmp_path) == f"{start}\n# Bob is looking into it.\n"


@pytest.mark.parametrize(
    "text",
    [
        "name: mine\nurl: http://127.0.0.1:1/memory\nrate: 5\n",
        "name: mine\ncommand: [node, a.mjs]\nhome: store\nnode: 22\nbuild:\n- npm ci\n",
        "---\n  name: mine\n  server: redis\n  refusals:\n  adapter: a.py:A\n...\n",
    ],
)
def test_each_way_in_stays(tmp_path, text):
    given(tmp_path, text)

    Writer(drafted(tmp_path, contexts=["a", "b"])).write()

    assert written(tmp_path) == yaml.safe_load(text) | {"contexts": ["a", "b"]}
    assert not list(tmp_path.glob("*.bak"))


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "mine", "adapter": "a.py:A", "description": "mine"}',
        "name: &name mine\nadapter: a.py:A\ndescription: *name\n",
    ],
)
def test_a_file_that_cannot_be_changed_by_lines_keeps_its_values_and_a_backup(tmp_path, text):
    given(tmp_path, text)

    Writer(drafted(tmp_path, name="other")).write()

    assert written(tmp_path) == {"name": "other", "adapter": "a.py:A", "description": "mine"}
    assert (tmp_path / "memsuite.yml.bak").read_text() == text


def test_a_file_that_does_not_parse_is_kept_beside_every_earlier_backup(tmp_path):
    given(tmp_path, "older", "memsuite.yml.bak")
    given(tmp_path, "name: [mine")

    run = memsuite("init", "--force", cwd=tmp_path)

    assert run.status == 0 and "not valid YAML" in run.stdout and ".yml.bak1" in run.stdout
    kept = [file.read_text() for file in sorted(tmp_path.glob("*.bak*"))]
    assert kept == ["older", "name: [mine"]


def test_a_file_with_a_wrong_key_is_refused(tmp_path):
    given(tmp_path, text := START + "timeuot: 90\n")

    run = init(tmp_path, "AtHome", "--force")

    assert run.status == 2 and "memsuite.yml:3: timeuot: unknown key" in run.stderr
    assert text_of(tmp_path) == text
