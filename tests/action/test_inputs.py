from importlib import import_module

import pytest
import yaml

from memsuite_core.action.inputs import PREFIX, Inputs, read_inputs
from memsuite_core.cli.parser import Parser
from memsuite_core.util.errors import UsageError
from tests.support.command import ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def read(**given):
    return read_inputs({PREFIX + name.upper(): value for name, value in given.items()})


def parsed(command):
    parser = Parser()
    import_module(f"memsuite_core.cli.{command[0]}").add_arguments(parser)
    return parser.parse_args(command[1:])


def test_action_yml_only_maps_each_input_to_its_variable():
    (step,) = ACTION["runs"]["steps"]
    names = {name: name.replace("_", "-") for name in Inputs().by_name()}

    assert set(ACTION["inputs"]) == set(names.values())
    assert step["env"] == {PREFIX + k.upper(): f"${{{{ inputs.{v} }}}}" for k, v in names.items()}
    assert "${{" not in step["run"]
    defaults = {k: ACTION["inputs"][v].get("default", "") for k, v in names.items()}
    assert read(**defaults) == Inputs()


def test_the_docs_list_every_input_and_output():
    page = (ROOT / "docs/action.md").read_text()

    assert [n for n in [*ACTION["inputs"], *ACTION["outputs"]] if f"| `{n}` |" not in page] == []


def test_a_checks_inputs_reach_the_command(tmp_path):
    inputs = read(
        target=" a b.yml\n",
        version="1.10",
        attacks="T1,\nT2",
        fail_on="none",
        mutations="True",
        baseline="known.yml",
        seed="0",
        consent="yes.yml",
    )
    got = parsed(inputs.measure_command(tmp_path))

    assert (got.targets, got.version, got.seed) == (["a b.yml"], "1.10", 0)
    assert (got.attacks, got.fail_on) == (["T1", "T2"], ["none"])
    assert (got.baseline.name, got.consent.name) == ("known.yml", "yes.yml")
    assert got.mutations
    assert got.no_install
    assert parsed(inputs.install_command()).version == "1.10"


def test_a_hunts_inputs_reach_the_command(tmp_path):
    got = parsed(read(mode="Hunt", budget="9", attacks="core").measure_command(tmp_path))

    assert (got.target, got.budget, got.attacks) == ("memsuite.yml", 9, ["core"])
    assert got.proofs.parent == got.json.parent == tmp_path


def test_no_input_can_pass_for_a_flag(tmp_path):
    got = parsed(read(target="--fail-on=none", version="--help").measure_command(tmp_path))

    assert (got.targets, got.version) == (["--fail-on=none"], "--help")
    assert "accepted" in got.fail_on


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"mode": "hnut"}, "input mode: 'hnut' is not allowed. Did you mean 'hunt'?"),
        ({"runtime": "vm"}, "Choose from: docker, host."),
        ({"mutations": "yes"}, "input mutations"),
        ({"seed": "1; ls"}, "input seed: this must be a whole number."),
        ({"mode": "hunt", "budget": "0"}, "input budget: this must be a whole number above 0."),
        ({"budget": "5"}, "input budget: this applies only to 'mode: hunt'"),
        ({"mode": "hunt", "fail_on": "none"}, "input fail-on: this applies only to 'mode: check'"),
        ({"index_url": "ci:hunter2@example.com"}, "input index-url: this must be one http"),
        ({"index_url": "https://ci:hunter2＠example.com"}, "input index-url"),  # noqa: RUF001
    ],
)
def test_a_bad_input_is_named(given, message):
    with pytest.raises(UsageError) as refusal:
        read(**given)

    assert message in str(refusal.value)
    assert "hunter2" not in str(refusal.value)


def test_the_index_is_in_no_command_and_no_public_variable(tmp_path):
    inputs = read(index_url="https://ci:hunter2@example.com/simple")
    public = inputs.public_variables()

    assert "hunter2" not in str(
        [public, inputs.install_command(), inputs.measure_command(tmp_path)]
    )
    assert read_inputs(public) == Inputs()
