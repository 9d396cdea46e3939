import json
from dataclasses import replace
from functools import cache
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from agents import AgentError
from agents.episodes import draw_episodes, setups_of
from agents.likeness.samples import matched_episodes, play_episodes
from agents.registry import find
from agents.saved import SavedAgent
from agents.tuning import HighScore
from lab.management.searches import usual_place
from scavenge.recording_file import dumps
from studies.design.parsing import StudyError
from studies.ethics.erasure import erase
from studies.models import AgentVersion, Judgment, LogEntry
from tests.support.runs import store_run
from tests.support.scored import enrol, pool
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db


@cache
def samples():
    """Stand-ins for players, and `reference` on their seeds."""
    setup = setups_of("houses")[0]
    brief = replace(setup, rules=replace(setup.rules, seconds=3, scouting_seconds=0))
    theirs = play_episodes(
        find("reference+hands:hold_ms=180"), draw_episodes([brief], 20, "players")
    )
    return theirs, play_episodes(find("reference"), matched_episodes(theirs, "agent"))


def played_study(*changes, players=20, simulated=False):
    """Ten of the sets are rated, the players' clips higher."""
    study = make_study(*changes)
    judge = enrol(study, "judge")
    for at, (human, agent) in enumerate(list(zip(*samples(), strict=True))[:players]):
        run = store_run(human.recording, "human", simulated)
        round = enrol(study, simulated=simulated).rounds.create(
            step="play", number=1, challenge="houses", purpose="scored", run=run
        )
        members = pool(round, store_run(agent.recording, "reference-v1")) if at < 10 else {}
        for source, member in members.items():
            trial = judge.trials.create(step="judge", number=judge.trials.count() + 1)
            showing = trial.showings.create(member=member)
            Judgment.objects.create(showing=showing, rating=1 + 3 * (source == "human") + at % 2)
    return study


def run(command, *arguments):
    call_command(command, *arguments, "--json", stdout=(out := StringIO()), stderr=StringIO())
    return json.loads(out.getvalue())


def test_agreement_is_hidden_while_judging_is_open_and_a_look_is_logged(tmp_path):
    study = played_study()
    study.phases.filter(kind="judge").update(state="open")
    looks = study.log.filter(action=LogEntry.Action.LOOKED_EARLY)
    hidden = run("autojudge", "reference", "--study", "small")
    assert (hidden["agreement"], looks.count()) == (None, 0)
    assert hidden["runs"] == {"target": 20, "agent": 20} and hidden["low"] > 0.5
    assert "hidden until judging closes" in hidden["notes"][0]

    page = tmp_path / "judge.html"
    seen = run("autojudge", "reference", "--study", "small", "--look-early", "--html", page)
    assert (len(seen["agreement"]["clips"]), looks.count()) == (20, 1)
    assert seen["agreement"]["overall"]["low"] > 0
    assert "never a verdict" in page.read_text()


def test_simulated_players_are_never_called_human():
    played_study(("slug: small", "slug: small\ndemo: true"), players=10, simulated=True)
    found = run("autojudge", "greedy", "--study", "small")
    assert (found["target"], found["simulated"]) == ("the simulated stand-ins", 10)
    assert "human" not in json.dumps(found)


def test_too_few_players_and_another_challenge_are_refused():
    played_study(players=3)
    for command, needed in ("autojudge", "10 runs by 6"), ("tune", "20 runs by 12"):
        with pytest.raises(CommandError, match=f"{needed} players are needed"):
            run(command, "reference", "--study", "small")
    with pytest.raises(CommandError, match="runs of houses, and none of hunt"):
        run("autojudge", "nearest", "--study", "small", "--challenge", "hunt")


@pytest.mark.parametrize(
    ("asked", "message"),
    [("reference --seed -1", "--seed must be 0 or more"), ("sneaker", "cannot play scavenge")],
)
def test_the_automatic_judge_refuses_before_anyone_plays(monkeypatch, asked, message):
    monkeypatch.setattr("lab.management.commands.autojudge.play_episodes", None)
    with pytest.raises(CommandError, match=message):
        run("autojudge", *asked.split(), "--against", "greedy")


def test_the_winner_is_tied_to_its_players_and_another_study_can_name_it(tmp_path):
    study = played_study()
    files = "--out", tmp_path / "agent.json", "--html", tmp_path / "search.html"
    search = "--vary", "hold_ms", "--budget", "6", "--runs", "2"
    found = run("tune", "reference+hands", "--study", "small", *search, *files)
    row = AgentVersion.objects.get()
    assert (str(row), row.study, row.players.count()) == (found["saved"], study, 20)
    # The half that only checked it can still be judged beside it.
    assert len(row.fitted_to) == 10
    assert SavedAgent.read(tmp_path / "agent.json").settings == found["settings"]
    assert "likeness to the humans" in (tmp_path / "search.html").read_text()
    other = make_study(("slug: small", "slug: next"), ("greedy]", "reference-tuned]"))
    assert other.design.pool.agents[1] == "reference-tuned-v1"


def test_the_same_command_carries_on_after_an_interruption(monkeypatch):
    read = []

    def stopping(objective, agent, episodes):
        read.append(agent)
        if len(read) == 4:
            raise KeyboardInterrupt
        return objective.read_really(agent, episodes)

    brief = [samples()[0][0].recording.setup]
    monkeypatch.setattr("lab.management.commands.tune.setups_of", lambda *_: brief)
    monkeypatch.setattr(HighScore, "read_really", HighScore.read, raising=False)
    monkeypatch.setattr(HighScore, "read", stopping)
    command = "tune reference --vary curiosity --budget 6 --runs 1 --fresh-runs 10"
    with pytest.raises(CommandError, match="Stopped after candidate 3"):
        run(*command.split())
    assert (len(run(*command.split())["trials"]), len(read)) == (6, 7)


def test_a_withdrawal_deletes_the_studys_unfinished_searches():
    study = played_study(players=1)
    own, other = usual_place(study, "a"), usual_place(None, "a")
    for place in own, other:
        place.keep("{}")
    assert usual_place(study, "a").read() == "{}"
    erase(study.phases.get(kind="play").participants.get())
    with pytest.raises(AgentError, match="erased meanwhile"):
        own.keep("{}")
    assert (usual_place(study, "a").read(), other.read()) == ("", "{}")


def test_recordings_are_read_by_player_and_a_bad_one_is_named(tmp_path):
    for at, played in enumerate(samples()[0][:12]):
        (folder := tmp_path / f"player {at // 2}").mkdir(exist_ok=True)
        for name in f"{at}.json", f"{at} copy.JSON":
            (folder / name).write_text(dumps(played.recording))
    found = run("autojudge", "reference", "--recordings", tmp_path)
    assert (found["runs"]["target"], found["players"]) == (12, 6)
    (tmp_path / "notes.json").write_text("{}")
    with pytest.raises(CommandError, match=r"notes\.json"):
        run("autojudge", "reference", "--recordings", tmp_path)


def test_a_play_step_takes_tuned_rules():
    def with_guards(guards, challenge="sneak"):
        step = "levels: [house-01]", f"challenge: {challenge}\n      guards: {{{guards}}}"
        agents = "[reference, greedy]", "[sneaker]"
        return make_study(step, agents, play=None).design.play.steps[2].rules

    assert with_guards("guard_sight: 4860").guard_sight == 4860
    for guards, challenge, message in (
        ("courage: 1", "sneak", "guards.courage: no such field"),
        ("alert_count: 99", "sneak", "guards.alert_count: expected at most 6"),
        ("alert_count: 1", "houses", "none in houses"),
    ):
        with pytest.raises(StudyError, match=message):
            with_guards(guards, challenge)
