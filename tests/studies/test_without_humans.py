"""A pool of agents alone."""

import io
import re

import pandas as pd
import pytest
from django.contrib.auth.models import User
from django.core.management import call_command

from replays.games.registry import game_named
from replays.runs import matched_run
from studies.checklist import checklist
from studies.design.parsing import StudyError
from studies.findings.methods import clips
from studies.pool.recorded import add_recording, awaiting
from studies.pool.uploads.fitness import unfit
from tests.support.editor import soup
from tests.support.reuse import ALONE, SHORT_ROUNDS, later_study
from tests.support.studies import Visitor, exported, lend_videos, make_study, set_state
from tests.support.videos import EXAMPLE, write_video

pytestmark = pytest.mark.django_db


def test_agents_alone_from_the_design_to_the_export(client):
    study = later_study(ALONE, SHORT_ROUNDS)
    assert later_study(ALONE, SHORT_ROUNDS).sets.count() == 2
    lend_videos()
    found = {item.name: item.problems for item in checklist(study.phases.get())}
    assert not found["Rendered pool"]
    assert "player" not in str(found) and "human" not in str(found)
    set_state(study, "judge", "open")
    Visitor(study, "judge").consent().rate()

    assert '"sets": 2' in study.phases.get().registration["text"]
    told = " ".join(clips.sentences(study, study.design.pool))
    assert told.startswith(
        "The pool had no human runs, so the agents were compared only with each other. The runs "
        "were of “houses” (5 s). The game was Lookalike's own top-down game, and the task in "
    )
    assert "held 2 sets, each with a run of greedy-v1 and random-v1 on one level and seed" in told
    tables = {name: pd.DataFrame(rows) for name, rows in exported(study).items()}
    assert list(tables["sets"]["level"]) == ["house-01"] * 2
    assert (
        tables["runs"].groupby("seed")["source"].agg(sorted).tolist()
        == [["greedy-v1", "random-v1"]] * 2
    )
    client.force_login(User.objects.create_superuser("operator"))
    assert "Nobody plays in this study" in client.get("/console/studies/later/").text
    assert "verdict" not in str(found)
    for page in "power/", "phases/judge/frozen/", "design/judge/", "design/basics/":
        said = soup(client.get(f"/console/studies/later/{page}")).main.text.lower()
        assert not re.search("verdict|margin|players", said), page


def test_challenges_take_turns_and_so_do_their_levels():
    study = later_study(ALONE, ("sets: 2", "sets: 4\n  challenges: [houses, evaluation]"))
    made = [
        (each.challenge, each.setup["level"]["name"]) for each in study.sets.order_by("created_at")
    ]
    assert [challenge for challenge, _ in made] == ["houses", "evaluation"] * 2
    assert made[0] != made[2]


def test_an_agent_that_runs_elsewhere_can_play_such_a_set():
    study = later_study(ALONE, SHORT_ROUNDS, ("[greedy, random]", "[greedy]\n  recorded: [mine]"))
    game, setup = game_named("scavenge"), awaiting(study, "mine")[0].run_to_match
    recording = game.recording_file(matched_run(setup, game.play("random", setup, 1), "mine"))
    assert add_recording(study, "mine", recording.encode())
    lend_videos()
    assert {each.source for each in study.sets.ready().get().members.all()} == {"greedy-v1", "mine"}


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        (("sets: 2", "sets: 2"), "expected either 'challenges' or 'play'"),
        (("sets: 2", "challenges: houses"), "expected a number of sets"),
        (("sets: 2", "sets: 2\n  challenges: hoses"), "expected some of .*houses.*, not 'hoses'"),
        (("[greedy, random]", "[greedy]\n  challenges: houses"), "at least two agents"),
        (("sets: 2", "sets: 2\n  challenges: houses\n  match_score: 0.2"), "no human's score"),
    ],
)
def test_what_cannot_work_is_refused(change, refusal):
    with pytest.raises(StudyError, match=refusal):
        later_study(ALONE, change)


def test_uploaded_videos_of_agents_alone_are_paired_by_their_level(tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path / "stored"
    changes = (
        ("  control:", "  humans: false\n  control:"),
        ("trials: 3", "trials: 1\n      trial: pair"),
    )
    study = make_study(*changes, play=None, text=EXAMPLE)
    for shade, source in enumerate(("planner", "spinner")):
        write_video(tmp_path / f"{source}.mp4", (64, 48), 10, shade=20 * shade)
    (manifest := tmp_path / "manifest.csv").write_text(
        "file,source\nplanner.mp4,planner\nspinner.mp4,spinner\n"
    )
    call_command("importclips", study.slug, manifest, stdout=io.StringIO())
    assert study.sets.get().members.count() == 2
    assert unfit(study) is None
