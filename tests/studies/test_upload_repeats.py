"""An agent that plays the same run again."""

import io
import shutil

import av
import numpy as np
import pytest
from django.core.management import CommandError, call_command

from jobs.models import Job
from replays.clips import REENCODE
from replays.models import Clip, Upload
from studies.models import Member
from studies.pool.dropping import drop
from tests.support.studies import Visitor, exported, make_study, set_state, work
from tests.support.videos import EXAMPLE, WALKS, write_example, write_stripes, write_video

pytestmark = pytest.mark.django_db

PAGE = "/console/studies/uploaded-videos/videos/"
TWICE = ["planner-1.mp4,planner", "again.mp4,planner"]
HUMANS = ["human-1.mp4,human", "human-2.mp4,human"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = write_example(tmp_path_factory.mktemp("videos")).parent
    shutil.copy(folder / "planner-1.mp4", folder / "again.mp4")
    still = "".join(f"{run},{t},9,9\n" for run in ("still", "also-still") for t in (0, 1))
    (folder / "walks.csv").write_text(WALKS + "copy,0,0,0\ncopy,1,480,240\n" + still)
    return folder


@pytest.fixture
def study(own_storage):
    return make_study(play=None, text=EXAMPLE)


def imported(folder, *rows):
    """A row has a file, a source, and perhaps a set and a run of walks.csv."""
    lines = ["file,source,set,trajectory,level"]
    for file, source, its_set, run, *_ in (f"{row},,".split(",") for row in rows):
        lines.append(f"{file},{source},{its_set},{run and f'walks.csv#{run}'},harbour")
    (manifest := folder / "rows.csv").write_text("\n".join(lines))
    call_command("importclips", "uploaded-videos", manifest, stdout=(out := io.StringIO()))
    return out.getvalue()


def shown():
    """Each video's name, with that of the video whose clip judges get for it."""
    return sorted(Member.objects.values_list("run__clips__upload__name", "clip__upload__name"))


def remove(client, name):
    return client.post(f"{PAGE}{Upload.objects.get(name=name).pk}/remove/", follow=True).text


def test_identical_videos_are_one_clip_for_judges_and_in_the_export(folder, study, admin_client):
    said = imported(folder, *TWICE, *HUMANS, "spinner-1.mp4,spinner")
    assert "added: 5" in said
    assert "planner repeated itself: the video of planner-1.mp4 is also that of again.mp4" in said
    assert Job.objects.filter(kind=REENCODE).count() == 4
    work()
    page = admin_client.get(PAGE).text
    assert (page.count(">ready<"), page.count("a repeat of planner-1.mp4")) == (5, 1)

    set_state(study, "judge", "open")
    for _ in range(2):
        judge = Visitor(study, "judge").consent().submit()
        for rating in (1, 3, 5):
            judge.rate(rating)
    tables = exported(study)
    for table in ("clips", "ratings"):
        clips = [row["clip"] for row in tables[table] if row["source"] == "planner"]
        assert (len(clips), len(set(clips))) == (2, 1)


@pytest.mark.parametrize("run", ["planner-1", "copy"])
def test_identical_trajectories_are_one_clip(folder, study, run):
    said = imported(folder, "planner-1.mp4,planner,,planner-1", f"planner-2.mp4,planner,,{run}")
    assert "the trajectory of planner-1.mp4 is also that of planner-2.mp4" in said
    assert shown() == [("planner-1.mp4", "planner-1.mp4"), ("planner-2.mp4", "planner-1.mp4")]


@pytest.mark.parametrize(
    "rows",
    [
        ("planner-1.mp4,planner,,still", "planner-2.mp4,planner,,also-still"),
        ("planner-1.mp4,planner,,planner-1", "spinner-1.mp4,spinner,,copy"),
        ("human-1.mp4,human,,planner-1", "human-2.mp4,human,,copy"),
    ],
    ids=["standing still", "two agents", "two humans"],
)
def test_other_videos_with_equal_paths_stay_apart(folder, study, rows):
    assert "repeated" not in imported(folder, *rows)
    assert all(name == its_clip for name, its_clip in shown())


@pytest.mark.parametrize("sources", [("human", "human"), ("planner", "spinner")])
def test_one_video_of_two_sources_or_two_humans_is_a_mistake(folder, study, sources):
    with pytest.raises(CommandError, match=r"row 3: again.mp4 has the same video as planner-1"):
        imported(folder, f"planner-1.mp4,{sources[0]}", f"again.mp4,{sources[1]}")


def test_a_later_manifest_cannot_give_one_of_the_repeats_to_another_source(folder, study):
    imported(folder, *TWICE)
    with pytest.raises(CommandError, match=r"again\.mp4 would be a video of spinner"):
        imported(folder, "again.mp4,spinner")
    assert set(Member.objects.values_list("source", flat=True)) == {"planner"}
    assert "Replaced: 2" in imported(folder, "again.mp4,spinner", "planner-1.mp4,spinner")
    assert shown() == [("again.mp4", "again.mp4"), ("planner-1.mp4", "again.mp4")]


def test_importing_repeats_again_changes_only_what_has_changed(folder, study):
    imported(folder, TWICE[0])
    assert "under another name: again.mp4 as planner-1.mp4" in imported(folder, TWICE[1])
    assert "added: 1. Replaced: 0. Already there: 1" in imported(folder, *reversed(TWICE))
    before = set(Member.objects.values_list("pk", "clip"))
    assert "added: 0. Replaced: 0. Already there: 2" in imported(folder, *TWICE)
    assert set(Member.objects.values_list("pk", "clip")) == before

    assert "added: 0. Replaced: 1" in imported(folder, TWICE[0] + ",a")
    assert shown() == [("again.mp4", "again.mp4"), ("planner-1.mp4", "again.mp4")]
    make_study(("start: 0", "start: 1"), play=None, text=EXAMPLE)
    imported(folder, TWICE[0] + ",a")
    assert sorted(Member.objects.values_list("clip__start_tick", flat=True)) == [0, 30]


def test_one_video_can_partner_several_humans(folder, own_storage):
    study = make_study(("trials: 3", "trials: 1\n      trial: pair"), play=None, text=EXAMPLE)
    assert "in no pair" not in imported(folder, *TWICE, *HUMANS)
    assert [each.members.count() for each in study.sets.all()] == [2, 2]

    named = [f"{HUMANS[0]},a", f"{HUMANS[1]},b", f"{TWICE[0]},a", f"{TWICE[0]},b"]
    assert "added: 1. Replaced: 3" in imported(folder, *named)
    assert "Already there: 4" in imported(folder, *reversed(named))
    planners = Member.objects.filter(source="planner", run__clips__upload__set_name__in="ab")
    assert [each.clip_set.members.count() for each in planners] == [2, 2]
    assert len({each.clip_id for each in planners}) == 1


def test_a_repeat_outlives_the_video_that_was_shown_for_it(folder, study, admin_client):
    imported(
        folder, "planner-1.mp4,planner,,copy", "again.mp4,planner", "planner-2.mp4,planner,,copy"
    )
    work()
    page = remove(admin_client, "again.mp4")
    assert "Its repeats stay, and get a new clip." in page
    assert "planner-1.mp4 and its clip stay." in page
    assert study.sets.ready().count() == 2

    remove(admin_client, "planner-1.mp4")
    work()
    assert shown() == [("planner-2.mp4", "planner-2.mp4")]
    with av.open(Clip.objects.get().file.path) as clip:
        corner = next(clip.decode(video=0)).to_ndarray(format="rgb24")[40, 170]
    assert corner.tolist() == pytest.approx([255, 20, 0], abs=6)


def test_a_dropped_clip_does_not_come_back_as_a_repeat(folder, study):
    imported(folder, TWICE[0] + ",a")
    drop(Member.objects.get(), "It has a cursor.")
    assert "added: 0" in imported(folder, TWICE[0] + ",a", TWICE[1] + ",b")
    assert not study.sets.kept().exists()


def test_a_repeat_is_free_of_a_set_that_was_dropped_for_its_human(folder, study, admin_client):
    imported(folder, TWICE[0] + ",a", HUMANS[0] + ",a", TWICE[1] + ",b")
    drop(Member.objects.get(source="human"), "It has a cursor.")
    assert "is in a dropped set" in remove(admin_client, "planner-1.mp4")
    assert "again.mp4 was removed" in remove(admin_client, "again.mp4")


def test_the_import_tells_of_converted_colours_and_of_a_still_picture(folder, study, admin_client):
    make_study(("seconds: 1", "seconds: 2"), play=None, text=EXAMPLE)
    write_video(folder / "held.mp4", seconds=0.5, held_until=2)
    assert "stands still until the clip ends: held.mp4 from 0.4 s." in imported(
        folder, "held.mp4,planner"
    )
    make_study(play=None, text=EXAMPLE)
    write_stripes(folder / "phone.mov", np.full((4, 3), 0.75), "arib-std-b67", "bt2020")
    assert "from HDR to ordinary colours: phone.mov (HLG)." in imported(folder, "phone.mov,human")
    assert Clip.objects.get(source="human").original["colour"] == "HLG"
    page = admin_client.get(PAGE).text
    assert "HDR (HLG)" in page
    assert "still from 0.4 s" in page
