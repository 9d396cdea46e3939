import pytest
from bs4 import BeautifulSoup

from analysis.simulation import Size
from replays.models import Clip, Run
from studies.checklist import checklist
from studies.models import Member
from studies.pool.audit import audit_pool
from tests.support.simulated import fill
from tests.support.studies import Visitor, lend_videos, make_study, set_state, work
from tests.support.videos import EXAMPLE

pytestmark = pytest.mark.django_db

POOL = "/console/studies/small/pool/"


@pytest.fixture
def study():
    study = make_study()
    for _ in range(2):
        Visitor(study, "play").play_through()
    lend_videos()
    return study


def part(client, selector, url=POOL):
    return str(BeautifulSoup(client.get(url).text, "html.parser").select_one(selector))


def test_clips_are_previewed_and_dropped_blind_until_the_pool_freezes(study, admin_client):
    def drop(clip, reason):
        admin_client.post(f"{POOL}{clip.pk}/drop/", {"reason": reason})
        return study.sets.kept().count()

    assert part(admin_client, "#sets").count("<video") == 6
    assert not [name for name in ("human", "greedy") if name in part(admin_client, "#sets")]
    first, second = Clip.objects.filter(source="greedy-v1")
    assert (drop(first, " "), drop(first, "It flickers.")) == (2, 1)
    assert "It flickers." in part(admin_client, "#losses")
    assert "greedy" not in part(admin_client, "#losses")

    set_state(study, "judge", "open")
    assert drop(second, "Too late.") == 1
    assert "greedy-v1" in part(admin_client, "#losses")


def test_the_audit_stands_beside_the_button_that_opens_judging(study, admin_client):
    assert "Only 2 players supply" in part(admin_client, "#audit")
    assert "Only 2 players supply" in part(
        admin_client, "main", "/console/studies/small/phases/judge/opening/"
    )


def shortfalls(study):
    items = checklist(study.phases.get(kind="judge"))
    return " ".join(next(item.problems for item in items if item.name == "Enough for a verdict"))


def test_a_pool_that_can_give_no_verdict_is_not_called_fine(study):
    assert "the pool has 2 of human, 2 of reference-v1, 2 of greedy-v1." in shortfalls(study)
    assert "also played" not in shortfalls(study)
    study = make_study(("trials: 1", "trials: 2"), ("judge:\n", "judge:\n  quota: 4\n"), play=None)
    assert "a judge who also played may get only 1 of the 2 trials" in shortfalls(study)
    assert "needs 5 judges, and the quota is 4" in shortfalls(study)
    set_state(study, "judge", "open")
    waived = study.phases.get(kind="judge").registration["waived"]
    assert "Enough for a verdict: A verdict needs 5 judges, and the quota is 4." in waived


@pytest.mark.parametrize(
    ("players", "said"),
    [(3, ""), (2, "A verdict needs the clips of 3 players, and the pool has 2.")],
)
def test_three_clips_of_three_players_are_enough(players, said):
    study = make_study()
    fill(study, Size(1, 1, 3, players), [0, 0])
    assert shortfalls(study) == said


def test_repeats_that_leave_a_judge_short_of_pairs_are_pointed_out():
    study = make_study(("trials: 1", "trials: 3\n      trial: pair"))
    fill(study, Size(1, 1, 6, 6), [0, 0])
    assert "sees no clip twice" not in shortfalls(study)
    for source in "reference-v1", "greedy-v1":
        members = Member.objects.filter(source=source)
        members.update(clip=members.first().clip)
    assert "has 1 of reference-v1, 1 of greedy-v1" in shortfalls(study)
    assert "sees no clip twice" in shortfalls(study)


def test_the_audit_of_uploads_speaks_only_of_what_it_has_and_judges_see(admin_client):
    study = make_study(play=None, text=EXAMPLE)
    fill(study, Size(1, 1, 6, 6), [0, 0])
    Run.objects.update(first_move=None, score=None)
    original = {"width": 1280, "height": 720, "fps": 30, "seconds": 600, "colour": "SDR"}
    Clip.objects.update(original=original)
    Clip.objects.filter(source="planner").update(original=original | {"seconds": 11})
    url = "/console/studies/uploaded-videos/pool/"
    assert (
        "alike in length, original resolution, original frame rate, original's range of colour "
        "and level, and enough players" in part(admin_client, "#audit", url)
    )
    Clip.objects.filter(source="human").update(original=original | {"colour": "HLG"})
    assert "it is HLG in 100% of the clips of the humans" in part(admin_client, "#audit", url)


def test_a_wait_before_the_clip_begins_is_no_warning(study):
    def topics(first_move):
        Run.objects.update(first_move=0.0)
        Run.objects.filter(source="human").update(first_move=first_move)
        Clip.objects.update(start_tick=30)
        return {finding.topic for finding in audit_pool(study)}

    assert topics(1.5) - topics(0.9) == {"time to the first move"}


def test_a_set_whose_scores_do_not_match_is_dropped_and_not_played_again():
    study = make_study(
        ("seconds: 5", "seconds: 60"), ("start: 1", "start: 1\n  match_score: 0.001")
    )
    Visitor(study, "play").play_through()
    work()
    assert "not within 0.001" in study.sets.get().dropped_because
    assert not Clip.objects.exists()
