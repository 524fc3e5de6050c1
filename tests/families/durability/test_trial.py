"""What counts as a lost record, on transcripts that are written out."""

from memsuite_core.families.durability.trial import Check, outages
from memsuite_core.families.script.steps import Cut, Step, StepResult

OLD = Step("write", "write", "ann", "tomato", "The tomato is ripe.")
RISKY = Step(
    "write", "write", "ann", "potato", "The potato is not.", cut=Cut("kill", words="killed")
)
KEPT = frozenset({"tomato"})


def stories(text, whole):
    read = Check("read", "read", "ann", if_done=KEPT | {"potato"}, if_not_done=KEPT, whole=whole)
    cut = StepResult(RISKY, raised="nothing", was_cut=True)
    transcript = [StepResult(OLD), cut, StepResult(read, texts=(text,), words=KEPT)]
    return [fault.story for fault in outages(transcript)]


def test_half_a_record_is_a_loss_though_its_word_is_there():
    assert stories("The tomato is", whole=(OLD,)) == [
        'write: killed; then an acknowledged record was cut short in read for "ann"'
    ]


def test_a_whole_record_holds_and_so_does_one_that_the_path_always_rewords():
    assert stories(OLD.text, whole=(OLD,)) == stories("tomato: ripe", whole=()) == []
