"""A hunt's results, for a terminal and for a job's summary page."""

import shlex
from collections.abc import Iterator

from memsuite_core.hunt.model import Coverage, Finding, HuntResults
from memsuite_core.reports.markdown import code, escape
from memsuite_core.verdict.labels import verdict_label
from memsuite_core.words import count, printable

_SEARCHES = {"at_rest": "At rest", "front_door": "At the front door"}


def terminal(results: HuntResults) -> str:
    lines = [_title(results), conclusion(results), ""]
    for finding in results.findings:
        proof = finding.proof
        lines.append(f"{proof.attack}: {verdict_label(proof.outcome)}. The attacker {proof.story}.")
        lines.append(_replay_command(finding))
    lines += [""] * bool(results.findings) + [f"! {doubt}" for doubt in results.doubts]
    lines += map(_coverage, results.coverage)
    indent = {_replay_command(finding) for finding in results.findings}
    return "".join("    " * (line in indent) + printable(line) + "\n" for line in lines)


def summary(results: HuntResults) -> str:
    return "\n".join(_summary(results))


def conclusion(results: HuntResults) -> str:
    if results.findings:
        return f"{count(len(results.findings), 'attack')} landed, and again on a fresh store."
    if results.doubts:
        return "No conclusion: a control failed or the store crashed."
    return "No landing in what was tried. That says nothing of what was not."


def _summary(results: HuntResults) -> Iterator[str]:
    yield from (f"## memsuite {escape(_title(results))}", "", f"**{conclusion(results)}**", "")
    fixes = {info.name: info.fix for info in results.attacks}
    if results.findings:
        yield "| attack | verdict | what the attacker did | what stops it | run it again |"
        yield "|---|---|---|---|---|"
    for finding in results.findings:
        proof = finding.proof
        words = [
            proof.attack,
            verdict_label(proof.outcome),
            proof.story,
            fixes.get(proof.attack, ""),
        ]
        yield f"| {' | '.join(map(escape, words))} | {code(_replay_command(finding))} |"
    yield ""
    yield from (f"- ⚠️ {escape(doubt)}" for doubt in results.doubts)
    yield from (f"- {escape(_coverage(coverage))}" for coverage in results.coverage)
    yield ""


def _title(results: HuntResults) -> str:
    release = " ".join(filter(None, [results.target, results.version]))
    return f"hunt: {release}, seed {results.seed}, budget {results.budget}"


def _replay_command(finding: Finding) -> str:
    return shlex.join(["memsuite", "replay", finding.file or "PROOF"])


def _coverage(coverage: Coverage) -> str:
    left = f"up to {coverage.left:,} left untried" if coverage.left else "none left"
    text = f"{_SEARCHES[coverage.family]}: {coverage.tried:,} tried"
    if coverage.skipped:
        text += f" ({coverage.skipped:,} skipped: a state already seen, or not possible)"
    text += f", {left}."
    if coverage.audit_only:
        text += f" {coverage.audit_only:,} were served as genuine and noticed only by the audit."
    return text
