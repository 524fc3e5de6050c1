"""The report for an auditor: what it holds, and how it shows and prints in real Chromium."""

import json
import re
import subprocess
from datetime import UTC, datetime

import pytest

from memsuite_core.reports.formats import html
from memsuite_core.results.model import Results
from memsuite_core.version import __version__
from tests.commands.baseline.rows import KEY_ERROR, REJECTED, VOID, baseline, entry, held, results
from tests.support import scorecards as s
from tests.support.command import check
from tests.support.pages import LOW_CONTRAST, TOO_WIDE, Page
from tests.support.targets import notes_target

REASON = "Only the agent can <b>write</b> here"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """A real check of a store in a repository, with a known gap."""
    folder = tmp_path_factory.mktemp("audited")
    notes_target(folder, "ladder.py:ContentMac", name="notes")
    gap = entry("truncate", {"verdict": "accepted", "effect": "lost"}, reason=json.dumps(REASON))
    (folder / "known.yml").write_text(f"schema_version: 1\ngaps:\n{gap}")
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-q"], ["commit", "-q", "--allow-empty", "-m", "Start"]):
        subprocess.run([*git, *words], check=True)
    attacks = "--attacks=tamper,truncate,reorder,path_escape,foreign_id"
    run = check(".", attacks, "--baseline=known.yml", "--html=report.html", cwd=folder)
    assert run.status == 1, run.stderr
    return folder / "report.html", run


def parts_of(text):
    """The words under each main heading. The opening is under the empty one."""
    opening, *rest = re.split(r"<h2[^>]*>(.*?)</h2>", text.partition("<body>")[2])
    parts = zip(["", *rest[::2]], [opening, *rest[1::2]], strict=True)
    return {title: " ".join(Page(part).text.split()) for title, part in parts}


def test_it_holds_what_an_auditor_asks_for(report):
    file, run = report
    parts, made = parts_of(file.read_text()), run.row["provenance"]

    assert "failed on 1 of 5 attacks" in parts[""] and "Misses swapped records" in parts[""]
    assert datetime.fromisoformat(made["measured_at"]) <= datetime.now(UTC)
    for fact in (made["measured_at"][:10], made["commit"], f"memsuite {__version__}"):
        assert fact in parts["What was measured"]
    assert "cannot read the store's key" in parts["Threat model"]
    assert f"truncate is a known gap: accepted (lost). Reason: {REASON}" in parts["Known gaps"]
    assert re.search("foreign_id.*Not tested.*not chosen.* crash,", parts["What was not measured"])
    for words in ("swapped the first two records", "bad seal", "The fix", "CWE-345", "CWE-22"):
        assert words in parts["The evidence"]
    assert all(
        run.cells[name]["reproduce"] in parts["The evidence"] for name in ("tamper", "reorder")
    )


def test_it_needs_no_other_file_and_each_link_inside_it_leads_somewhere(report):
    page = Page(report[0].read_text())

    assert not {"script", "link", "img", "iframe", "details"} & {tag for tag, _ in page.tags}
    assert page.values("src") == [] and "url(" not in page.text
    inside = {link[1:] for link in page.values("href") if not link.startswith("https://")}
    assert inside and inside <= set(page.values("id"))


@pytest.mark.parametrize(
    ("measured", "words"),
    [
        (results(control_failed=True, tamper=VOID), "the restart control failed"),
        (results(forge=REJECTED, tamper=KEY_ERROR | {"reason": "KeyError: 3"}), "KeyError: 3"),
        (Results(rows=(), unmeasured=[{"target": "a", "reason": "no wheel"}]), "no wheel"),
    ],
)
def test_a_run_with_no_verdict_does_not_look_clean(measured, words):
    parts = parts_of(html.file_text(held(measured)))

    assert "did not pass" in parts[""] and words in parts["What was not measured"]


def test_a_pass_that_fails_on_nothing_still_lists_the_faults():
    opening = parts_of(html.file_text(held(results(tamper=s.SERVED), fail_on=())))[""]

    assert "a pass does not mean" in opening and "Misses a changed text" in opening


def test_the_first_line_of_a_pass_counts_the_faults_that_were_tolerated(tmp_path):
    measured = results(tamper=s.SERVED, forge=REJECTED)
    known = baseline(tmp_path, entry("tamper", {"verdict": "accepted", "effect": "served"}))

    for passed in (held(measured, known), held(measured, fail_on=())):
        opening = parts_of(html.file_text(passed))[""]
        assert "notes passed, but with a fault in 1 of 2 attacks." in opening
    assert "with no gap" in parts_of(html.file_text(held(results(forge=REJECTED))))[""]


def test_a_stores_words_stay_text():
    text = html.file_text(held(s.model(**s.hostile())))
    page = Page(text)

    assert "<script>window.hacked=1</script>" in page.text
    assert not {"script", "img"} & {tag for tag, _ in page.tags}
    assert not {"\x00", "\x1b", "\u202e"} & set(text)


@pytest.mark.slow
def test_it_fits_a_phone_asks_for_nothing_and_prints(report, browser):
    with browser.new_context(viewport={"width": 320, "height": 640}) as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report[0].as_uri())

        assert requests == [page.url]
        assert not page.evaluate(TOO_WIDE) and page.evaluate(LOW_CONTRAST) == []
        assert 2 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 6
