import json
from dataclasses import replace
from functools import cache
from random import Random

import pytest
from django.core.management import CommandError, call_command

from agents import AgentError, registry
from agents.builtin.catalogue import class_of
from agents.builtin.guided import ContextGuided
from agents.builtin.guided.model import probabilities
from agents.builtin.guided.options import BEHAVIOUR, BEHAVIOURS, FEATURES, ITEM
from agents.episodes import draw_episodes, quietly, setups_of
from agents.likeness.samples import Played, play_episodes
from agents.saved import SavedAgent
from agents.training import reward
from agents.training.cloning import Demonstration, fit, held_out_accuracy, splits
from agents.training.examples import Example, examples_of
from agents.training.training import Plan, train
from agents.training.wording import sentences
from scavenge.recording import verify
from scavenge.recording_file import dumps
from tests.scavenge.sandbox import world_of


def brief(challenge="houses", seconds=12, scouting=2):
    setups = setups_of(challenge)[:3]
    rules = replace(setups[0].rules, seconds=seconds, scouting_seconds=scouting)
    return [replace(each, rules=rules) for each in setups]


@cache
def runs():
    return play_episodes(registry.find("greedy"), draw_episodes(brief(seconds=20), 9, "teach"))


def choices(weights, count, random):
    for _ in range(count):
        options = [
            {"weight": random.gauss(), "log walk": random.gauss(), "too heavy": 0} for _ in "abc"
        ]
        yield Example(
            ITEM, options, random.choices(range(3), probabilities(weights, options))[0], 1 / 3
        )


def test_a_recording_gives_a_choice_for_each_pick_up_and_delivery():
    recording = runs()[0].recording
    world, examples = verify(recording), examples_of(recording)
    chosen = [BEHAVIOURS[each.chosen] for each in examples if each.about == BEHAVIOUR]
    done = [e.kind for e in world.events if e.kind in ("pickup", "deliver") and e.tick < world.tick]
    expected = [kind.replace("pickup", "collect") for kind in done]
    assert [each for each in chosen if each != "explore"] == [*expected, "evacuate"]
    assert "deliver" in expected


@pytest.mark.parametrize(
    ("seconds", "away", "choice"), [(1, 6, "evacuate"), (3, 6, "collect"), (4, 14, "explore")]
)
def test_a_trip_that_the_clock_cuts_short_is_no_choice_to_evacuate(seconds, away, choice):
    setup = world_of(*"S+@", *"." * away, "*", items=["radio"], seconds=seconds).setup
    agent = registry.find("reference:curiosity=0,spare_seconds=1")
    recording = registry.run_spec(agent, setup, 1).recording()
    assert verify(recording).sheltered
    assert [BEHAVIOURS[each.chosen] for each in examples_of(recording)] == [choice]


def test_cloning_recovers_known_weights():
    true = {"weight": 1.0, "log walk": -2.0, "too heavy": 0}
    found = fit([Demonstration("a", "x", list(choices(true, 2000, Random(1))))], ITEM)
    assert {name: found[name] for name in true} == pytest.approx(true, abs=0.15)


def test_each_run_is_tested_once_by_a_model_that_saw_neither_its_player_nor_its_level():
    demonstrations = [Demonstration(player, level, ()) for player in "abcde" for level in "wxyz"]
    pairs = list(splits(demonstrations, 0))
    assert sorted(each for _, test_set in pairs for each in test_set) == demonstrations
    for train_set, test_set in pairs:
        assert train_set and not any(
            a.player == b.player or a.level == b.level for a in train_set for b in test_set
        )


def test_a_habit_that_no_other_player_shares_is_not_predicted():
    habits = {"a": (9, 0), "b": (0, 9), "c": (-9, -9)}
    demonstrations = [
        Demonstration(
            player, "x", list(choices({"weight": w, "log walk": v, "too heavy": 0}, 50, Random(1)))
        )
        for player, (w, v) in habits.items()
    ]
    assert held_out_accuracy(demonstrations, ITEM, 0)["model"] < 1 / 3


def test_reward_teaches_a_model_which_item_to_fetch(monkeypatch):
    monkeypatch.setattr(reward, "STEP_SIZE", 0.5)
    shipped = ContextGuided.model
    blank = replace(shipped, weights=shipped.weights | {ITEM: dict.fromkeys(FEATURES[ITEM], 0)})
    model, report = reward.improve(blank, brief(seconds=15)[:1], 80, 0, quietly)
    assert report["after"] - report["before"] > 2 * report["standard_error"] and model != blank


def test_the_evaluation_houses_are_never_learned_from():
    held_out = play_episodes(
        registry.find("reference"), draw_episodes(brief("evaluation", 1), 6, "x")
    )
    plan = Plan("pupil", hands=False, errors=False)
    with_them, without = (train(each, "", plan).agent for each in (runs() + held_out, runs()))
    assert with_them.model == without.model and with_them.provenance["runs_left_out"] == 6
    with pytest.raises(AgentError, match=r"6 runs by 3 players. Found 0 by 0 .* `evaluation`: 6"):
        train(held_out, "these", plan)


def test_too_little_to_learn_from_says_how_much_is_needed():
    with pytest.raises(AgentError, match=r"6 runs by 3 players\. Found 9 by 1"):
        train([Played("one", run.recording) for run in runs()], "these", Plan("pupil"))
    idle = play_episodes(registry.find("reference"), draw_episodes(brief(seconds=1), 6, "x"))
    with pytest.raises(AgentError, match="at least 30 choices of behaviour"):
        train(idle, "these", Plan("pupil"))


def test_the_command_trains_on_files_and_names_no_player(tmp_path, capsys):
    for number, run in enumerate(runs()):
        (folder := tmp_path / "runs" / f"someone-{number % 3}").mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.json").write_text(dumps(run.recording))
    out = tmp_path / "pupil.json"
    call_command(
        "train",
        "pupil",
        "--recordings",
        folder.parent,
        "--no-hands",
        "--no-errors",
        "--out",
        out,
        "--json",
    )
    report = json.loads(capsys.readouterr().out)
    assert (report["runs"], report["players"]) == (9, 3)
    assert report["held_out"][ITEM]["model"] > report["held_out"][ITEM]["reference"]
    assert "someone" not in out.read_text()
    assert not class_of(registry.spec_of(SavedAgent.read(out))).fault()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("greedy --agent greedy --out a.json", "choose another name"),
        ("a --agent greedy --runs 2 --out a.json", "--runs must be from 6"),
        ("a --agent greedy --reward 5", "0, or from 20"),
        ("a --agent greedy --gail -20", "GAIL must be 0, or from 20"),
        ("a --agent greedy --groups 2", "--groups goes with --study"),
        ("a --agent greedy --out a.pickle", "must end in .json"),
        ("a --agent greedy --out nowhere/a.json", "Cannot write"),
        ("a --study small --out a.json", "where a withdrawal can flag it"),
        ("a --recordings nowhere --out a.json", "not a folder"),
    ],
)
def test_bad_requests_are_refused(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CommandError, match=message):
        call_command("train", *arguments.split())


@pytest.mark.parametrize(("simple", "is_told"), [(0.91, True), (0.75, False)])
def test_the_report_says_when_a_fixed_rule_predicts_better(simple, is_told):
    found = {"decisions": 82, "model": 0.74, "reference": 0.2, "simple": simple}
    report = {"levels": [], "source": "", "players": 3, "runs": 6, "runs_left_out": 0}
    told = " ".join(sentences(report | {"held_out": {BEHAVIOUR: None, ITEM: found}}))
    assert ("a fixed rule predicts the choice of item better" in told) == is_told
