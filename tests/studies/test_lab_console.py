import re
from dataclasses import replace
from functools import cache
from html import unescape

import numpy as np
import pytest
from bs4 import BeautifulSoup

from agents import AgentError, registry
from agents.builtin.policies.model import pack
from agents.builtin.policies.network import to_onnx
from agents.builtin.sneaking.learners import CARRY_ON
from agents.builtin.sneaking.observation import SIZE
from agents.episodes import draw_episodes, setups_of
from agents.likeness.samples import play_episodes
from agents.regression import Baseline
from agents.reinforcement import training as reinforcement
from agents.saved import SavedAgent
from agents.tuning import HighScore
from jobs.models import Job
from lab import experiments, store
from lab.context import ExperimentContext, ExperimentResult
from lab.demonstrations import demonstrations
from lab.runs import human_runs
from lab.tools import PAGES, TOOLS, reinforce
from replays.games import GameError
from studies.errors import NotAllowed
from studies.ethics.erasure import erase
from studies.lifecycle import change_state
from studies.models import AgentVersion, Experiment, Participant
from studies.pool.sets import build
from tests.support.runs import store_run
from tests.support.scored import enrol
from tests.support.studies import make_study, work

pytestmark = [pytest.mark.django_db, pytest.mark.on_servers]

LAB = "/console/studies/small/lab/"
TRAIN = {"save_as": "Pupil", "groups": 0, "reward": 0, "seed": 0}
TUNE = {"agent": "reference-v1", "challenge": "houses", "aim": "full", "vary": "curiosity"}
TUNE |= {"save_as": "tuned", "budget": 6, "runs": 2, "fresh_runs": 10, "seed": 0}


@pytest.fixture
def study(client, django_user_model):
    study, user = make_study(), django_user_model.objects.create_user("analyst")
    study.team.create(user=user, role="analyst")
    client.force_login(user)
    return study


@cache
def recordings():
    setups = [
        replace(each, rules=replace(each.rules, seconds=10, scouting_seconds=0))
        for each in setups_of("houses")[:2]
    ]
    return [
        run.recording
        for run in play_episodes(registry.find("nearest"), draw_episodes(setups, 12, "x"))
    ]


def add_players(study):
    """Twelve, in four clear skill groups, with two runs each."""
    players = [enrol(study) for _ in range(12)]
    for at, player in enumerate(players):
        for number in (1, 2):
            run = store_run(recordings()[at - 6 * (number - 1)], "human")
            run.score |= {"collection": at // 3 / 4, "completion": 1}
            run.save()
            player.rounds.create(
                step="play", number=number, challenge="houses", purpose="scored", run=run
            )
    # Pooling and rendering these runs would be slow.
    Job.objects.all().delete()
    return players


def ask(client, tool, **fields):
    return client.post(f"{LAB}{TOOLS[tool].page}/", fields | {"tool": tool})


def outcome(client, tool, **fields):
    response = ask(client, tool, **fields)
    assert response.status_code == 302, response.context["forms"][-1].errors
    assert "data-job" in client.get(response.url).text
    work()
    assert not Job.objects.filter(state="failed").values_list("error").first()
    return unescape(client.get(response.url).text)


def test_empty_pages_say_what_to_do(client, study):
    assert "No agent has been saved yet" in client.get(LAB).text
    pages = {page: client.get(f"{LAB}{page}/").text for page in PAGES}
    assert "Open playing" in pages["train"] and "Open playing" in pages["judge"]
    assert "Save one first" in pages["regress"] and "curiosity=0..1" in pages["tune"]
    assert ask(client, "train", **TRAIN).status_code == 200 and not Experiment.objects.exists()


def test_by_default_only_the_top_groups_completed_runs_teach(study):
    with pytest.raises(AgentError, match="at least 8 players"):
        demonstrations(study)
    players = add_players(study)
    assert {run.player for run in demonstrations(study).runs} == {str(p.pk) for p in players[9:]}
    run = players[-1].rounds.first().run
    run.score["completion"] = 0
    run.save()
    with pytest.raises(AgentError, match=r"Found 5 by 3 .* more skill groups"):
        demonstrations(study)
    assert len(demonstrations(study, 2).runs) == 11


def test_with_too_few_runs_for_a_top_group_the_page_suggests_all_players(client, study):
    players, chosen = add_players(study), '<option value="0" selected>all players'
    assert chosen not in client.get(f"{LAB}train/").text
    players[0].rounds.all().delete()
    assert chosen in client.get(f"{LAB}train/").text


def test_too_few_runs_for_gail_are_refused_on_the_page(client, study):
    add_players(study)
    assert "GAIL must be 0, or from 20" in ask(client, "train", **TRAIN, gail=5).text
    assert not Experiment.objects.exists()


def test_a_trained_agent_is_flagged_and_its_results_go_when_a_player_withdraws(client, study):
    players = add_players(study)
    assert "held-out players and levels" in outcome(client, "train", **TRAIN)
    assert "never a verdict" in outcome(client, "judge", agent="pupil", seed=0)
    page = f"{LAB}agents/{AgentVersion.objects.get().pk}/"
    assert "needs retraining" not in client.get(page).text
    assert SavedAgent.loads(client.get(f"{page}file/").content).versioned_name == "pupil-v1"
    assert [each.split()[0] for each in study.log.values_list("detail", flat=True)] == [
        *("pupil-v1.json", "started", "started")
    ]

    erase(players[0])

    assert not Experiment.objects.exists() and not experiments.jobs_of(study).exists()
    assert all("needs retraining" in client.get(each).text for each in (LAB, page))


@pytest.mark.parametrize("is_tied_first", [True, False])
def test_nothing_is_kept_if_someone_withdraws_during_the_work(
    client, study, monkeypatch, is_tied_first
):
    leaving = str(add_players(study)[0].pk)

    def interrupted(context):
        if is_tied_first:
            context.reads({leaving})
        erase(Participant.objects.get(pk=leaving))
        if not is_tied_first:
            context.reads({leaving})
        return ExperimentResult("", {}, SavedAgent("pupil", "greedy-v1"))

    monkeypatch.setattr(TOOLS["train"], "work", interrupted)
    assert ask(client, "train", **TRAIN).status_code == 302
    work()
    assert not AgentVersion.objects.exists() and not Job.objects.filter(state="failed").exists()
    assert not Experiment.objects.filter(result__isnull=False).exists()


def test_a_stopped_search_goes_on_from_where_it_was(client, study, monkeypatch):
    page = ask(client, "tune", **TUNE).url
    assert ask(client, "tune", **TUNE).url == page
    read, played = HighScore.read, []

    def stopping_at_the_third(self, agent, episodes):
        played.append(agent.name)
        if len(played) == 3:
            client.post(f"{page}change/", {"action": "stop"})
        return read(self, agent, episodes)

    monkeypatch.setattr(HighScore, "read", stopping_at_the_third)
    work()
    assert "2 of 6 candidates are done" in client.get(page).text
    client.post(f"{page}change/", {"action": "resume"})
    work()
    assert "tuned-v1" in client.get(page).text
    assert played[3] == played[2] and not set(played[:2]) & set(played[3:])
    client.post(f"{page}change/", {"action": "delete"})
    assert client.get(page).status_code == 404 and registry.versioned_name("tuned") == "tuned-v1"


@pytest.mark.sqlite_only
def test_a_resumed_search_keeps_to_the_runs_that_it_began_with(study):
    add_players(study)
    runs, row = human_runs(study), study.experiments.create(tool="tune", options={})
    ExperimentContext(row, print).same_runs(runs[:4])
    assert ExperimentContext(Experiment.objects.get(), print).same_runs(runs) == runs[:4]
    assert row.participants.count() == 2


def test_a_comparison_finds_a_changed_rule_and_nothing_else(client, study):
    asked = {"agents": ["reference-v1"], "challenge": "houses", "runs": 10, "seed": 0}
    assert "house-01" in outcome(client, "baseline", **asked)
    baseline = Experiment.objects.get().pk
    stored = Baseline.loads(client.get(f"{LAB}experiments/{baseline}/file/").content)
    assert stored.rules["seconds"] == 5
    assert "No change was found" in outcome(client, "regress", baseline=baseline)
    assert "Play changed" in outcome(client, "regress", baseline=baseline, rules="seconds = 9")


@pytest.fixture
def baseline(client, study):
    outcome(client, "baseline", agents=["reference-v1"], challenge="houses", runs=10, seed=0)
    return Experiment.objects.get()


@pytest.mark.sqlite_only
def test_a_comparison_that_cannot_be_played_is_refused_at_once(client, baseline):
    for rules, message in {
        "topspeed=200": "Did you mean top_speed? The rules are scouting_seconds,",
        "seconds=-5": "seconds must be from 1 to 300, not -5.",
        "seconds=4.5": "Expected a rule and a whole number",
    }.items():
        response = ask(client, "regress", baseline=baseline.pk, rules=rules)
        assert message in response.context["forms"][-1].non_field_errors()[0]
    assert Experiment.objects.count() == 1


@pytest.mark.sqlite_only
def test_a_rule_that_a_level_has_no_room_for_is_refused_at_once(client, study, monkeypatch):
    monkeypatch.setattr("lab.tools.fields.setups_in", lambda *_: short_hunt())
    outcome(client, "baseline", agents=["random"], challenge="hunt", runs=10, seed=0)
    page = ask(client, "regress", baseline=Experiment.objects.get().pk, rules="targets_to_tag=200")
    assert "hunt needs 200 places" in page.text


def short_hunt():
    setup = setups_of("hunt")[0]
    return [replace(setup, rules=replace(setup.rules, seconds=1, scouting_seconds=0))]


def test_a_baseline_goes_by_its_name_even_after_it_is_deleted(client, study, baseline):
    name, own_page = "reference-v1 on houses", f"{LAB}experiments/{baseline.pk}/"
    comparison = ask(client, "regress", baseline=baseline.pk).url
    for page in (f"{LAB}regress/", own_page, comparison):
        words = BeautifulSoup(client.get(page).text, "html.parser").get_text()
        assert name in words and baseline.pk.hex[:8] not in words
    saved_as = client.get(f"{own_page}file/").headers["Content-Disposition"]
    assert "baseline-of-reference-v1-on-houses.json" in saved_as
    client.post(f"{own_page}change/", {"action": "delete"})
    assert study.log.filter(detail=f"deleted “Baseline of {name}”").exists()
    assert re.search(f"{name}, saved .* \\(deleted\\)", client.get(comparison).text)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"vary": "curiosity=1..0"}, "bounds of curiosity must go from low to high"),
        ({"vary": "haste"}, "no parameter 'haste'"),
        ({"aim": "rate"}, "Give a rate"),
        ({"aim": "likeness"}, "Too few runs"),
        ({"challenge": "evaluation"}, "held out"),
        ({"challenge": "hunt"}, "cannot play hunt"),
        ({"save_as": "greedy"}, "choose another name"),
        ({"agent": "theirs"}, "not one of the available choices"),
    ],
)
@pytest.mark.sqlite_only
def test_a_bad_request_is_refused_before_any_work(client, study, change, message):
    store.save(SavedAgent("theirs", "reference-v1"), make_study(("slug: small", "slug: other")))
    assert message in unescape(ask(client, "tune", **TUNE | change).text)
    assert not Experiment.objects.exists()


def test_a_policy_is_tried_saved_and_offered_as_onnx(client, study, monkeypatch):
    monkeypatch.setattr(reinforcement, "find_spec", lambda name: None)
    assert "needs the reinforcement extra" in client.get(f"{LAB}reinforce/").text
    # Real training needs the extra. This policy always leaves the steering to the route.
    biases = np.eye(CARRY_ON + 1, dtype="f")[CARRY_ON] * 50
    onnx = to_onnx([(np.zeros((len(biases), SIZE), "f"), biases)], "hybrid", {})
    policy = SavedAgent("policy", "sneaker-v1", model=pack(onnx))
    monkeypatch.setattr(reinforcement, "find_spec", bool)
    monkeypatch.setattr(reinforce, "reinforce", lambda *_, **game: policy)
    monkeypatch.setattr(reinforce, "FRESH_RUNS", 1)
    asked = {"save_as": "policy", "challenge": "sneak", "kind": "hybrid", "steps": 2048, "seed": 0}
    assert "usual rules only" in ask(client, "reinforce", **asked, rules="seconds=9").text
    page = outcome(client, "reinforce", **asked)
    assert "of 3 fresh runs" in page and "policy-v1" in page
    assert client.get(f"{LAB}experiments/{Experiment.objects.get().pk}/file/").content == onnx


@pytest.mark.sqlite_only
def test_a_saved_agent_with_a_corrupt_model_says_so(client, study):
    store.save(SavedAgent("odd", "context-guided-v1", model={"format": 0}), study)
    assert "model is unusable" in client.get(f"{LAB}agents/{AgentVersion.objects.get().pk}/").text
    pooled = make_study(("slug: small", "slug: other"), ("greedy]", "odd]"), play=None)
    said = "odd-v1: context-guided plays by its hand-written rules"
    with pytest.raises(NotAllowed, match=said):
        change_state(pooled.phases.get(kind="play"), "open")
    human = store_run(recordings()[0], "human")
    round = enrol(pooled).rounds.create(step="play", number=1, purpose="scored", run=human)
    with pytest.raises(GameError, match=said):
        build(pooled.sets.create(round=round))


@pytest.mark.sqlite_only
def test_the_page_offers_only_the_objectives_that_the_operator_added(client, study, monkeypatch):
    game = {"agent": "patroller", "challenge": "defend", "rules": "seconds=2 defenders=2"}
    asked = TUNE | game | {"aim": "the lowest close_call", "vary": "guard_speed", "save_as": ""}
    by_file = {"aim": "the lowest examples/close_call.py:close_call"}
    assert "Select a valid choice" in ask(client, "tune", **asked).text
    monkeypatch.setenv("LOOKALIKE_OBJECTIVES", "examples/close_call.py:close_call")
    assert "Select a valid choice" in ask(client, "tune", **asked | by_file).text
    page = outcome(client, "tune", **asked)
    assert "towards the lowest close_call" in page and "raiders: {guard_speed:" in page
    assert "tuned with <code>seconds=2 defenders=2</code>" in page
