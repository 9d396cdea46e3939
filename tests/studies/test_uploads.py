import io
import json
import shutil
from pathlib import Path

import av
import pytest
from django.core.management import CommandError, call_command

from jobs.models import Job
from replays.clips import REENCODE
from replays.models import Clip, Run, StoredLevel, Upload
from replays.paths import unpack
from studies.checklist import checklist
from studies.errors import NotAllowed
from studies.findings.cached_results import current
from studies.models import Member
from studies.pool.audit import audit_pool
from tests.support.heatmaps import assert_counts_suffice
from tests.support.studies import Visitor, edited, exported, make_study, set_state, work
from tests.support.videos import EXAMPLE, WALKS, write_example

pytestmark = pytest.mark.django_db

PAGE = "/console/studies/uploaded-videos/"
PAIRS = ("trials: 3", "trials: 2\n      trial: pair")


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    return write_example(tmp_path_factory.mktemp("videos")).parent


@pytest.fixture
def folder(originals, tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path / "stored"
    return Path(shutil.copytree(originals, tmp_path / "videos"))


def a_study(*changes):
    return make_study(*changes, play=None, text=EXAMPLE)


def imported(folder, *changes, text=None):
    manifest = folder / "edited.csv"
    manifest.write_text(edited(*changes, text=text or (folder / "manifest.csv").read_text()))
    call_command("importclips", "uploaded-videos", manifest, stdout=(out := io.StringIO()))
    return out.getvalue()


def stored(folder):
    return [path for path in (folder.parent / "stored").rglob("*") if path.is_file()]


def why_not(study):
    Clip.objects.update(file="as-if-encoded.mp4")
    blocking = [item for item in checklist(study.phases.get()) if item.blocks]
    return next((problem for item in blocking for problem in item.problems), None)


def run_of(name):
    return Run.objects.get(clips__upload__name=name)


def test_a_study_runs_from_consent_to_export_and_its_clips_tell_nothing(folder, admin_client):
    study = a_study()
    assert "added: 5" in imported(folder)
    with pytest.raises(NotAllowed, match="not rendered yet"):
        set_state(study, "judge", "open")
    work()
    topics = {finding.topic for finding in audit_pool(study)}
    assert {"original resolution", "original frame rate"} <= topics and "length" not in topics

    looks = set()
    for clip in Clip.objects.all():
        content = Path(clip.file.path).read_bytes()
        assert b"secret" not in content
        with av.open(io.BytesIO(content)) as video:
            (stream,) = video.streams
            frames = [(f.pts, f.pict_type, f.rotation, f.width, f.height) for f in video.decode()]
            header = (video.metadata, stream.metadata, stream.codec_context.extradata)
            looks.add(repr((frames, header, video.duration)))
    assert len(looks) == 1
    assert (len(frames), frames[0][2:]) == (30, (0, 960, 540))

    set_state(study, "judge", "open")
    judge = Visitor(study, "judge").consent().submit()
    for rating in (1, 3, 5):
        assert not any(word in judge.response.text for word in ("planner", "spinner", "human-1"))
        judge.rate(rating)
    assert judge.page == "debrief"
    tables = exported(study)
    assert sorted(row["source"] for row in tables["ratings"]) == ["human", "planner", "spinner"]
    assert {row["player"] for row in tables["clips"]} == {"p1", "p2", ""}

    maps = {each["label"]: each for each in current(study, "heatmaps")["maps"]}
    assert {source: each["runs"] for source, each in maps.items()} == {"human": 2, "planner": 2}
    figure = json.loads(maps["human"]["figure"])
    # One of the two stands there throughout, and is clipped to 10%.
    assert figure["data"][0]["z"][23][47] == 5
    assert figure["layout"]["images"][0]["source"].startswith("data:image/png;base64,")
    assert current(study, "heatmaps")["differences"][0]["players"] == 2
    assert "hold no bumps" in current(study, "heatmaps", layer="bumps")["statement"]
    assert_counts_suffice(study)

    with pytest.raises(CommandError, match="frozen"):
        imported(folder)
    admin_client.post(f"{PAGE}videos/{Upload.objects.first().pk}/remove/")
    assert Clip.objects.count() == 5


def test_importing_again_doubles_nothing_and_removing_leaves_nothing(
    folder, admin_client, client, django_capture_on_commit_callbacks
):
    study = a_study()
    with django_capture_on_commit_callbacks(execute=True):
        imported(folder)
        assert "added: 0. Replaced: 0. Already there: 5" in imported(folder)
        assert "added: 0. Replaced: 1. Already there: 4" in imported(folder, ("p2", "p3"))
    assert (study.sets.count(), Run.objects.count(), len(stored(folder))) == (5, 5, 6)
    assert set(Member.objects.values_list("player", flat=True)) == {"p1", "p3", ""}
    with django_capture_on_commit_callbacks(execute=True):
        for upload in Upload.objects.all():
            assert "login" in client.post(f"{PAGE}videos/{upload.pk}/remove/").url
            admin_client.post(f"{PAGE}videos/{upload.pk}/remove/")
    assert not (stored(folder) or study.sets.exists() or StoredLevel.objects.exists())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("spinner,", "bot,"), "row 6: the source 'bot' is not one of the study's: human, planner"),
        (("spinner-1.mp4", "walks.csv"), "row 6: walks.csv is damaged, or is not a video"),
        (("spinner-1.mp4", "gone.mp4"), "row 6: there is no file gone.mp4"),
        (("spinner-1", "human-1"), "row 6: human-1.mp4 has the same video as human-1.mp4"),
        (("p2,harbour", "p2,quay"), "row 3: a trajectory needs a picture .* Add quay.png"),
        (("walks.csv", "walks.csv#nine"), "row 2: walks.csv has no rows whose run is 'nine'"),
        (("walks.csv", "walks.csv#Human-2"), "row 3: human-2.mp4 has the same trajectory"),
    ],
)
def test_a_bad_import_names_its_row_and_leaves_nothing(folder, change, message):
    a_study()
    with pytest.raises(CommandError, match=message):
        imported(folder, change)
    assert not (stored(folder) or Run.objects.exists() or StoredLevel.objects.exists())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("240,120", "481,120"), r"walks.csv, row 4: \(481, 120\) is off the map"),
        (("1,1,240", "1,1000,240"), "walks.csv, row 4: .* Give t in seconds"),
        (("240,120", ",120"), "walks.csv, row 4: x is empty"),
    ],
)
def test_a_bad_trajectory_names_its_row(folder, change, message):
    a_study()
    (folder / "walks.csv").write_text(edited(change, text=WALKS))
    with pytest.raises(CommandError, match=message):
        imported(folder)


def test_a_manifest_tells_all_its_problems_at_once(folder):
    a_study()
    with pytest.raises(CommandError) as refusal:
        imported(folder, text="file,source,y_axis\na,bot,\n,human,\nc,bot,left")
    assert str(refusal.value).splitlines()[1:] == [
        "edited.csv, row 2: the source 'bot' is not one of the study's: human, planner, spinner. "
        "Also in row 4.",
        "edited.csv, row 3: file is empty.",
        "edited.csv, row 4: expected up or down as y_axis.",
    ]
    with pytest.raises(CommandError, match=r"row 2: .* a.csv.*\n.*row 4: .* b.csv"):
        imported(folder, text="file,source,trajectory\na,human,a.csv\nb,human,a.csv\nc,human,b.csv")


def test_rows_that_no_video_uses_are_reported(folder):
    a_study()
    (folder / "walks.csv").write_text(edited(("human-1,0.5", "humna-1,0.5"), text=WALKS))
    assert "1, such as 'humna-1' in row 3" in imported(folder)


@pytest.mark.django_db(transaction=True)
def test_coordinates_are_pixels_unless_the_manifest_says_otherwise(folder):
    a_study()
    imported(folder)
    run = run_of("human-1.mp4")
    assert (run.level.size, run.first_move) == ((48, 24), 1)
    assert unpack(run.path)[[0, 5, 10], :2].tolist() == [[1.2, 1.2], [1.2, 1.2], [24, 12]]
    assert run_of("human-2.mp4").first_move is None

    world = (
        "File;Source;Level;Trajectory;X min;X max;Y min;Y max;Y axis\n"
        "HUMAN-1.mp4;Human;Harbour;walks.csv;-240;240,0;0;480;Up\n"
    )
    with pytest.raises(CommandError, match="other coordinates"):
        imported(folder, text=world)
    assert len(stored(folder)) == 6
    imported(
        folder, ("Y axis", "Y axis;Map"), ("Harbour", "Bay"), ("Up", "Up;harbour.png"), text=world
    )
    assert unpack(run_of("HUMAN-1.mp4").path)[-1, :2].tolist() == [47.99, 18]


def test_paths_from_an_engine_are_placed_or_refused_with_the_fix(folder):
    a_study()
    plain = "file,source,level,trajectory\nhuman-1.mp4,human,harbour,walks.csv"
    told = plain.replace("\n", ",x_min,x_max,y_min,y_max,height\n") + ",0,1,0,1,y"
    (folder / "walks.csv").write_text("time,x,y,z\n0,0.25,0,0.25\n1,0.5,1,0.75")
    with pytest.raises(CommandError, match="Add a column height to the manifest"):
        imported(folder, text=plain)
    with pytest.raises(CommandError, match=r"stays in one small part of the map\. Give x_min"):
        imported(folder, (",0,1,0,1", ",,,,"), text=told)
    with pytest.raises(CommandError) as refusal:
        imported(folder, (",0,1,0,1", ',0,"1,000.5",0,1'), text=told)
    assert str(refusal.value).endswith(
        "x_max '1,000.5' has a thousands separator. Save the numbers without one."
    )
    assert "y is taken as the height" in imported(folder, text=told)
    assert unpack(run_of("human-1.mp4").path)[[0, -1], :2].tolist() == [[12, 6], [24, 18]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [("0,20,20\n1,98,50", "one small part"), ("0,20,20\n0.03,400,200", "Give t in seconds")],
    ids=["metres", "minutes"],
)
def test_paths_in_other_units_are_refused(folder, rows, message):
    a_study()
    (folder / "walks.csv").write_text(f"t,x,y\n{rows}")
    with pytest.raises(CommandError, match=message):
        imported(
            folder,
            text="file,source,level,map,trajectory\nhuman-1.mp4,human,a,harbour.png,walks.csv",
        )


def test_a_stray_full_stop_makes_no_second_level(folder):
    a_study()
    with pytest.raises(CommandError, match=r"row 6: level differs .* only by its full stop"):
        imported(folder, ("spinner,,harbour", "spinner,,Harbour."))


def test_one_agent_may_stay_on_the_spot_but_not_in_the_corner_square(folder):
    a_study()
    (folder / "walks.csv").write_text(WALKS.replace("400,200", "21,201"))
    assert "added: 5" in imported(folder)
    (folder / "walks.csv").write_text(WALKS.replace("480,240", "0.9,0.9"))
    with pytest.raises(CommandError, match="row 4: taken as pixels"):
        imported(folder)


def test_sets_are_named_or_matched_by_level_for_pairs(folder):
    study = a_study(PAIRS)
    said = imported(folder, ("spinner,,harbour", "spinner,,quay"))
    assert "in no pair: spinner-1.mp4." in said
    assert sorted(each.members.count() for each in study.sets.all()) == [1, 2, 2]
    assert "no set has both a human video and one of spinner" in why_not(study)
    assert "in no pair" not in imported(folder)
    assert why_not(study) is None

    named = "file,source,set\nhuman-1.mp4,human,A\nplanner-2.mp4,planner,a\n"
    imported(folder, text=named)
    assert run_of("human-1.mp4").memberships.get().clip_set.members.count() == 2
    with pytest.raises(CommandError, match="already has a video of human"):
        imported(folder, text="file,source,set\nhuman-2.mp4,human,a")
    assert Upload.objects.count() == 5


def test_judging_opens_only_on_a_pool_that_serves_the_design(folder, admin_client):
    study = a_study()
    imported(folder, ("spinner-1.mp4,spinner,,harbour,", ""))
    assert "no video of spinner" in why_not(study)
    imported(folder)
    assert why_not(study) is None
    assert "needs 6 sets" in why_not(a_study(("trials: 3", "trials: 6")))
    spare = run_of("human-1.mp4").memberships.get().clip_set_id
    study.sets.filter(pk=spare).update(dropped_because="It has a cursor.")
    page = admin_client.get(PAGE + "videos/").text
    assert (page.count(">ready<"), page.count(">dropped<")) == (4, 1)
    assert "Import them again" in why_not(a_study(("start: 0", "start: 1")))


def test_a_failed_reencode_shows_its_cause(folder, admin_client):
    a_study()
    imported(folder, text="file,source\nhuman-1.mp4,human")
    Path(Upload.objects.get().file.path).write_bytes(b"spoilt on the disk")
    work()
    assert Job.objects.get(kind=REENCODE).state == "failed"
    for page in (PAGE, PAGE + "videos/"):
        assert "human-1.mp4 is damaged" in admin_client.get(page).text


def test_a_manifest_sent_to_the_console_cannot_name_a_file_of_the_server(folder, admin_client):
    a_study()
    manifest = io.BytesIO(f"file,source\n{folder / 'human-1.mp4'},human".encode())
    answer = admin_client.post(PAGE + "videos/add/", {"manifest": manifest})
    assert "not among the files that were picked" in answer.json()["problems"][0]
