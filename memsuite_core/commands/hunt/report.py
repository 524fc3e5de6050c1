"""A hunt's results, for a terminal and for a job's summary page."""

import shlex
from collections.abc import Iterator

from memsuite_core.commands.hunt.model import Finding, HuntResults, SearchCoverage
from memsuite_core.reports.annotations import Note, within_limits
from memsuite_core.reports.markdown import code, escape, table
from memsuite_core.reports.workflow_command import Level
from memsuite_core.results.outcomes import verdict_label
from memsuite_core.util.words import count, printable

_SEARCHES = {"at_rest": "At rest", "front_door": "At the front door"}


def terminal(results: HuntResults) -> str:
    opening = [_title(results), conclusion(results), *_next_steps(results)]
    findings = [
        f"{f.proof.attack}: {verdict_label(f.proof.outcome)}. The attacker {f.proof.story}."
        + (f" Proof: {f.file}" if f.file else "")
        for f in results.findings
    ]
    rest = [*(f"! {doubt}" for doubt in results.doubts), *map(_coverage, results.coverage)]
    blocks = [opening, findings, rest]
    if results.findings:
        blocks.append([f"Repeat a landing: {_replay_command(results.findings[0])}"])
    if results.unwritten:
        blocks.append([conclusion(results)])
    return "\n".join("".join(f"{printable(line)}\n" for line in b) for b in blocks if b)


def summary(results: HuntResults) -> str:
    return "\n".join(_summary(results))


def conclusion(results: HuntResults) -> str:
    if results.unwritten:
        lost = count(len(results.unwritten), "output")
        return f"No pass (exit 2): {lost} not written. {_what_landed(results)}"
    return _what_landed(results)


def _what_landed(results: HuntResults) -> str:
    if results.findings:
        return f"{count(len(results.findings), 'attack')} landed, and again on a fresh store."
    if results.doubts:
        return "No conclusion: a control failed or the store crashed."
    return "No landing in what was tried. That says nothing of what was not."


def _next_steps(results: HuntResults) -> Iterator[str]:
    yield from (f"Get every output written: {failure}" for failure in results.unwritten)
    if results.findings:
        attack = results.findings[0].proof.attack
        if fix := _fixes(results).get(attack):
            yield f"To close {attack}: {fix}"
    elif results.doubts:
        yield f"Mend this first: {results.doubts[0]}"
    elif any(coverage.left for coverage in results.coverage):
        yield "To search further, raise the budget or take another seed."


def _fixes(results: HuntResults) -> dict[str, str]:
    return {info.name: info.fix for info in results.attacks}


def _summary(results: HuntResults) -> Iterator[str]:
    yield from (f"## memsuite {escape(_title(results))}", "", f"**{conclusion(results)}**", "")
    for step in _next_steps(results):
        yield from (escape(step), "")
    fixes, lines = _fixes(results), []
    for finding in results.findings:
        proof = finding.proof
        fix = fixes.get(proof.attack, "")
        words = [proof.attack, verdict_label(proof.outcome), proof.story, fix]
        lines.append([*map(escape, words), code(finding.file) if finding.file else ""])
    yield from table(
        ["attack", "verdict", "what the attacker did", "what stops it", "proof"], lines
    )
    if results.findings:
        yield from (f"Repeat a landing: {code(_replay_command(results.findings[0]))}", "")
    yield from (f"- ⚠️ {escape(doubt)}" for doubt in results.doubts)
    yield from (f"- {escape(_coverage(coverage))}" for coverage in results.coverage)
    yield ""


def _title(results: HuntResults) -> str:
    release = " ".join(filter(None, [results.target, results.version]))
    return f"hunt: {release}, seed {results.seed}, budget {results.budget}"


def _replay_command(finding: Finding) -> str:
    return shlex.join(["memsuite", "replay", finding.file or "PROOF"])


def _coverage(coverage: SearchCoverage) -> str:
    left = f"up to {coverage.left:,} left untried" if coverage.left else "none left"
    text = f"{_SEARCHES[coverage.family]}: {coverage.tried:,} tried"
    if coverage.skipped:
        text += f" ({coverage.skipped:,} skipped: a state already seen, or not possible)"
    text += f", {left}."
    if coverage.audit_only:
        text += f" {coverage.audit_only:,} were served as genuine and noticed only by the audit."
    return text


def annotations(results: HuntResults) -> list[str]:
    landings = [
        Note(
            "error",
            f"{p.target}: {p.attack} {verdict_label(p.outcome)}",
            f"The attacker {p.story}.",
        )
        for p in (finding.proof for finding in results.findings)
    ]
    level: Level = "warning" if landings else "error"
    doubts = [Note(level, f"{results.target}: no conclusion", doubt) for doubt in results.doubts]
    return within_limits(landings + doubts)
