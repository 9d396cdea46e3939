"""Designing and running a live test."""

import pytest
from bs4 import BeautifulSoup
from django.template.loader import render_to_string
from django.utils import timezone

from console.monitor import tallies
from console.monitor.panels import panels
from lookalike.demo.sample import prepare_live_demo
from replays.games.scavenge.game import Scavenge
from replays.models import Run
from scavenge.challenges import CHALLENGES
from studies.checklist import checklist
from studies.design.parsing import StudyError
from studies.findings.review.materials import materials_of
from studies.languages.wording import untranslated
from studies.models import Round, Seat, Wait
from studies.pool import sets
from studies.pool.reuse.naming import obstacle
from tests.support.editor import DESIGN, errors, save, small, soup
from tests.support.live import add_match, live_study
from tests.support.scored import enrol
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db
POOL = ("play:\n", "pool:\n  agents: [reference]\n  start: 0\n  least_seconds: 2\nplay:\n")


def doubts(study):
    items = checklist(study.phases.get(kind="play"))
    return " ".join(next(item.problems for item in items if item.name == "Live test"))


def test_the_editor_adds_changes_and_previews_a_live_step(admin_client):
    admin_client.post("/console/new/", {"title": "Small", "slug": "small"})
    assert "Play with a partner or a squad" in admin_client.get(DESIGN).text
    assert not errors(save(admin_client, "play/steps/?type=live", {"wait_seconds": "45"}))
    step = small().design.live
    assert (step.wait_seconds, step.agents) == (45, ["teammate-v1+hands"])
    assert "type=live" not in admin_client.get(DESIGN).text

    number = small().design.play.steps.index(step) + 1
    assert "nothing to change" in save(admin_client, f"play/steps/{number}/").text
    assert "cannot play" in str(
        errors(save(admin_client, f"play/steps/{number}/", {"agents": "sneaker"}))
    )
    assert "Who was your partner?" in admin_client.get(f"{DESIGN}preview/play/{number}/").text


def test_the_editor_offers_a_step_only_the_challenges_that_it_takes(admin_client):
    admin_client.post("/console/new/", {"title": "Small", "slug": "small"})
    pages = (soup(admin_client.get(f"{DESIGN}play/steps/?type={x}")) for x in ("live", "play"))
    live, alone = ({x["value"] for x in page.select("[name=challenge] option")} for page in pages)
    assert live == {"together", "defend"} and alone == set(CHALLENGES) - live


def test_judging_is_added_to_a_small_pool_and_is_told_whom_to_judge(admin_client):
    live_study(POOL, ("slug: live", "slug: small"), ("start: 0", "start: 0\n  sets: 2"), play=None)
    save(admin_client, "judge/")
    design = small().design
    [step] = design.judge.judging
    assert step.trials == 2
    said = "Two players share this game. Judge the one under the white arrow."
    number = design.judge.steps.index(step) + 1
    assert (
        soup(admin_client.get(f"{DESIGN}preview/judge/{number}/")).select_one(".whom").text == said
    )
    assert said in render_to_string(
        "report/parts/materials.html", {"materials": materials_of(small())}
    )


def test_judges_are_told_whom_to_judge_only_where_there_are_teams():
    mixed = live_study(("    - type: live", "    - type: play\n    - type: live"), play=None)
    assert mixed.design.whom_to_judge.startswith("If a clip shows two players")
    assert make_study(play=None).design.whom_to_judge == ""


def test_judges_of_a_squad_are_not_told_of_two_players():
    game = Scavenge()
    squad, alone = (game.Settings(challenge=name) for name in ("defend", "houses"))
    assert game.whom_to_judge([squad]).startswith("Several players share this game.")
    assert game.whom_to_judge([squad, alone]).startswith("If a clip shows several players")


def test_the_monitor_has_one_line_for_an_agent_that_fails():
    study = live_study()
    for tick in 90, 12, 45:
        seats = add_match(study, None, "greedy-v1", flags=([], ["left"])).seats
        seats.filter(participant=None).update(problem=f"it hung at tick {tick}")
    panel = BeautifulSoup(panels(study, timezone.now())["live"], "html.parser")
    assert [each.text for each in panel.select(".error")] == [
        "greedy-v1 left 3 matches. The latest cause: it hung at tick 45"
    ]


def test_the_monitor_names_a_matchs_flags_as_its_seats_have_them():
    study = live_study()
    add_match(study, None, "greedy-v1", flags=(["left"], ["idle"]))
    Run.objects.update(flags=["reloaded"])
    listed = [(row["subject"], row["name"], row["count"]) for row in tallies.flags(study)]
    assert listed == [("seats in matches", "idle", 1), ("seats in matches", "left", 1)]


def test_opening_freezes_the_live_step():
    live_study()
    with pytest.raises(StudyError, match="wait_seconds"):
        live_study(("rounds: 2", "rounds: 2\n      wait_seconds: 9"))


def test_the_checklist_warns_of_a_small_quota_no_tutorial_and_unpaid_waiting():
    said = doubts(live_study(("  steps:", "  quota: 4\n  minutes: 2\n  steps:"), play="draft"))
    assert "at most 4 tosses" in said and "No tutorial" in said and "alone take 5" in said
    sound = "  quota: 40\n  minutes: 5\n  steps:\n    - {type: tutorial, goal: together}"
    assert doubts(live_study(("  steps:", sound), play="draft")) == ""


def test_the_monitor_shows_who_waits_and_who_plays_and_no_rating():
    study, now = live_study(), timezone.now()
    waiting, away, playing = enrol(study), enrol(study), enrol(study)
    Wait.objects.create(participant=waiting, seen_at=now, seconds=12)
    Wait.objects.create(participant=away)
    add_match(study, playing, "greedy-v1", state="playing")
    add_match(study)
    add_match(study, flags=(["left"], []))
    add_match(study, None, "greedy-v1", randomised=False)
    add_match(study, None, "greedy-v1", state="void")
    Seat.objects.filter(match__state="void", participant=None).update(problem="it raised")

    panel = BeautifulSoup(panels(study, now)["live"], "html.parser")
    rows = [" ".join(row.stripped_strings) for row in panel.select("tbody tr")]
    assert rows[0] == f"{waiting} 12 of 120"
    assert rows[1].startswith(f"{playing} and greedy-v1")
    assert rows[2:] == ["greedy-v1 0 0 1 1", "human 2 2 0 0"]
    assert "1 more has left" in panel.text and "greedy-v1 left 1 match: it raised" in panel.text


def test_only_a_sound_match_beside_an_agent_makes_a_set():
    study = live_study(POOL)
    sound = add_match(study, None, "greedy-v1")
    add_match(study)
    add_match(study, None, "greedy-v1", flags=([], ["left"]))
    add_match(study, None, "greedy-v1", state="void")
    made = [sets.offer(round) for round in Round.objects.all()]
    assert [each.round.run.match_seat.match for each in made if each] == [sound]
    assert "cannot be reused" in obstacle(study)


def test_the_demo_has_a_live_test_in_every_language(client):
    study = prepare_live_demo()
    assert prepare_live_demo() == study and untranslated(study.design) == {}
    assert f'href="/s/{study.slug}/play/"' in client.get("/").text
