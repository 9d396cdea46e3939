"""Clips of two encoders never meet in a pool. See also tests/releases/."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from django.core.management import call_command
from django.db import IntegrityError, transaction

from replays.clips import make_video
from replays.encoding import Encoder
from replays.models import Clip
from studies.lost_files import check_files
from studies.pool.clearing import clear_pool
from studies.pool.sets import offer
from tests.support.reuse import add_player, earlier_study, later_study
from tests.support.runs import SCAVENGE
from tests.support.studies import make_study, work
from tests.support.videos import EXAMPLE, encoder_in, frames_in, write_example

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("own_storage")]

ONE_AGENT = ("[reference, greedy]", "[greedy]")
UNRENDERED = ["render-clip", "re-encode-video"]


@contextmanager
def before_the_upgrade():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(SCAVENGE), "encoder", Encoder.GENERAL)
        yield


def add_set(study):
    assert offer(add_player(study).rounds.get())
    work(leave=UNRENDERED)


def clips_of(study):
    return Clip.objects.filter(memberships__clip_set__study=study)


def ordered_for(study):
    return list(clips_of(study).values_list("encoder", flat=True))


def test_a_pool_keeps_its_encoder_for_queued_jobs_and_for_later_sets():
    study = earlier_study(ONE_AGENT)
    with before_the_upgrade():
        add_set(study)
    add_set(study)
    work()
    assert [encoder_in(clip.file.path) for clip in clips_of(study)] == [Encoder.GENERAL] * 4


def test_reused_runs_get_clips_of_the_later_pools_encoder():
    earlier = earlier_study(ONE_AGENT)
    with before_the_upgrade():
        add_set(earlier)
    later = later_study()
    work(leave=UNRENDERED)
    assert ordered_for(earlier) == [Encoder.GENERAL] * 2
    assert ordered_for(later) == [Encoder.FIXED_CAMERA] * 2
    add_set(earlier)
    assert ordered_for(earlier) == [Encoder.GENERAL] * 4


def test_a_dropped_set_holds_the_encoder_and_only_an_emptied_pool_lets_go():
    study = earlier_study(ONE_AGENT)
    with before_the_upgrade():
        add_set(study)
    study.sets.update(dropped_because="it looked odd")
    add_set(study)
    assert ordered_for(study) == [Encoder.GENERAL] * 4
    clear_pool(study, [])
    add_set(study)
    assert ordered_for(study) == [Encoder.FIXED_CAMERA] * 2


def test_a_clip_that_no_set_shows_is_not_taken_up_under_another_encoder():
    study = earlier_study(ONE_AGENT)
    with before_the_upgrade():
        add_set(study)
    round = study.sets.get().round
    study.sets.all().delete()
    offer(round)
    work(leave=UNRENDERED)
    assert ordered_for(study) == [Encoder.FIXED_CAMERA] * 2


def test_a_lost_clip_is_made_again_as_it_was_and_never_by_an_old_worker():
    add_set(study := earlier_study(ONE_AGENT))
    work()
    clip = clips_of(study).first()
    path = Path(clip.file.path)
    assert encoder_in(path) == Encoder.FIXED_CAMERA
    made = path.read_bytes()
    path.unlink()
    check_files()
    with pytest.raises(IntegrityError, match="by_its_own_encoder"), transaction.atomic():
        Clip.objects.filter(pk=clip.pk).update(file=f"clips/{'a' * 32}-100.mp4")
    with before_the_upgrade():
        work()
    clip.refresh_from_db()
    assert Path(clip.file.path).read_bytes() == made


def test_uploads_get_the_general_encoder_unless_their_pool_has_another(tmp_path):
    study, manifest = make_study(play=None, text=EXAMPLE), write_example(tmp_path / "videos")
    (start := manifest.with_name("start.csv")).write_text(
        "".join(manifest.read_text().splitlines(keepends=True)[:-1])
    )
    call_command("importclips", study.slug, start)
    assert ordered_for(study) == [Encoder.GENERAL] * 4
    # As in a study whose pilot was on our own game.
    Clip.objects.update(encoder=Encoder.FIXED_CAMERA)
    call_command("importclips", study.slug, manifest)
    assert ordered_for(study) == [Encoder.FIXED_CAMERA] * 5

    make_video(clip := clips_of(study).filter(source="planner").first(), lambda _: None)
    clip.refresh_from_db()
    assert encoder_in(clip.file.path) == Encoder.FIXED_CAMERA
    red, green, _ = frames_in(clip.file.path)[-1][20, 150]
    assert red > 240 > 40 > green
