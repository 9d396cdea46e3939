"""The methods section says what happened, and nothing else."""

from uuid import uuid4

import pytest
from bs4 import BeautifulSoup

from analysis.simulation import Size
from studies.ethics.erasure import erase
from studies.findings.cached_results import current
from studies.findings.judgments import JUDGMENTS
from studies.findings.report import report_html
from studies.models import Participant, Showing, Study
from studies.pool.dropping import drop
from tests.support.crowds import crowded_study
from tests.support.simulated import fill
from tests.support.studies import Visitor, lend_videos, make_study, set_state, with_clips

pytestmark = pytest.mark.django_db


def methods(study):
    return current(study, JUDGMENTS)["methods"]


def test_a_study_that_nobody_took_claims_nothing():
    assert methods(make_study()) == (
        "Data were gathered with Lookalike, a web platform for believability studies. "
        "No player has taken part. No judge has taken part."
    )


def test_a_small_study_is_told_as_it_went():
    study = with_clips(("trials: 1", "trials: 2"), players=2)
    Visitor(study, "judge").consent().rate().rate()
    stalled = Showing.objects.filter(pk=Showing.objects.first().pk)
    stalled.update(playback=[["play", 0, 0], ["stall", 1, 1]])
    Visitor(study, "judge").consent().rate()
    text = methods(study)
    for sentence in (
        "from consenting people aged 16+.",
        "In 1 run each, 2 players played “houses” (5 s). The game was Lookalike's own",
        "was to carry supplies and family from a house to its shelter",
        "The analysis has 2 runs that replay had",
        "The analysed pool held 2 runs by 2 players, each matched on its level and seed with a "
        "run of reference-v1 and greedy-v1",
        "People played by keyboard in 2 runs.",
        "Clips began 1 s into the run and lasted 1 s. No judge saw the last 3 s of a full",
        "no judge had also played for the pool.",
        "The median trial took",
        "The video stalled in 1 of 2 viewings.",
        "Each agent played each set once",
        "A judge got no set twice, and none that they had played in.",
        "they showed the fog, timer and bag, and hid the score.",
        "Of 2 judges who began, 1 finished (1 did not finish). In 2 trials each, 1 judge rated a",
        "even out sources and positions; a clip was judged 0 to 1 times.",
        "but the blinding audit warned about the players.",
        "By rules fixed beforehand, judges were left out if they did not finish.",
    ):
        assert sentence in text
    assert not [word for word in ("attention", "blind to", "sides", "pair") if word in text]


@pytest.mark.parametrize(
    ("checks", "sentence"),
    [
        (1, "A judge got at most 1 attention check, too few to exclude anyone."),
        (3, "left out if they failed 2 of up to 3 attention checks or did not finish."),
    ],
)
def test_attention_checks_are_told_as_they_were_given(checks, sentence):
    study = make_study()
    fill(study, Size(2, 2, 6, 6), [0, 0])
    judge = Participant.objects.first()
    for name in range(checks):
        judge.checks.create(kind="attention", step="judge", name=name, passed=False)
    text = methods(study)
    assert sentence in text
    assert "Of 1 judge who got an attention check, 1 failed at least one." in text
    assert ("restored 1 judge whom a rule had left out" in text) == (checks == 3)
    assert "an audit found the sources alike in length and level." in text


def test_a_pilot_says_so_first_and_is_told_by_the_design_that_it_had():
    study = make_study(play="pilot")
    Visitor(study, "play").play_through()
    lend_videos()
    set_state(study, "judge", "pilot")
    Visitor(study, "judge").consent().rate()
    study = make_study(("trials: 1", "trial: pair"), ("seconds: 1", "seconds: 2"), play=None)

    report = BeautifulSoup(report_html(study.as_pilot()), "html.parser")
    assert report.title.text == report.h1.text == "A small study (pilot)"
    assert report.h1.find_next_sibling().text == "These are the pilot's data. They never count."
    text = report.select_one("#methods").text
    assert "1 judge rated a clip." in text and "lasted 1 s" in text
    assert "beforehand" not in text
    assert "Only 1 player supplies" in report.select_one("#audit").text


def test_scripts_are_never_called_people_or_humans():
    text = methods(crowded_study(players=3, judges=3))
    assert "Every judge was simulated by a script." in text
    assert "people" not in text and "humans" not in text


def test_the_source_of_a_clip_dropped_by_hand_is_told_once_the_pool_is_frozen():
    study = make_study()
    for _ in range(2):
        Visitor(study, "play").play_through()
    lend_videos()
    drop(study.sets.first().members.get(source="greedy-v1"), "It flickers.")
    assert "said of them: 1 dropped by hand." in methods(study)
    set_state(study, "judge", "open")
    assert "said of them: 1 dropped by hand for a clip of greedy-v1." in methods(study)


def test_sets_that_left_with_their_players_are_told_and_a_researchers_remark_is_not():
    study = with_clips(players=2)
    withdraws, excluded = Participant.objects.all()
    erase(withdraws)
    Participant.objects.filter(pk=excluded.pk).update(excluded_because="by hand: jane@example.org")
    text = methods(study)
    assert "1 whose player was excluded; 1 whose player withdrew." in text
    assert "1 excluded: by hand" in text and "jane" not in text


def test_the_pre_registration_names_only_the_rules_that_apply(admin_client):
    def facts(*changes):
        Study.objects.all().update(slug=uuid4().hex)
        with_clips(*changes)
        page = admin_client.get("/console/studies/small/phases/judge/frozen/").text
        rows = BeautifulSoup(page, "html.parser").select(".facts > div")
        return {row.dt.text: row.dd.text for row in rows}

    plain = facts()
    assert (plain["Margin"], plain["Excluded for"]) == ("±0.5 for ratings", "not finishing")
    assert "Ethics reference: None is given." in plain["Opened in spite of"]
    paired = facts(("trials: 1", "trials: 1\n      trial: pair\n      attention_checks: 1"))
    assert paired["Margin"] == "±0.1 for choices in pairs"
    assert paired["Excluded for"] == "2 failed attention checks, not finishing"
