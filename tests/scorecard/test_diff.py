from memsuite_core.scorecard.diff import as_markdown, as_text, changes
from tests.scorecard.rows import MINIMAL, failure, results, row
from tests.support.command import memsuite

PIN = row("1.0", "pinned")


def said(old, new):
    return as_text(changes(results(*old), results(*new))).splitlines()


def test_a_cell_is_named_with_both_answers():
    before = {"verdict": "reported", "detected_at": "audit"}
    old = row("1", tamper=before, forge="accepted", wipe="accepted")
    new = row("1", tamper={**before, "detected_at": "read"}, forge="accepted", strip="n/a")

    assert said([old], [new]) == [
        "notes 1",
        "  tamper: was reported at audit, now reported at read",
        "  strip: was absent, now n/a",
        "  wipe: was accepted, now absent",
    ]


def test_a_channel_is_named_though_its_cell_stays_the_same():
    def front_door(external):
        channels = {"external": {"verdict": external}, "laundered": {"verdict": "surfaced"}}
        return row("1", injection={"verdict": "surfaced", "channels": channels})

    assert said([front_door("surfaced")], [front_door("kept_out")]) == [
        "notes 1",
        "  injection on the external channel: was surfaced, now kept_out",
    ]


def test_a_new_release_is_compared_with_the_one_whose_place_it_takes():
    newest = row("1.1", "newest", tamper="rejected")
    changed = ["notes 1.0 to 1.1", "  tamper: was accepted, now rejected"]

    assert said([PIN], [PIN, newest]) == changed
    assert said([row("1.0")], [row("1.1", tamper="rejected")]) == changed
    assert said([PIN, newest], [PIN, row("1.2", "newest", tamper="rejected")]) == [
        "notes 1.1 to 1.2",
        "  every cell gives the same answer",
    ]


def test_rows_that_come_go_or_go_stale_are_named():
    stale = row("1.0", "pinned", more={"stale": "no such wheel"})
    new = results(stale, row("3", target="cards"), unmeasured=[failure(target="deck")])

    text = as_text(changes(results(PIN, row("2", target="album")), new))

    assert "notes 1.0\n  now stale: no such wheel\ncards 3\n  a new row. Of 1 attack" in text
    assert text.endswith("album 2\n  its row is gone\ndeck\n  not measured: no such wheel\n")
    assert said([stale], [PIN]) == ["notes 1.0", "  no longer stale"]


def test_new_words_and_a_new_attack_version_are_not_called_a_new_answer():
    new = row("1.0", "pinned", tamper={"verdict": "accepted", "reason": "x", "attack_version": 3})

    assert said([PIN], [new])[1:] == [
        "  tamper: the attack went from version 2 to 3",
        "  1 cell worded differently: tamper",
    ]


def test_a_stores_words_stay_text():
    words = "x\n::error::<img src=x> [a](b) ##[group] \x1b[2J"
    found = changes(results(PIN), results(row("1.0", "pinned", more={"stale": words})))

    assert not any(mark in as_text(found) for mark in ("\n::", "##[", "\x1b"))
    assert not any(mark in as_markdown(found) for mark in ("\n::", "<img", "[a]"))


def test_the_command_reads_minimal_files_and_writes_a_summary(tmp_path):
    old, new, summary = (tmp_path / name for name in ("old.json", "new.json", "summary.md"))
    old.write_text(MINIMAL)
    new.write_text(MINIMAL.replace("rejected", "reported"))

    assert memsuite("diff", old, old).stdout == "No cell changed.\n"
    run = memsuite("diff", old, new, "--summary", summary)

    assert run.status == 0
    assert "tamper: was rejected at read, now reported at read" in run.stdout
    assert "- tamper: was rejected at read, now reported at read" in summary.read_text()
