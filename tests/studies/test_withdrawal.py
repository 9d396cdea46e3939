import io
import json
import zipfile

import pytest
from django.apps import apps
from django.conf import settings
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone

from jobs.registry import CHORES
from lookalike.operations.backup import rows
from replays import clips
from replays.models import Clip, Run
from studies.ethics import erasure, ledger
from studies.ethics.erasure import erase
from studies.findings.cached_results import ask, current
from studies.findings.judgments import JUDGMENTS
from studies.models import Derived, Judgment, Participant, Showing
from tests.support.storage import away, stored
from tests.support.studies import (
    Visitor,
    exported_table,
    lend_videos,
    make_study,
    set_state,
    work,
)

pytestmark = pytest.mark.django_db(transaction=True)

ASKS_FOR_TEXT = ('type: choice, text: "Do you play?", options: [Yes, No]', "type: text, text: Well")
MARK = "planted-7f3a9c"


def marked_player(study):
    player = Visitor(study, "play").consent().submit(**{"q-gaming": MARK}).submit().play()
    player.link = player.soup.select_one("main a[href*='/my/']")["href"]
    return player


def everything_on_disk():
    """The database with its log, and every stored file, unpacked."""
    if connection.vendor == "postgresql":
        # Its files are the server's, so its rows stand in, with ids also as SQLite spells them.
        for model in apps.get_models(include_auto_created=True):
            yield from (each for row in rows.dump(model) for each in (row, row.replace(b"-", b"")))
    for path in settings.HOME.rglob("*"):
        if path.is_file() and path.parent.name != ledger.FOLDER:
            yield path.name.encode() + path.read_bytes()
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    yield from map(archive.read, archive.namelist())


def traces(*marks):
    content = b"".join(everything_on_disk())
    return [mark for mark in marks if mark.encode() in content]


def shown(judge):
    return Showing.objects.get(trial__judge=judge.participant).member


def test_nothing_of_a_withdrawn_player_is_left_anywhere(admin_client):
    # Without `reference`, whose keys the test's player borrows.
    study = make_study(ASKS_FOR_TEXT, ("reference", "random"))
    player = marked_player(study)
    lend_videos()
    set_state(study, "judge", "open")
    for _ in range(3):
        judge = Visitor(study, "judge").consent()
        judge.rate(reason="said-of-them-51" if shown(judge).source == "human" else "Of an agent.")
    set_state(study, "judge", "closed")
    ask(study, JUDGMENTS)
    admin_client.post("/console/studies/small/exports/", {"clips": "on"})
    work()
    assert Derived.objects.exclude(file="").exists()
    clip, ids = Clip.objects.get(source="human"), (player.participant.pk, player.run.pk)
    marks = [
        MARK,
        "said-of-them-51",
        player.run.keys,
        ids[0].hex,
        ids[1].hex,
        str(ids[0]),
        str(clip.pk),
    ]
    assert traces(*marks) == marks

    stranger = Client()
    assert "Erase my data" in stranger.get(player.link + "withdraw/").text
    assert traces(MARK)
    for _ in range(2):
        assert "has been erased" in stranger.post(player.link + "withdraw/").text

    assert traces(*marks) == []
    assert stranger.get(player.link).status_code == 404
    assert ids[0] in ledger.participants_in(ledger.read())
    assert [row["analysed"] for row in exported_table(study, "ratings")] == ["false", "false"]
    assert current(study, JUDGMENTS)["flow"][0]["left_out"] == [("withdrew", 1)]


def test_a_render_that_was_under_way_leaves_no_file(monkeypatch):
    study = make_study(ASKS_FOR_TEXT)
    player = marked_player(study)
    work(leave=["render-clip"])
    clip, render = Clip.objects.get(source="human"), clips.write_patches

    def render_while_they_withdraw(*arguments, **options):
        render(*arguments, **options)
        erase(player.participant)

    monkeypatch.setattr(clips, "write_patches", render_while_they_withdraw)
    work()
    assert traces(str(clip.pk), MARK) == []


def test_a_judge_whose_clip_is_withdrawn_gets_another_and_cannot_rate_it_by_mistake():
    study = make_study(ASKS_FOR_TEXT)
    marked_player(study), marked_player(study)
    lend_videos()
    set_state(study, "judge", "open")
    judge = Visitor(study, "judge").consent()
    first = shown(judge).clip_set
    erase(first.round.participant)
    assert (judge.rate(1).page, Judgment.objects.count()) == ("judge", 0)
    assert shown(judge).clip_set != first
    assert judge.rate(5).page == "debrief"


def test_withdrawing_before_a_set_is_built_stops_its_jobs():
    study = make_study(ASKS_FOR_TEXT)
    player = marked_player(study)
    work(leave=["build-set"])
    erase(player.participant)
    work()
    assert not (Run.objects.exists() or study.sets.kept().exists())


def test_a_participant_can_read_their_consent_and_download_their_data():
    player = marked_player(make_study(ASKS_FOR_TEXT))
    assert "We store your keys and answers." in Client().get(player.link).text
    with zipfile.ZipFile(io.BytesIO(Client().get(player.link + "data.zip").content)) as archive:
        data = json.loads(archive.read("my-data.json"))
    assert (data["answers"][0]["value"], data["runs"][0]["run__keys"]) == (MARK, player.run.keys)


def test_an_owner_can_erase_on_request_and_it_is_logged(admin_client):
    player = marked_player(make_study(ASKS_FOR_TEXT))
    page = f"/console/studies/small/participants/{player.participant.pk}/erase/"
    assert "cannot be undone" in admin_client.get(page).text
    assert Participant.objects.exists()
    admin_client.post(page)
    assert not Participant.objects.exists()
    assert "<td>admin</td>" in admin_client.get("/console/studies/small/log/").text


def test_without_the_storage_they_are_told_to_try_again(own_storage):
    player = marked_player(make_study(ASKS_FOR_TEXT))
    lend_videos()
    video = Clip.objects.get(source="human").file.name
    with away():
        response = Client().post(player.link + "withdraw/")
    assert (response.status_code, "has not been erased yet" in response.text) == (503, True)
    assert Participant.objects.exists()
    assert "has been erased" in Client().post(player.link + "withdraw/").text
    assert video not in stored()


def test_an_erasure_that_was_cut_short_is_finished_by_a_worker(monkeypatch):
    def fail(*_):
        raise OperationalError

    player = marked_player(make_study(ASKS_FOR_TEXT))
    with monkeypatch.context() as patch:
        patch.setattr(erasure, "leave_pools", fail)
        assert Client().post(player.link + "withdraw/").status_code == 503
    assert Participant.objects.exists()
    for chore in CHORES:
        chore(timezone.now())
    assert not Participant.objects.exists()
