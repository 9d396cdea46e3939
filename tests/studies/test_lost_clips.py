"""A clip whose file goes missing, or is cut short, after judging has opened."""

import io
import json
import os
import shutil
from pathlib import Path

import pytest
from django.core.management import call_command
from django.core.management.base import CommandError
from django.urls import reverse
from django.utils import timezone

from jobs.models import Job
from jobs.queue import enqueue
from jobs.registry import CHORES
from replays import clips
from replays.models import Clip
from studies.counted import analysed_judgments
from studies.models import Showing
from tests.support.storage import away, stored
from tests.support.studies import Visitor, set_state, with_clips, work

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("own_storage")]


def delete(path):
    Path(path).unlink()


def cut(path):
    os.truncate(path, 300)


DAMAGES = delete, pytest.param(cut, marks=pytest.mark.sqlite_only)


def do_chores():
    for chore in CHORES:
        chore(timezone.now())


def status():
    try:
        call_command("status", "--json", stdout=(out := io.StringIO()))
    except CommandError:
        assert not json.loads(out.getvalue())["ok"]
    return json.loads(out.getvalue())


def losses_logged(study):
    return list(study.log.filter(action="lost-file").values_list("detail", flat=True))


def on_show(judge):
    """The address of the judge's video, and its clip."""
    showing = Showing.objects.get(trial__judge=judge.participant)
    return judge.soup.select_one("video")["src"], showing.member.clip


def cannot_render(*arguments, **options):
    raise MemoryError


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_clip_that_cannot_be_served_is_made_again(damage, admin_client, caplog):
    study = with_clips()
    url, clip = on_show(judge := Visitor(study, "judge").consent())
    damage(clip.file.path)

    # The first bytes of a cut file are still there.
    refusals = [judge.client.get(url, headers={"Range": "bytes=0-99"}), judge.client.get(url)]
    assert [each.status_code for each in refusals] == [404, 404]
    assert not study.sets.ready()
    assert (status()["ok"], status()["lost_files"]) == (False, {"clips": 1})
    monitor = admin_client.get(reverse("console:monitor", args=[study.slug])).text
    assert "1 set is not given to judges until" in monitor
    (logged,) = losses_logged(study)
    assert clip.file.name in caplog.text
    assert clip.source not in logged + caplog.text + refusals[0].text

    work()
    assert judge.client.get(url).status_code == 200
    assert study.sets.ready().count() == 1
    assert (status()["ok"], status()["lost_files"]) == (True, {})
    assert set(stored()) == set(Clip.objects.values_list("file", flat=True))


@pytest.mark.parametrize("damage", DAMAGES)
def test_the_regular_check_finds_a_clip_that_nobody_asked_for(damage):
    study = with_clips()
    _, clip = on_show(judge := Visitor(study, "judge").consent())
    judge.rate()
    damage(clip.file.path)
    do_chores()
    do_chores()
    assert (study.sets.ready().count(), len(losses_logged(study))) == (0, 1)
    assert analysed_judgments(study).count() == 1
    work()
    assert (study.sets.ready().count(), analysed_judgments(study).count()) == (1, 1)


@pytest.mark.parametrize("kept", [0, 0.5])
@pytest.mark.sqlite_only
def test_a_file_of_the_right_size_is_made_again_if_it_cannot_be_played(kept):
    study = with_clips()
    sound, spoilt = Clip.objects.all()[:2]
    whole = Path(spoilt.file.path).read_bytes()
    Path(spoilt.file.path).write_bytes(whole[: int(kept * len(whole))].ljust(len(whole), b"\0"))
    for clip in sound, spoilt:
        enqueue(clips.CHECK_VIDEO, clip.pk, study.group)
    work(leave=[clips.RENDER])
    do_chores()
    assert list(Clip.objects.lost()) == [spoilt]
    work()
    assert study.sets.ready()


def test_a_set_is_set_aside_until_its_file_is_put_back(monkeypatch, admin_client):
    study = with_clips()
    _, clip = on_show(judge := Visitor(study, "judge").consent())
    judge.rate()
    content = Path(clip.file.path).read_bytes()
    delete(clip.file.path)
    monkeypatch.setattr(clips, "write_patches", cannot_render)
    do_chores()
    assert study.sets.available().count() == 1
    work()
    assert (study.sets.available().count(), analysed_judgments(study).count()) == (0, 1)
    monitor = admin_client.get(reverse("console:monitor", args=[study.slug])).text
    assert "1 set is set aside" in monitor
    assert not status()["ok"]
    set_state(study, "judge", "closed")
    assert (status()["ok"], status()["lost_files"]) == (True, {"clips": 1})

    Path(clip.file.path).write_bytes(content)
    call_command("checkfiles", stdout=io.StringIO())
    assert study.sets.available().ready().count() == 1
    work()
    assert not Job.objects.filter(state="failed")


@pytest.mark.sqlite_only
def test_a_storage_that_is_away_or_not_mounted_has_lost_nothing(settings):
    study = with_clips()
    url, _ = on_show(judge := Visitor(study, "judge").consent())
    with away():
        with pytest.raises(CommandError, match="could not be checked"):
            call_command("checkfiles")
        assert judge.client.get(url).status_code == 503
    shutil.rmtree(settings.MEDIA_ROOT)
    for _ in "no folder", "an empty one":
        with pytest.raises(CommandError, match="storage is empty"):
            call_command("checkfiles")
        assert judge.client.get(url).status_code == 503
        assert not status()["services"]["storage"]
        settings.MEDIA_ROOT.mkdir(exist_ok=True)
    assert (study.sets.ready().count(), losses_logged(study)) == (1, [])

    with pytest.raises(CommandError, match="Lost files"):
        call_command("checkfiles", "--all-lost")
    assert Job.objects.filter(state="waiting").count() == Clip.objects.count()


@pytest.mark.sqlite_only
def test_a_clip_stored_by_an_earlier_release_is_checked_too(tmp_path):
    study, clip = with_clips(), Clip.objects.first()
    path = Path(clip.file.path).rename(Path(clip.file.path).with_name(f"{'a' * 32}.mp4"))
    Clip.objects.filter(pk=clip.pk).update(file=f"clips/{path.name}", encoder=1)
    do_chores()
    assert study.sets.ready()
    cut(path)
    with pytest.raises(CommandError, match=f"lacks files .*{path.name}"):
        call_command("backup", tmp_path / "site.zip", stdout=io.StringIO())
    do_chores()
    assert not study.sets.ready()
