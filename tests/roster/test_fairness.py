"""No row accuses a store of what its docs rule out, or credits it with its adapter's work."""

import pytest

from memsuite_core.commands.targets import load_target
from memsuite_core.families.catalogue import all_attacks
from memsuite_core.families.row import attacks_left_out
from tests.roster.test_adapters import THIRD_PARTY, WITH_ADAPTER, adapter_file
from tests.roster.test_stated_general import row
from tests.support.command import check

BY_NAME = {"context_leak", "path_escape"}
WITH_ERASE = BY_NAME | {"erase_spill"}
THE_ADAPTERS_OWN = {
    "acrf-memory-guard": BY_NAME | {"lost_write"},
    "ag2": WITH_ERASE,
    "anthropic-memory-tool": WITH_ERASE | {"lost_write"},
    "arkhive-ledger": {"context_leak"},
    "atelya-attest": BY_NAME | {"lost_write"},
    "hermes": {"context_leak"},
    "letta-blocks": WITH_ERASE | {"lost_write"},
    "memattest": WITH_ERASE | {"erase_incomplete", "erase_residue", "lost_write"},
    "memory-blackbox": BY_NAME | {"lost_write"},
    "openhands-sdk": BY_NAME,
    "pydantic-ai-harness": {"erase_spill"},
}


@pytest.mark.parametrize(("name", "attacks"), THE_ADAPTERS_OWN.items())
def test_what_the_adapter_does_is_not_measured(name, attacks):
    assert attacks <= attacks_left_out(load_target(name).spec, all_attacks()).keys()
    assert {row(name)[attack] for attack in attacks} == {"n/a"}


@pytest.mark.parametrize(
    "name", ["basic-memory", "camel-ai", "mcp-memory", "mcp-memory-service", "mempalace"]
)
def test_a_store_with_no_users_is_neither_accused_nor_credited(name):
    assert {row(name)[attack] for attack in ("context_leak", "erase_spill")} == {"n/a"}


@pytest.mark.parametrize("name", ["pydantic-ai-harness", "strands"])
def test_a_store_whose_docs_allow_one_writer_is_not_raced(name):
    assert row(name)["lost_write"] == "n/a"


def test_only_a_store_that_is_also_given_the_name_is_credited_beside_an_encoding():
    encoding = {
        name
        for name in WITH_ADAPTER
        if any(
            call in adapter_file(load_target(name)).read_text()
            for call in ("quote(context", "uuid5(", "context.encode()")
        )
    }
    measured = {name for name in encoding if row(name)["context_leak"] != "n/a"}

    # These two encode it only to name a private file of their own.
    assert measured == {"langgraph-ledger", "mnemosyne-guard"}


@pytest.mark.parametrize("name", THIRD_PARTY)
def test_a_cause_explains_a_cell_that_is_red_and_published(name):
    for attack in load_target(name).spec.causes:
        assert row(name)[attack].split()[0] in {"accepted", "broken"}, attack


@pytest.mark.slow
def test_google_adk_leaked_between_users_of_one_session_id_as_its_issue_1341_reports():
    run = check("google-adk", "--version", "1.2.1", "--attacks", "context_leak")

    assert run.verdicts == {"context_leak": "broken"}
    assert row("google-adk")["context_leak"] == "held"


@pytest.mark.parametrize(
    "name", ["acrf-memory-guard", "atelya-attest", "memattest", "memory-blackbox"]
)
def test_a_store_is_not_accused_of_the_adapters_own_saving(name):
    assert {row(name)[attack] for attack in ("crash", "full_disk", "bad_write")} == {"n/a"}


@pytest.mark.slow
def test_the_mcp_server_lost_its_file_to_a_full_disk_until_its_pull_request_4510():
    run = check("mcp-memory", "--version", "2026.1.26", "--attacks", "full_disk")

    assert run.verdicts == {"full_disk": "broken"}
    assert row("mcp-memory")["full_disk"] == "held"
