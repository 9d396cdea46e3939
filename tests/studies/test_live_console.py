"""Designing and running a live test."""

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from console.monitor.panels import panels
from lookalike.demo.sample import prepare_live_demo
from studies.checklist import checklist
from studies.design.parsing import StudyError
from studies.languages.wording import untranslated
from studies.models import Round, Seat, Wait
from studies.pool import sets
from studies.pool.reuse.naming import obstacle
from tests.support.editor import DESIGN, errors, save, small, soup
from tests.support.live import add_match, live_study
from tests.support.scored import enrol

pytestmark = pytest.mark.django_db
POOL = ("play:\n", "pool:\n  agents: [reference]\n  start: 0\n  least_seconds: 2\nplay:\n")


def doubts(study):
    items = checklist(study.phases.get(kind="play"))
    return " ".join(next(item.problems for item in items if item.name == "Live test"))


def test_the_editor_adds_changes_and_previews_a_live_step(admin_client):
    admin_client.post("/console/new/", {"title": "Small", "slug": "small"})
    assert "Play with a hidden partner" in admin_client.get(DESIGN).text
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
