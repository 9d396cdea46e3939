"""The live step in a study file."""

import pytest

from studies.design.parsing import StudyError, parse_design
from studies.design.schema import Design
from studies.languages.wording import texts_of
from tests.support.live import LIVE
from tests.support.studies import edited

AGENTS, DEBRIEF = "agents: [greedy]", "    - type: debrief"


def design(*changes):
    return parse_design(edited(*changes, text=LIVE).encode())


def test_a_stored_step_has_its_challenge_and_its_agents_versions():
    made = design(
        (AGENTS, "agents: Greedy\n      control: RANDOM\n      rating: {text: 'Who?'}"),
        ("    - type: live", "    - {type: tutorial, goal: together}\n    - type: live"),
    )
    stored = Design.model_validate_json(made.model_dump_json(exclude_none=True))
    assert stored.model_dump() == made.model_dump()
    assert (stored.live.challenge, stored.live.control) == ("together", "random-v1")
    assert stored.live.sources == ["human", "greedy-v1", "random-v1"]
    assert stored.play.lag_limit == stored.live.delay_ms
    assert {"Who?", "Probably a human"} <= {*texts_of(stored)}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (f"live\n      {AGENTS}", "play\n      challenge: together", "expected `type: live`"),
        (AGENTS, f"{AGENTS}\n      challenge: houses", "a challenge for two players"),
        (AGENTS, f"{AGENTS}\n      game: pong", "game: expected one of"),
        (AGENTS, "agents: [gredy]", "line 8: .*agents: .*gredy"),
        (AGENTS, "agents: [sneaker]", "sneaker-v1 cannot play together"),
        (AGENTS, "agents: [greedy, greedy-v1]", "used 2 times"),
        (AGENTS, f"{AGENTS}\n      control: greedy", "at least one besides the control"),
        (AGENTS, "", "expected a field named 'agents'"),
        (AGENTS, f"{AGENTS}\n      practice: true", "practice: no such field"),
        (AGENTS, f"{AGENTS}\n      delay_ms: 20", "at least 100"),
        (DEBRIEF, f"    - {{type: live, id: more, {AGENTS}}}\n{DEBRIEF}", "at most one live step"),
        (DEBRIEF, f"    - type: commentary\n{DEBRIEF}", "cannot follow the live step"),
    ],
)
def test_what_cannot_work_is_refused(old, new, message):
    with pytest.raises(StudyError, match=message):
        design((old, new))
