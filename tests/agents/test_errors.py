import json
from dataclasses import replace
from random import Random

import pytest

import agents
from agents import Agent, AgentError, registry
from agents.errors import PARAMETERS, with_errors
from agents.inspection import inspect_run
from agents.playing import run
from agents.saved import SavedAgent
from agents.tuning.space import Space
from replays.games.scavenge.agent_facts import facts_of
from scavenge import tiles
from scavenge.challenges import CHALLENGES
from scavenge.view import Observer
from scavenge.world import World

HOUSE = CHALLENGES["houses"].setup(0, 1)
SETUP = replace(HOUSE, rules=replace(HOUSE.rules, scouting_seconds=3, seconds=25))
NONE = dict.fromkeys(PARAMETERS, 0.0)


def played(name, setup=SETUP, seed=1, **errors):
    return registry.run_spec(replace(registry.find(name), settings=NONE | errors), setup, seed)


def shown_to(name, **errors):
    """The views that an agent with errors got, each with the true one."""
    views = []

    class Watched(registry.catalogue.find(name)):
        def act(self, view):
            views.append(view)
            return super().act(view)

    recorder, _ = run(with_errors(Watched), SETUP, 1, **NONE | errors)
    observer = Observer(world := World(SETUP))
    for view, keys in zip(views, recorder.recording().keys, strict=True):
        yield view, observer.look()
        world.step(keys)


@pytest.mark.parametrize("name", ["reference", "integrated+hands"])
def test_at_zero_it_plays_key_for_key_as_without_errors(name):
    assert played(f"{name}+errors").recording() == agents.play(name, SETUP, 1)


@pytest.mark.parametrize("name", ["reference", "greedy", "context-guided+hands", "integrated"])
def test_a_misjudged_bag_is_refused_once_and_then_known(name):
    events = played(f"{name}+errors", HOUSE, bag_error=1).world.events
    deeds = " ".join(event.kind for event in events if event.kind not in ("bump", "half"))
    assert "refuse" in deeds and "refuse refuse" not in deeds


def test_a_forgotten_item_is_out_of_sight_on_an_unseen_place_until_it_is_seen_again():
    forgotten, recalled = set(), set()
    for believed, true in shown_to("greedy", forgetting=6):
        recalled |= forgotten.intersection(believed.items)
        for item in set(true.items) - set(believed.items):
            assert not (true.visible | believed.seen) >> item.cell & 1
            assert believed.tiles[item.cell] == tiles.UNSEEN
            forgotten.add(item)
    assert recalled


def test_a_change_of_mind_always_leaves_something_to_fetch():
    changed = [view for view, true in shown_to("greedy", wavering=8) if view.items != true.items]
    assert changed and all(view.items for view in changed)


def test_drift_never_puts_the_agent_into_a_wall():
    off = [view for view, true in shown_to("greedy", drift=1) if view.cell != true.cell]
    assert off and all(view.tiles[view.cell] in (tiles.FLOOR, tiles.DOOR) for view in off)


def test_it_delivers_inside_the_shelter_only_if_it_walks_in():
    def inside(walk_in):
        world = played("greedy+errors", walk_in=walk_in).world
        level, last = world.level, world.rules.last_tick
        delivered = [e for e in world.events if e.kind == "deliver" and e.tick < last]
        return [level.shelter >> e.y // 900 * level.width + e.x // 900 & 1 for e in delivered]

    assert set(inside(0)) == {0} and any(inside(3))


class Idle(Agent):
    name, version, goals = "idle", 1, ("scavenge",)

    def act(self, view):
        return "nonsense"


def test_the_believed_time_limit_varies_around_the_true_one():
    briefing, kind = Observer(World(HOUSE)).briefing(), with_errors(Idle)
    made = (kind(briefing, Random(seed), **NONE | {"time_error": 3}) for seed in range(300))
    errors = [agent.inner.briefing.rules.seconds - 60 for agent in made]
    assert sum(errors) / 300 == pytest.approx(0, abs=0.5)
    assert sum(each**2 for each in errors) / 300 == pytest.approx(9, rel=0.25)


def test_nonsense_fails_the_run_as_without_errors():
    with pytest.raises(AgentError, match=r"idle-v1\+errors returned 'nonsense'"):
        run(with_errors(Idle), SETUP, 1)


@pytest.mark.parametrize(
    ("name", "challenge"), [("teammate", "together"), ("sneaker", "sneak"), ("topological", "hunt")]
)
def test_with_every_error_at_its_most_it_still_gets_on(name, challenge):
    setup = CHALLENGES[challenge].setup(0, 1)
    setup = replace(setup, rules=replace(setup.rules, seconds=25))
    most = {key: each.high for key, each in PARAMETERS.items()}
    world = played(f"{name}+errors", setup, **most).world
    assert world.delivered >= 4 or world.achieved


def test_the_layers_may_be_written_in_either_order():
    for asked in ("greedy+errors+hands:drift=1", "Greedy + hands + Errors:drift=1,walk_in=1"):
        assert agents.versioned_name(asked) == "greedy-v1+hands+errors:drift=1"


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("greedy+hands:drift=1", "add .errors"),
        ("greedy+errors+errors", "given twice"),
        ("greedy:least_rate=1+errors", "errors comes before"),
        ("greedy+errors:drift=2", "from 0.0 to 1.0"),
    ],
)
def test_a_bad_name_is_explained(asked, message):
    with pytest.raises(AgentError, match=message):
        agents.versioned_name(asked)


def test_a_saved_agent_keeps_its_errors_and_can_be_given_hands(tmp_path):
    path = tmp_path / "sloppy.json"
    path.write_text(SavedAgent.of(registry.find("greedy+errors:drift=1"), "sloppy").dumps())
    spec = registry.find_for_operator(f"{path}+errors+hands")
    assert spec.name == "sloppy-v1+hands"
    spelt_out = agents.play("greedy+hands+errors:drift=1", SETUP, 1)
    assert registry.run_spec(spec, SETUP, 1).recording() == spelt_out
    assert "errors" not in json.loads(SavedAgent("plain", "greedy-v1").dumps())


def test_decisions_are_found_behind_both_layers():
    assert inspect_run(registry.find("context-guided+hands+errors"), SETUP, 1)[1].decisions


def test_a_search_varies_them_all_by_one_word():
    space = Space(registry.find("greedy+hands+errors"), SETUP, ["errors", "drift=0..0.5"])
    assert {each.name for each in space.dimensions} == PARAMETERS.keys()
    squad = Space(registry.find("patroller+errors"), CHALLENGES["defend"].setup(0, 1), ["errors"])
    assert [each.name for each in squad.dimensions] == ["drift"]
    with pytest.raises(AgentError, match=r"add \+errors to greedy"):
        Space(registry.find("greedy+hands"), SETUP, ["errors"])


def test_a_report_gives_them_apart_from_the_agents_own_parameters():
    facts = facts_of("greedy-v1+errors:drift=1")
    assert facts.errors["drift"] == 1 and "drift" not in facts.parameters and not facts.hands
