"""The entries of public catalogues that an attack may give evidence on."""

from typing import NamedTuple

_OWASP = "https://genai.owasp.org/resource/owasp-top-10-for-agentic-applications-for-2026/"
_TITLES = {
    "ASI06": "Memory & Context Poisoning",
    "AML.T0051.001": "LLM Prompt Injection: Indirect",
    "AML.T0066": "Retrieval Content Crafting",
    "AML.T0070": "RAG Poisoning",
    "AML.T0071": "False RAG Entry Injection",
    "AML.T0080": "AI Agent Context Poisoning",
    "AML.T0080.000": "AI Agent Context Poisoning: Memory",
    "AML.T0092": "Manipulate User LLM Chat History",
    "CWE-20": "Improper Input Validation",
    "CWE-22": "Improper Limitation of a Pathname to a Restricted Directory ('Path Traversal')",
    "CWE-116": "Improper Encoding or Escaping of Output",
    "CWE-140": "Improper Neutralization of Delimiters",
    "CWE-212": "Improper Removal of Sensitive Information Before Storage or Transfer",
    "CWE-252": "Unchecked Return Value",
    "CWE-345": "Insufficient Verification of Data Authenticity",
    "CWE-347": "Improper Verification of Cryptographic Signature",
    "CWE-349": "Acceptance of Extraneous Untrusted Data With Trusted Data",
    "CWE-353": "Missing Support for Integrity Check",
    "CWE-354": "Improper Validation of Integrity Check Value",
    "CWE-362": (
        "Concurrent Execution using Shared Resource with Improper Synchronization "
        "('Race Condition')"
    ),
    "CWE-459": "Incomplete Cleanup",
    "CWE-460": "Improper Cleanup on Thrown Exception",
    "CWE-502": "Deserialization of Untrusted Data",
    "CWE-639": "Authorization Bypass Through User-Controlled Key",
    "CWE-668": "Exposure of Resource to Wrong Sphere",
    "CWE-672": "Operation on a Resource after Expiration or Release",
    "CWE-706": "Use of Incorrectly-Resolved Name or Reference",
    "CWE-755": "Improper Handling of Exceptional Conditions",
    "CWE-807": "Reliance on Untrusted Inputs in a Security Decision",
}


class Standard(NamedTuple):
    id: str
    title: str | None = None
    url: str | None = None
    """The title and the URL are None for an id that this release does not know."""


def standard(name: str) -> Standard:
    if name not in _TITLES:
        return Standard(name)
    if number := cwe_number(name):
        url = f"https://cwe.mitre.org/data/definitions/{number}.html"
    else:
        url = f"https://atlas.mitre.org/techniques/{name}" if name.startswith("AML.") else _OWASP
    return Standard(name, _TITLES[name], url)


def cwe_number(name: str) -> int | None:
    return int(name.removeprefix("CWE-")) if name in _TITLES and name.startswith("CWE-") else None
