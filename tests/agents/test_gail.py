from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from agents import registry
from agents.builtin.guided import ContextGuided
from agents.builtin.guided.agent import Decision
from agents.builtin.guided.guarded import Answer, Attempt
from agents.builtin.guided.options import BEHAVIOUR, FEATURES, ITEM
from agents.episodes import draw_episodes, quietly
from agents.inspection import inspect_run
from agents.likeness.samples import play_episodes
from agents.saved import SavedAgent
from agents.training import gail, timing, training
from agents.training.discriminator import Discriminator
from agents.training.examples import Example, examples_of
from agents.training.training import Plan, train
from agents.training.wording import sentences
from tests.agents.test_training import brief, runs

SETUPS = brief(seconds=10)


def choosing_items_by(weights):
    blank = dict.fromkeys(FEATURES[ITEM], 0) | {"too heavy": -9}
    model = ContextGuided.model.as_data() | {ITEM: blank | weights}
    return SavedAgent("pupil", ContextGuided.versioned_name(), model=model)


NEAREST, AIMLESS = choosing_items_by({"log walk": -6}), choosing_items_by({})


def choices_of(agent, seed):
    played = play_episodes(registry.spec_of(agent), draw_episodes(SETUPS, 24, seed))
    return [examples_of(run.recording) for run in played]


@cache
def demonstrated():
    return choices_of(NEAREST, "demonstrations")


@pytest.fixture
def short_steps(monkeypatch):
    monkeypatch.setattr(gail, "RUNS_A_STEP", 3)
    monkeypatch.setattr(gail, "CHECK_RUNS", 3)


def test_it_moves_an_aimless_policy_towards_the_demonstrator(monkeypatch):
    monkeypatch.setattr(gail, "CHECK_RUNS", 15)
    agent, report = gail.imitate(AIMLESS, demonstrated(), SETUPS, 100, 0, quietly)
    assert agent.model[ITEM]["log walk"] < -1
    assert report["kept"] and report["after"] < report["before"] - 0.05


def test_the_discriminator_cannot_tell_the_demonstrator_from_itself():
    auc = Discriminator(demonstrated()).judge(choices_of(NEAREST, "again")).auc
    assert auc == pytest.approx(0.5, abs=0.08)


def test_runs_without_a_choice_give_no_step():
    log_odds, auc = Discriminator(demonstrated()).judge([[], [], []])
    assert auc == 1 and gail.policy_step([gail.Rollout([], [])] * 3, log_odds) == 0


def test_no_choice_is_paid_for_merely_being_made():
    rollouts = []
    for _, setup, seed in draw_episodes(SETUPS, 3, "x"):
        recorder, agent = inspect_run(registry.spec_of(AIMLESS), setup, seed)
        rollouts.append(gail.Rollout(agent.decisions, examples_of(recorder.recording())))
    log_odds = Discriminator(demonstrated()).judge([each.examples for each in rollouts]).log_odds
    step = gail.policy_step(rollouts, log_odds)
    assert np.any(step)
    assert gail.policy_step(rollouts, [each + 3 for each in log_odds]) == pytest.approx(step)


def test_a_choice_counts_for_as_long_as_it_lasts():
    answer = Answer([{"evacuate": 1}, {"collect": 1}], [0.5, 0.5], 0)
    leave = Decision(0, BEHAVIOUR, "evacuate", Attempt(answer))

    def step_after(seconds):
        rollouts = [
            gail.Rollout(decisions, [Example(BEHAVIOUR, answer.options, 0, 0, 1, lasted)])
            for decisions, lasted in (([leave], seconds), ([], 300))
        ]
        step = gail.policy_step(rollouts, [np.array([-1.0]), np.array([0.0])])
        return step[FEATURES[BEHAVIOUR].index("evacuate")]

    assert step_after(30) < 5 * step_after(3) < 0


def test_an_invalid_answer_is_not_paid_for_what_the_rule_then_does(short_steps, monkeypatch):
    model = NEAREST.model | {BEHAVIOUR: NEAREST.model[BEHAVIOUR] | {"evacuate": 99}}
    paid = []
    monkeypatch.setattr(gail, "policy_step", lambda rollouts, _: paid.extend(rollouts) or 0)
    gail.imitate(replace(NEAREST, model=model), demonstrated(), SETUPS, 3, 0, quietly)
    attempts = [decision.attempt for each in paid for decision in each.decisions]
    assert attempts and not any(each.fallback for each in attempts)


def test_weights_that_are_no_harder_to_tell_apart_are_not_kept(short_steps, monkeypatch):
    monkeypatch.setattr(gail, "CHECK_RUNS", 9)
    monkeypatch.setattr(gail, "policy_step", lambda *_: 5)
    agent, report = gail.imitate(NEAREST, demonstrated(), SETUPS, 3, 0, quietly)
    assert agent == NEAREST and not report["kept"]


@pytest.mark.parametrize(("kept", "refitted"), [(True, ["errors", "hands"]), (False, [])])
def test_the_layers_are_fitted_again_to_new_weights(monkeypatch, kept, refitted):
    fitted = []

    def fit_layers(agent, stages, *_):
        fitted.extend(stage.layer for stage in stages)
        return agent, {}

    monkeypatch.setattr(gail, "imitate", lambda agent, *_: (agent, {"kept": kept}))
    monkeypatch.setattr(training, "fit_layers", fit_layers)
    training.with_gail(NEAREST, [], [], Plan("pupil", gail_runs=20), quietly)
    assert fitted == refitted


def test_a_seed_repeats_it(short_steps):
    one, same, other = (
        gail.imitate(AIMLESS, demonstrated(), SETUPS, 6, seed, quietly) for seed in (1, 1, 2)
    )
    assert one == same != other


def test_training_plays_the_agent_with_its_hands_and_never_on_evaluation(short_steps, monkeypatch):
    monkeypatch.setattr(timing, "ROUNDS", 1)
    monkeypatch.setattr(timing, "RUNS_A_ROUND", 1)
    played, shares = [], []

    def watched(spec, setup, seed):
        played.append((spec.resolved(), setup.level))
        return inspect_run(spec, setup, seed)

    monkeypatch.setattr(gail, "inspect_run", watched)
    held_out = play_episodes(registry.find("greedy"), draw_episodes(brief("evaluation", 1), 9, "x"))
    agent = train(
        runs() + held_out, "these", Plan("pupil", gail_runs=3, errors=False), shares.append
    ).agent
    assert agent.hands and all(spec.hands and spec.settings for spec, _ in played)
    assert agent.settings == {row["parameter"]: row["value"] for row in agent.provenance["hands"]}
    assert {level for _, level in played} == {each.level for each in SETUPS}
    assert shares == sorted(shares) and shares[-1] == pytest.approx(1)
    assert "After 3 runs of adversarial imitation" in list(sentences(agent.provenance))[-1]
