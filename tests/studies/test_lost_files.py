"""Stored files other than clips that go missing, or are cut short."""

import io
import os
import zipfile
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db.models import FileField
from django.urls import reverse

from replays.files import claim, new_file
from replays.models import Clip, StoredLevel, Upload
from studies.findings.cached_results import current
from studies.lost_files import KINDS, check_files, count_lost
from studies.models import Derived, Take
from tests.support.crowds import crowded_study, fill_the_rest
from tests.support.studies import make_study, set_state, work
from tests.support.videos import EXAMPLE, write_example

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("own_storage"), pytest.mark.on_servers]


def run(*arguments):
    call_command(*arguments, stdout=(out := io.StringIO()))
    return out.getvalue()


@pytest.fixture
def uploaded(tmp_path):
    study = make_study(play=None, text=EXAMPLE)
    (tmp_path / "videos").mkdir()
    run("importclips", study.slug, write_example(tmp_path / "videos"))
    return study


@pytest.fixture
def spoken():
    """A study, and one of its recordings, which has been cut short."""
    fill_the_rest(study := crowded_study(players=2, judges=2), "words")
    take = Take.objects.filter(speaker__allows_audio=True).first()
    with new_file("speech", io.BytesIO(b"a voice"), ".ogg") as name:
        claim(name)
    take.file = name
    take.save()
    os.truncate(take.file.path, 3)
    return study, take


def test_every_stored_file_is_checked():
    fields = [field for model in apps.get_models() for field in model._meta.fields]
    assert {each for each in fields if isinstance(each, FileField)} == {k.field for k in KINDS}


def test_an_uploaded_clip_is_encoded_again_once_its_original_is_back(uploaded, admin_client):
    work()
    set_state(uploaded, "judge", "open")
    upload = Upload.objects.get(name="human-1.mp4")
    original, made = (Path(file.path).read_bytes() for file in (upload.file, upload.clip.file))
    Path(upload.clip.file.path).unlink()
    os.truncate(upload.file.path, 300)
    check_files()
    work()
    assert count_lost(uploaded) == {"clips": 1, "uploaded videos": 1}
    page = admin_client.get(reverse("console:uploads", args=[uploaded.slug])).text
    assert f"human-1.mp4 is damaged or missing. It was stored as {upload.file.name}" in page
    assert uploaded.sets.available().count() == uploaded.sets.kept().count() - 1

    Path(upload.file.path).write_bytes(original)
    check_files()
    work()
    assert Path(Clip.objects.get(upload=upload).file.path).read_bytes() == made
    assert (uploaded.sets.ready().count(), count_lost()) == (uploaded.sets.kept().count(), {})


@pytest.mark.sqlite_only
def test_heatmaps_are_drawn_without_a_lost_map_until_it_is_back(uploaded):
    with_map, path = current(uploaded, "heatmaps"), Path(StoredLevel.objects.first().picture.path)
    picture = path.read_bytes()
    path.unlink()
    check_files()
    assert current(uploaded, "heatmaps") != with_map
    path.write_bytes(picture)
    check_files()
    assert current(uploaded, "heatmaps") == with_map


@pytest.mark.sqlite_only
def test_a_package_lists_a_lost_recording_and_holds_the_rest(spoken, tmp_path):
    study, take = spoken
    assert "missing-files.txt" in run("exportstudy", study.slug, tmp_path / "a.zip", "--audio")
    with zipfile.ZipFile(tmp_path / "a.zip") as package:
        voices = [name for name in package.namelist() if name.startswith("audio/")]
        assert f"audio/{take.pk}.ogg" in package.read("missing-files.txt").decode()
    assert voices and f"audio/{take.pk}.ogg" not in voices


def test_a_backup_does_not_pass_a_cut_recording(spoken, tmp_path):
    with pytest.raises(CommandError, match=f"1, such as {spoken[1].file.name}"):
        run("backup", tmp_path / "site.zip")


@pytest.mark.sqlite_only
def test_a_cut_export_is_not_handed_out(admin_client):
    study = make_study()
    admin_client.post(reverse("console:exports", args=[study.slug]))
    work()
    export = Derived.objects.get(kind="export")
    os.truncate(export.file.path, 300)
    answer = admin_client.get(reverse("console:download", args=[study.slug, export.pk]))
    assert (answer.status_code, count_lost(study)) == (404, {"exports": 1})
    assert not study.log.filter(action="exported")
    assert "exports: 1" in admin_client.get(reverse("console:exports", args=[study.slug])).text
    export.delete()
    assert count_lost() == {}
