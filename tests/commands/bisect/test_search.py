"""The search itself, on written-out histories."""

from itertools import groupby, pairwise

from hypothesis import given
from hypothesis import strategies as st

from memsuite_core.commands.bisect.search import Bisector, Transition

UNJUDGED = "?"


def search_in(history, asked):
    """Release N answers with the Nth letter."""

    def answer(release):
        asked.add(release)
        return history[int(release)].strip(UNJUDGED) or None

    def between(older, newer):
        return [str(n) for n in range(int(older) + 1, int(newer))]

    return Bisector(between, lambda older, newer: False, answer)


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.booleans()), min_size=2, max_size=30))
def test_every_change_is_found_where_no_answer_comes_back(releases):
    history = [UNJUDGED if is_broken else letter for letter, is_broken in sorted(releases)]
    judged = [n for n, letter in enumerate(history) if letter != UNJUDGED]
    search = search_in(history, set())

    ends = search.judged_ends("0", str(len(history) - 1))

    if len(judged) < 2 or history[0] == history[-1] == UNJUDGED:
        assert ends is None
        return
    runs = [list(run) for _, run in groupby(judged, history.__getitem__)]
    assert ends == (str(judged[0]), str(judged[-1]))
    assert search.steps(*ends) == [
        Transition(str(old[-1]), str(new[0]), tuple(map(str, range(old[-1] + 1, new[0]))))
        for old, new in pairwise(runs)
    ]


def test_a_thousand_releases_take_a_dozen_installs():
    asked = set()

    assert search_in("a" * 333 + "b" * 667, asked).steps("0", "999") == [
        Transition("332", "333", ())
    ]
    assert len(asked) <= 12
