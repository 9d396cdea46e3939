"""Tuning the raiders of `defend`, towards a rate of wins or an objective of one's own."""

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from agents import AgentError
from agents.episodes import setups_of
from agents.registry import find
from agents.tuning import CompletionRate, OwnObjective, Search
from lab.pages import fixed_rules_of, foes_of
from scavenge.rules import TUNABLE_RAIDERS

SHORT = setups_of("defend", rules={"seconds": 3, "defenders": 2})[:1]
# The first raiders are only just in time to hit the shelter.
CLOSE = setups_of("defend", rules={"seconds": 6, "defenders": 2, "shelter_health": 1})[:1]


@pytest.fixture
def objective(tmp_path, request):
    """Each test's file has a name of its own, as Python imports a name only once."""
    path = tmp_path / f"loss_{abs(hash(request.node.name))}.py"

    def written(body):
        path.write_text(f"def mine(runs):\n    return {body}\n")
        return OwnObjective(SHORT, f"{path}:mine")

    return written


def search(objective, runs=1):
    return Search(
        find("patroller"), objective, ["guard_speed"], budget=12, runs=runs, fresh_runs=10
    )


def test_the_raiders_are_tuned_to_a_rate_of_wins():
    result = search(CompletionRate(CLOSE, 0), runs=2).run()
    before, after = (result["confirmation"][when]["value"] for when in ("before", "after"))
    assert before > after and result["aim"] == "a win rate of 0%"
    assert result["rules"]["guard_speed"] > 70
    assert foes_of(result) == f"raiders: {{guard_speed: {result['rules']['guard_speed']}}}"


def test_the_rules_that_were_not_searched_are_named_and_a_vague_check_confirms_nothing():
    result = search(CompletionRate(SHORT, 0.9)).run()
    assert fixed_rules_of(result) == "seconds=3 defenders=2"
    assert result["confirmation"]["confirmed"]
    result = search(CompletionRate(CLOSE, 0.5), runs=2).run()
    assert not result["confirmation"]["confirmed"]
    assert "too wide to confirm" in result["confirmation"]["statement"]


def test_a_lucky_candidate_does_not_win_a_search_for_a_rate():
    class Noisy(CompletionRate):
        """The true rate falls in a line, and is a half at a speed of 110."""

        def read(self, agent, episodes):
            speed = episodes[0].setup.rules.guard_speed
            return np.array([0.5 if speed == 70 else 1.05 - speed / 200])

        def confirm(self, comparison, progress):
            return {}

    found = Search(find("patroller"), Noisy(SHORT, 0.5), ["guard_speed"], budget=40).run()
    assert found["rules"]["guard_speed"] == pytest.approx(110, abs=12)


def test_raiders_stands_for_all_their_rules_and_other_challenges_have_none():
    space = Search(find("patroller"), CompletionRate(SHORT, 0.5), ["raiders"]).space
    assert [each.name for each in space.dimensions] == [*TUNABLE_RAIDERS]
    with pytest.raises(AgentError, match="a rule for raiders, and these levels have none"):
        Search(find("sneaker"), CompletionRate(setups_of("sneak"), 0.5), ["wave_growth"])


def test_an_own_objective_sees_scores_measures_and_settings_and_is_lowered(objective):
    own = objective(
        "(runs.guard_speed - 120).abs().mean() + (runs.points * runs.turns).std(ddof=0)"
    )
    result = search(own).run()
    assert result["rules"]["guard_speed"] == pytest.approx(120, abs=5)
    check = result["confirmation"]
    assert check["confirmed"] and check["before"]["low"] < check["before"]["high"]
    assert check["statement"].startswith("A lower mine held on fresh seeds")


def test_no_change_is_not_confirmed(objective):
    assert not search(objective("runs.radius.mean()")).run()["confirmation"]["confirmed"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("runs['poinst'].mean()", "raised KeyError.*these columns: .*points"),
        ("runs.points", "one finite number, and gave a Series"),
        ("float('nan')", "one finite number, and gave nan"),
        ("(", "cannot be loaded: SyntaxError"),
    ],
)
def test_a_faulty_objective_stops_the_search_at_once(objective, body, message):
    faulty = search(objective(body))
    with pytest.raises(AgentError, match=f"^(?!every candidate).*{message}"):
        faulty.run()
    assert not faulty.done


def test_a_search_is_not_resumed_with_an_edited_objective(objective):
    states = []
    search(objective("1")).run(keep=states.append)
    with pytest.raises(AgentError, match="differs in: objective"):
        search(objective("2")).resume(states[-1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--objective examples/close_call.py", "name the function"),
        ("--objective examples/wanderer.py:Wanderer", "is not a function"),
        ("--wins 0.5 --rule defenders=9", "defenders must be from 2 to 6"),
    ],
)
def test_a_bad_request_is_refused(arguments, message):
    with pytest.raises(CommandError, match=message):
        call_command("tune", *f"patroller --challenge defend --vary raiders {arguments}".split())
