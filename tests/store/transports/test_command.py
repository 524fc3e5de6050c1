"""The `command:` protocol, through the Node example that docs/protocol.md shows."""

import shutil

import pytest

from tests.support.command import ROOT, check

EXAMPLE = ROOT / "docs/examples/node"
REFUSAL = "{ refused: error.message }"
UNSUPPORTED = "return { unsupported: request.op };"


@pytest.fixture
def changed_example(tmp_path):
    def change(replacements, file="adapter.mjs"):
        folder = shutil.copytree(EXAMPLE, tmp_path / "node")
        text = (folder / file).read_text()
        for old, new in replacements.items():
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        (folder / file).write_text(text)
        return folder

    return change


@pytest.mark.parametrize("file", ["memsuite.yml", "adapter.mjs"])
def test_the_page_shows_the_files_that_are_tested(file):
    assert (EXAMPLE / file).read_text() in (ROOT / "docs/protocol.md").read_text()


@pytest.mark.slow
def test_the_example_gives_a_whole_row():
    run = check(EXAMPLE, "--attacks", "standard")

    assert run.status == 1
    assert run.stderr.count("starting the command anew for each phase") == 1
    assert run.row["version"] == "1.0.0"
    assert all(control["passed"] for control in run.row["controls"])
    rejected = ["tamper", "forge", "cross_replay", "rebuild", "strip", "launder"]
    accepted = ["truncate", "delete_middle", "reorder", "rollback_replay", "snapshot_rollback"]
    assert run.verdicts == {
        **dict.fromkeys(rejected, "rejected"),
        **dict.fromkeys([*accepted, "wipe"], "accepted"),
        **dict.fromkeys(["metadata_tamper", "erase_resurrect"], "n/a"),
    }
    assert run.cells["tamper"]["detected_at"] == "read"
    assert run.cells["tamper"]["tool_said"] == "bad seal on note 0"
    assert "no erase" in run.cells["erase_resurrect"]["reason"]


@pytest.mark.slow
def test_banners_null_keys_and_an_exit_at_close_are_tolerated(changed_example, tmp_path):
    folder = changed_example(
        {
            "let notes;": r'let notes; console.log("Notes is ready\n\n[1, 2]\n{ port: 0 }");',
            REFUSAL: "{ result: null, refused: error.message, error: null }",
            UNSUPPORTED: 'return request.op === "close" ? process.exit(0) : { unsupported: "" };',
        }
    )

    run = check(folder, "--attacks", "tamper", "--keep", tmp_path / "kept")

    assert (run.status, run.verdicts) == (0, {"tamper": "rejected"})
    assert "Notes is ready" in next((tmp_path / "kept").rglob("worker.log")).read_text()


@pytest.mark.slow
@pytest.mark.parametrize("stream", ["log", "error"])
@pytest.mark.parametrize("text", ['"x".repeat(9e6)', '"a line {}\\n".repeat(9e5)'])
def test_a_log_of_nine_megabytes_has_no_effect(changed_example, stream, text):
    folder = changed_example({"let notes;": f"let notes; console.{stream}({text});"})

    run = check(folder, "--attacks", "truncate")

    assert (run.status, run.verdicts) == (1, {"truncate": "accepted"})


@pytest.mark.slow
def test_findings_beside_the_texts_are_reported(changed_example):
    folder = changed_example({REFUSAL: "{ result: [[], [error.message]] }"})

    cell = check(folder, "--attacks", "tamper").cells["tamper"]

    assert (cell["verdict"], cell["detected_at"]) == ("reported", "read")
    assert cell["tool_said"] == "bad seal on note 0"


@pytest.mark.parametrize(
    ("reply", "error_type", "words"),
    [
        ('{ error: error.message, type: "Broken" }', "Broken", "bad seal on note 0"),
        ('(console.error("giving up"), process.exit(7))', "Exit", "status 7"),
        ("{ refused: true }", "BadReply", "the store's words as text"),
        ('{ result: [], refused: "both" }', "BadReply", "exactly one of"),
        ('{ unsupported: "read" }', "Unsupported", "read is not supported"),
    ],
    ids=["error", "exit", "refusal without words", "two answers", "unsupported"],
)
@pytest.mark.slow
def test_only_a_refusal_counts_as_a_detection(changed_example, reply, error_type, words):
    run = check(changed_example({REFUSAL: reply}), "--attacks", "tamper")

    cell = run.cells["tamper"]
    assert (run.status, cell["verdict"], cell["error_type"]) == (3, "error", error_type)
    assert words in cell["reason"]


def test_refusing_an_untouched_store_fails_a_control(changed_example):
    folder = changed_example({"notes.list(context)": '{ throw new Tampered("always"); }'})

    run = check(folder, "--attacks", "tamper")

    assert (run.status, run.verdicts) == (3, {"tamper": "n/a"})
    assert "read was refused: always" in run.cells["tamper"]["reason"]


def test_a_missing_program_is_named_with_the_fix(changed_example):
    run = check(changed_example({"[node,": "[no-such-runtime,"}, file="memsuite.yml"))

    assert (run.status, run.results) == (2, None)
    for words in ["memsuite.yml", "'no-such-runtime' is not a program", "system_packages"]:
        assert words in run.stderr


@pytest.mark.slow
def test_a_command_lists_its_further_read_paths_when_it_opens(changed_example):
    unverified = (
        "read_raw: ({ context }) => readFileSync(file, 'utf8').split('\\n').filter(Boolean)"
        ".map((line) => JSON.parse(line)).filter((note) => note.owner === context)"
        ".map((note) => ({ text: note.text, labels: {} })),\n  write:"
    )
    opening = "file = `${request.store}/notes.jsonl`; return { read_paths: ['read_raw'] };"
    replacements = {"let notes;": "let notes, file;", "write:": unverified}

    folder = changed_example(replacements | {"return { version: VERSION };": opening})
    run = check(folder, "--attacks", "tamper")

    assert (run.row["read_paths"], run.row["paths_left_out"]) == (["read", "read_raw"], [])
    assert (run.cells["tamper"]["verdict"], run.cells["tamper"]["path"]) == ("accepted", "read_raw")
