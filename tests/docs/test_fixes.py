"""The code that the pages give as a fix is the code that is measured."""

import re

import pytest

from tests.support.command import ROOT, memsuite


@pytest.mark.parametrize(("page", "attack"), [("durability", "crash"), ("records", "foreign_id")])
def test_explain_leads_to_the_code_of_the_store_that_holds(page, attack):
    source = (ROOT / "adapters/reference-durable/durable_store.py").read_text()

    (code,) = re.findall(r"```python\n(class .*?)```", memsuite("docs", page).stdout, re.S)

    assert f"`memsuite docs {page}`" in memsuite("explain", attack).stdout
    assert code in source
