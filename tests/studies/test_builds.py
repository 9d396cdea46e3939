"""A study of a web build, with the films that a browser would send."""

import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from jobs.models import Job
from replays.builds import BuildError
from replays.games.registry import game_named
from replays.models import Clip, Footage, Run
from studies.checklist import checklist
from studies.design.parsing import parse_design
from studies.errors import NotAllowed
from studies.ethics.deletion import delete_study
from studies.ethics.erasure import erase
from studies.ethics.own_data import own_data_response
from studies.findings.methods import clips, playing
from studies.models import FilmPiece, Study
from studies.playing import films
from studies.pool.audit import audit_pool
from studies.versions import store_design
from tests.support.builds import (
    FILES,
    REPORT,
    STUDY,
    at_the_end,
    built_study,
    pictures,
    played,
    record_agents,
    send_piece,
    upload,
)
from tests.support.studies import Visitor, lend_videos, make_study, set_state, work

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("own_storage")]

PAGE = "/console/studies/built/"
CHANGED = FILES | {"more.js": ""}


def files_in(folder):
    kinds = (path.parent.name for path in folder.rglob("*") if path.is_file())
    return [kind for kind in kinds if not kind.startswith("ledger")]


def outcome(run):
    run.refresh_from_db()
    return run.state, run.flags, run.problem


def test_what_people_play_is_fixed_once_the_phase_opens(admin_client):
    study = make_study(text=STUDY, play=None)
    with pytest.raises(NotAllowed, match="'maze' has not been uploaded"):
        set_state(study, "play", "open")
    study = upload(study, FILES | {"lookalike.json": '{"agents": ["Runner"]}'})
    with pytest.raises(NotAllowed, match="has the agents runner, and not walker"):
        set_state(study, "play", "open")

    set_state(study := upload(study), "play", "pilot")
    pilot = played(study).run.rules["fingerprint"]
    set_state(study := upload(study, CHANGED), "play", "open")
    fixed = played(study).run.rules["fingerprint"]
    assert list(study.builds.values_list("fingerprint", flat=True)) == [pilot, fixed]
    waiting = admin_client.get(PAGE + "builds/").context["pending"]
    assert [each["address"].split("/")[2][:64] for each in waiting] == [pilot, fixed]
    with pytest.raises(BuildError, match="cannot change"):
        upload(study)
    # The study file names no fingerprint, and still amends the wording.
    amended = store_design(parse_design(STUDY.replace("Well played", "Thanks").encode()))
    assert amended.design.play.steps[0].fingerprint == fixed


def test_a_film_is_joined_whatever_the_order_and_each_tick_shows_its_own_picture():
    study = built_study()
    (player, run), film = at_the_end(study), pictures(dropped=(3, 4))
    assert send_piece(player, run, 1, film[500:], report=REPORT) == 204
    assert send_piece(player, run, 0, b"of another tab", take="another-tab") == 410
    work(leave=[films.GIVE_UP_WAITING])
    assert outcome(run) == ("ended", [], "")
    for _ in range(3):
        assert send_piece(player, run, 0, film[:500]) == 204
        work(leave=[films.GIVE_UP_WAITING])
    assert outcome(run) == ("checked", [], "") and not FilmPiece.objects.exists()
    assert (run.score, run.dropped_frames, run.first_move) == ({"points": 12.5}, 2 / 60, 0.1)
    assert not Job.objects.exclude(state="done").exists()

    clip = Clip(run=run, start_tick=1, end_tick=8)
    greys = [round(frame.mean() / 4) for frame in game_named("build").frames(clip)]
    assert greys == [1, 2, 2, 2, 5, 6, 7]
    record_agents(study)
    lend_videos()
    assert "share of dropped frames" in [finding.topic for finding in audit_pool(study)]


def test_a_film_that_is_wrong_or_missing_costs_only_its_run():
    study, whole = built_study(), pictures()
    for film, cause in (
        (whole[:-3], "cut off or out of order"),
        (pictures(dropped=(59,)), "not as long as the run"),
        (pictures(width=16), "not VP8 of 960 × 540"),
        (whole[:12] + b"\xf0\xff\xff" + whole[15:], "cannot be decoded"),
        (pictures(quality="63"), "too coarse"),
        (None, "did not arrive whole"),
    ):
        player, run = at_the_end(study)
        send_piece(player, run, 0, film or whole, report=film and REPORT)
        work(leave=[films.GIVE_UP_WAITING])
        Job.objects.filter(kind=films.GIVE_UP_WAITING).update(asked_at=timezone.now())
        work()
        assert outcome(run)[:2] == ("checked", ["failed"]) and cause in run.problem
        assert player.submit().participant.rounds.last().replacement
    assert played(study, dropped=tuple(range(1, 10))).run.flags == ["slow"]
    assert not study.sets.exists() and not FilmPiece.objects.exists()

    player, run = at_the_end(study)
    assert send_piece(player, run, 0, whole, report=REPORT | {"places": [[2, 0]]}) == 422
    assert [send_piece(player, run, n, bytes(3_000_000)) for n in range(2)] == [204, 413]
    assert send_piece(Visitor(study, "play").consent(), run, 2, whole) == 404


def test_the_console_records_each_agent_once_and_a_failure_drops_no_set_by_itself(admin_client):
    def send(job, report):
        body = {"report": json.dumps(report), "film": SimpleUploadedFile("blob", pictures())}
        return admin_client.post(PAGE + "builds/films/", body | which(job))

    def which(job):
        return {"set": job["set"], "agent": job["agent"]}

    study = built_study()
    played(study, dropped=(3, 4)), played(study)
    first, second = admin_client.get(PAGE + "builds/").context["pending"]
    assert (first["agent"], first["fps"], first["dropped"]) == ("walker", 60, [3, 4])
    said = [item.problems for item in checklist(study.phases.get(kind="judge"))]
    assert ["2 of the agents' runs have yet to be recorded, under Builds."] in said

    assert b"never moved" in send(first, REPORT | {"places": [[0, 0]] * 20}).content
    assert [send(first, REPORT | {"points": n}).status_code for n in (1, 2)] == [204, 204]
    admin_client.post(PAGE + "builds/give-up/", which(second))
    lend_videos()
    assert Run.objects.get(source="walker").score == {"points": 1}
    assert (study.sets.ready().count(), study.sets.filter(dropped_source="walker").count()) == (
        1,
        1,
    )


def test_withdrawal_and_deletion_leave_no_file_and_a_duplicate_keeps_its_own(
    admin_client, tmp_path, django_capture_on_commit_callbacks
):
    study = built_study()
    whole, (halfway, run) = played(study), at_the_end(study)
    send_piece(halfway, run, 0, b"a piece")
    theirs = zipfile.ZipFile(io.BytesIO(own_data_response(whole.participant).content))
    assert "my-run-1.webm" in theirs.namelist()
    with django_capture_on_commit_callbacks(execute=True):
        erase(whole.participant), erase(halfway.participant)
    assert not Footage.objects.exists() and not FilmPiece.objects.exists()
    assert not admin_client.get(PAGE + "builds/").context["pending"]

    played(study), record_agents(study)
    admin_client.post(PAGE + "duplicate/", {"title": "Copy"})
    with django_capture_on_commit_callbacks(execute=True):
        delete_study(study)
        work()
    assert files_in(tmp_path) == ["builds"]
    set_state(Study.objects.get(slug="copy"), "play", "open")


def test_only_a_scripted_participant_may_send_a_made_up_run():
    study = built_study()
    run = Visitor(study, "play").consent().run
    assert not game_named("build").accepts(run, game_named("build").stand_in(run, 1))
    scripted = Visitor(study, "play").consent(automated="true")
    assert scripted.play().page == "debrief"
    work()
    assert study.sets.ready().get().simulated and not Footage.objects.exists()
    assert set(Clip.objects.values_list("source", "simulated")) == {
        ("human", True),
        ("walker", True),
    }


def test_agents_have_chance_of_their_own_which_another_try_does_not_change(admin_client):
    def seeds():
        pending = admin_client.get(PAGE + "builds/").context["pending"]
        return [(each["run"]["seed"], each["agentSeed"]) for each in pending]

    study = built_study(("seconds: 2}", "seconds: 2, seed: 5}"))
    played(study), played(study)
    (game, first), (same_game, second) = offered = seeds()
    assert game == same_game == 5 and first != second and seeds() == offered
    record_agents(study)
    assert {run.log["agent_seed"] for run in Run.objects.filter(source="walker")} == {first, second}


def test_the_methods_say_that_the_build_ran_only_where_it_did():
    def claims():
        lend_videos()
        said = " ".join([*playing.sentences(study), *clips.sentences(study, study.design.pool)])
        words = "random walks", "filmed its canvas", "researcher's browser", "all cut from films"
        return [each for each in words if each in said]

    study = built_study()
    Study.objects.update(demo=True)
    study.refresh_from_db()
    Visitor(study, "play").consent(automated="true").play()
    work()
    assert claims() == ["random walks"]
    played(study)
    assert claims() == ["random walks", "filmed its canvas"]
    record_agents(study)
    assert claims() == ["random walks", "filmed its canvas", "researcher's browser"]
