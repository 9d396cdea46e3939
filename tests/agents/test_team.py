"""Agents in the seats of one game."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

import agents
from agents import team
from agents.agent import Agent
from agents.batch import play_batch
from agents.builtin.catalogue import AGENTS, find
from agents.hands import with_hands
from agents.team import PredictingAgent, run_team
from replays.games import GameError
from replays.games.scavenge import runs
from replays.games.scavenge.game import Scavenge
from replays.live import terms
from scavenge.challenges import CHALLENGES
from scavenge.keys import RIGHT, USE
from scavenge.level import Level
from scavenge.recording import verify
from scavenge.recording_file import loads
from scavenge.rules import Rules
from scavenge.score import score
from scavenge.setup import Setup
from tests.agents.teams import SETUP, run_of
from tests.scavenge.sandbox import walled
from tests.support import feint

SEATABLE = [kind for kind in AGENTS if "together" in agents.goals(kind.name)]


class Scripted:
    def __init__(self, keys):
        self._keys = iter(keys)

    def play(self, sealed, ticks):
        return bytes(next(self._keys, 0) for _ in range(ticks))


def watched(kind, views):
    class Watched(kind):
        def act(self, view):
            views.append(view)
            return super().act(view)

    return Watched


@pytest.mark.parametrize("hands", [False, True])
@pytest.mark.parametrize("kind", SEATABLE, ids=lambda kind: kind.name)
def test_an_agent_whose_pick_up_is_rolled_back_fetches_something_else(kind, hands):
    level = Level("flat", "house", walled(["S+.@.*...*"]), fixed_items=("map", "soap"))
    setup, views = Setup("together", level, Rules(0, 14, bag_weight=1), 1), []
    kind = watched(with_hands(kind) if hands else kind, views)
    # The partner takes the nearer item at once, of which the agent learns three seconds later.
    heedless = {"patience": 0} if kind.name == "teammate" else {}
    members = [PredictingAgent(kind, setup, 0, 1, **heedless), Scripted([RIGHT | USE] * 12)]
    world = run_team(members, setup, lag_ticks=90).world
    assert any(item.kind == "map" for view in views for item in view.bag)
    assert [world.items[index].kind for index in world.seats[1].bag] == ["map"]
    assert world.delivered == 1 and world.seats[0].sheltered


def test_it_learns_of_its_partner_as_late_as_in_a_live_match():
    assert (
        terms.BATCH_TICKS,
        terms.lag_ticks(terms.DEFAULT_DELAY_MS),
    ) == (team.BATCH_TICKS, team.LAG_TICKS)
    views = []
    members = [
        PredictingAgent(watched(find("nearest"), views), SETUP, 0, 1),
        Scripted([0] * 30 + [RIGHT] * 30),
    ]
    run_team(members, SETUP, lag_ticks=7)
    assert [view.tick for view in views] == list(range(SETUP.rules.last_tick))
    # Ticks 30 to 32 are sealed together, and it is then 7 ticks further.
    assert next(view.tick for view in views if view.partners[0].speed) == 33 + 7


@pytest.mark.parametrize(("goals", "told"), [("scavenge", "scavenge"), ("together", "together")])
def test_it_is_told_the_goal_by_a_name_that_it_knows(goals, told):
    class Listener(Agent):
        name, version = "listener", 1

        def act(self, view):
            return RIGHT * (self.briefing.goal == told and self.briefing.seat == 1)

    Listener.goals = (goals,)
    assert PredictingAgent(Listener, SETUP, 1, 1).play([b"", b""], 1) == bytes([RIGHT])


def test_a_seed_repeats_a_team_and_gives_each_seat_its_own_chance():
    recording = agents.play_team(["random+hands"] * 2, SETUP, 1)
    assert verify(recording).over and recording.keys != recording.others[0]
    assert agents.play("random+hands", SETUP, 1) == recording


@pytest.mark.parametrize(
    ("names", "lag", "message"),
    [
        (["greedy"], 7, "together is played by 2 players, not by 1"),
        ("greedy", 7, "a name for each seat"),
        (["greedy", "sneaker"], 7, "sneaker-v1 cannot play together"),
        (["greedy", "greedy"], -1, "lag must be from 0 to 90"),
    ],
)
def test_a_team_that_cannot_play_is_refused(names, lag, message):
    with pytest.raises(agents.AgentError, match=message):
        agents.play_team(names, SETUP, 1, lag)


def test_runagent_summarises_a_team(tmp_path):
    out, asked = StringIO(), ["teammate", "--challenge=together", "--partner=nearest+hands"]
    call_command("runagent", *asked, "--runs=1", "--json", f"--record={tmp_path}", stdout=out)
    report = json.loads(out.getvalue())
    recording = loads((tmp_path / "run-000001.json").read_text(), CHALLENGES["together"].levels)
    assert (report["agent"], report["partner"]) == ("teammate-v1", "nearest-v1+hands")
    assert report["median_collection"] == score(verify(recording)).collection > 0.5


def test_a_partner_in_a_challenge_for_one_is_refused():
    with pytest.raises(agents.AgentError, match=r"houses is played alone.*together"):
        play_batch("greedy", "houses", 1, 1, 1, partner="greedy")


def test_the_adapter_plays_a_run_s_seat_beside_its_partner_and_with_its_lag():
    run = run_of(SETUP, seat=1, partner="nearest", lag_ticks=20)
    inputs = Scavenge().play("random+hands", run, 3)
    expected = agents.play_team(["nearest", "random+hands"], SETUP, 3, 20).of_seat(1)
    run.keys, run.hashes, run.log = inputs.keys, inputs.hashes, inputs.log
    assert runs.recording_of(run) == expected
    assert (run.log["partner"], run.log["lag_ticks"]) == ("nearest-v1", 20)


def test_no_agent_stands_for_someone_who_played_with_a_person_but_a_script_does():
    with pytest.raises(GameError, match="not played beside an agent"):
        Scavenge().play("greedy", run_of(SETUP, seat=0), 3)
    assert Scavenge().stand_in(run_of(SETUP, seat=1), 3).log["others"]


def test_an_agent_keeps_time_through_an_end_that_is_taken_back():
    seen = []

    class Watcher(Agent):
        name, version, goals = "watcher", 1, ("defend",)

        def act(self, view):
            seen.append(view.tick)
            return 0

    theirs, watcher = feint.keys(), PredictingAgent(Watcher, feint.SETUP, 0, 1)
    pressed = len(watcher.play([b"", b""], 10))
    for first in range(0, len(theirs), 3):
        pressed += len(watcher.play([bytes(3), theirs[first : first + 3]], 3))
    assert len(seen) < pressed
    assert seen[-1] == pressed - 1
