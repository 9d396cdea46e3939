"""A whole study on a game that an operator added in one module."""

import pytest
from django.urls import reverse

from jobs.models import Job
from replays.models import Clip, Run
from studies.design.parsing import StudyError
from studies.design.schema import Design
from studies.ethics.erasure import erase
from studies.findings.cached_results import current
from studies.models import Study
from tests.support import corridor
from tests.support.console import computed
from tests.support.editor import errors, save
from tests.support.studies import (
    Visitor,
    exported,
    lend_videos,
    make_study,
    set_state,
    work,
)

pytestmark = pytest.mark.django_db

PAGE = "/console/studies/corridor/"


@pytest.fixture(autouse=True)
def with_the_toy():
    with corridor.added():
        yield


def a_study(*changes, **options):
    return make_study(*changes, text=corridor.STUDY, **options)


def test_it_goes_from_consent_to_the_export(admin_client):
    study = a_study()
    assert Visitor(study, "play").consent().play().page == "debrief"
    lend_videos()
    set_state(study, "judge", "open")
    assert Visitor(study, "judge").consent().play().rate().page == "debrief"
    set_state(study, "judge", "closed")

    tables = exported(study)
    assert {row["source"] for row in tables["clips"]} == {"human", "walker", "random"}
    assert len(tables["ratings"]) == 1 and tables["trajectories"] and not tables["events"]
    assert "played “corridor” (8 s)" in computed(admin_client, PAGE + "results/").text
    assert current(study, "heatmaps")["layers"] == ["presence", "pauses"]
    run = Run.objects.filter(source="human").first()
    assert "cannot show a run again" in admin_client.get(f"{PAGE}runs/{run.pk}/").text
    assert "this study has another" in admin_client.get(f"{PAGE}lab/train/").text
    for page in "", "scores/", "maps/", "suspicion/", "pool/", "monitor/", "lab/", "lab/regress/":
        assert computed(admin_client, PAGE + page).main, page


def test_the_same_keys_on_another_seed_are_another_clip():
    study = a_study()
    first, second = (Visitor(study, "play").consent() for _ in range(2))
    batches = first.batches()
    for player in first, second:
        player.stream(batches)
    lend_videos()
    assert Clip.objects.filter(source="human").count() == 2


def test_its_settings_are_edited_and_previewed(admin_client):
    study = a_study(("slug: corridor", "slug: small"), play=None)
    assert errors(save(admin_client, "play/steps/1/", {"squares": "4"})) == {
        "squares": "Enter 5 or more."
    }
    save(admin_client, "play/steps/1/", {"squares": "7"})
    save(admin_client, "play/steps/?type=play", {})
    steps = Study.objects.get().design.play.scored
    assert [(step.game, step.squares) for step in steps] == [("corridor", 7), ("corridor", 12)]
    preview = admin_client.get(reverse("console:preview", args=[study.slug, "play", 1]))
    assert "/games/corridor.js" in preview.text


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            "game: corridor",
            "game: chess",
            "game: expected one of scavenge, build, corridor, not 'chess'",
        ),
        ("game: corridor", "game: uploads", "not 'uploads'"),
        ("squares: 15", "difficulty: hard", r"line 8: play.steps\[1\].difficulty: no such field"),
        ("[walker]", "[greedy]", "agents: there is no agent 'greedy': expected one of walker"),
        ("[walker]", "[walker]\n  recorded: [mine]", "corridor takes no recordings"),
        ("seconds: 2", "start: 7", "last 8 s, too short"),
        ("15}", "15}\n    - {type: commentary}", "cannot show a run again"),
        ("15}", "15}\n    - {type: tutorial}", "corridor has no tutorial"),
        ("15}", "15}\n    - {type: play, id: ours}", "expected one game"),
    ],
)
def test_what_it_lacks_is_refused_by_name(old, new, said):
    with pytest.raises(StudyError, match=said):
        a_study((old, new))


def test_people_can_withdraw_after_the_game_is_gone(admin_client):
    study = a_study()
    player = Visitor(study, "play").consent().play().participant
    lend_videos()
    with corridor.added(""):
        content = study.version.content
        assert Design.model_validate(content).model_dump(mode="json", exclude_none=True) == content
        assert "paused" in Visitor(Study.objects.get(), "play").text
        assert "The corridor" in admin_client.get("/console/").text
        erase(player)
    assert not Run.objects.filter(source="human").exists()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            "    squares: int",
            "    rounds: int = 1\n    squares: int",
            "setting 'rounds' has the name",
        ),
        (", rows=1", "", "1 to 600 columns and rows in a level, not 0"),
        ("seconds=TICKS // 30", "seconds=601", "1 to 600 seconds a round, not 601"),
        ("def frames", "def frame", "lacks `frames`"),
        ('".js"', '".mjs"', "lacks its script, toy.mjs"),
        ("TICKS // 30", "8, goal='g' * 21", "0 to 20 letters in a goal, not 21"),
    ],
)
def test_a_mistake_in_its_adapter_is_refused_before_anyone_plays(old, new, said, tmp_path):
    with (
        corridor.added(corridor.changed(tmp_path, old, new)),
        pytest.raises(StudyError, match=f"line 8: .*{said}"),
    ):
        a_study()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (', "full": share', "", "A score needs collection, completion, full from 0 to 1"),
        ('"full": share', '"full": 50', "A score needs"),
        ("(960, 540)", "(480, 270)", "960 × 540 pixels"),
        ("clip.end_tick]", "clip.end_tick : 3]", "needs 60 frames, and the game gave 20"),
    ],
)
def test_a_wrong_score_or_clip_fails_its_job_and_is_not_kept(old, new, said, tmp_path):
    with corridor.added(corridor.changed(tmp_path, old, new)):
        Visitor(a_study(), "play").consent().play()
        work()
    assert said in Job.objects.filter(state="failed").first().error
    assert not Clip.objects.exclude(file="").exists()
    assert all(run.score is None or run.score["full"] <= 1 for run in Run.objects.all())


def test_keys_that_arrive_while_the_game_is_gone_are_kept_and_hold_nobody_up():
    player = Visitor(a_study(), "play").consent()
    batches = player.batches()
    with corridor.added(""):
        player.stream(batches)
    work(leave=["render-clip"])
    assert (len(player.run.keys), player.run.state, player.run.flags) == (240, "checked", [])
