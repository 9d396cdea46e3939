"""What becomes of a picture or video as it is uploaded."""

import io

import av
import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import ExifTags, Image

from studies.media import incoming, pictures, videos
from studies.media.names import hash_of
from tests.support.media import picture
from tests.support.studies import make_study, work
from tests.support.videos import write_video

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("own_storage")]


@pytest.fixture
def study():
    return make_study(play=None)


@pytest.fixture
def upload(study, admin_client, django_capture_on_commit_callbacks):
    """Gives the stored file, or the reason for which it was refused."""

    def upload(content, name="a.png"):
        form = {"file": SimpleUploadedFile(name, content), "description": "The map"}
        answer = admin_client.post(reverse("console:media", args=[study.slug]), form)
        if answer.status_code == 200:
            return answer.context["form"].errors["file"][0]
        with django_capture_on_commit_callbacks(execute=True):
            work()
        return study.media.first()

    return upload


def stored_files(settings):
    return [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def moving(kind):
    return picture(
        kind=kind, save_all=True, append_images=[Image.new("RGB", (40, 20))], duration=200
    )


def test_a_photograph_is_turned_upright_and_loses_all_but_its_pixels(upload):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "planted"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSAreaInformation] = b"planted"
    photo = picture(size=(3000, 1500), kind="JPEG", exif=exif, comment="planted") + b"planted"
    # Neither does a name like ours get it past.
    for name in f"{hash_of(io.BytesIO(photo))}.jpg", "IMG.JPEG":
        file = upload(photo, name)
        content = file.file.read()
        assert Image.open(io.BytesIO(content)).size == (file.width, file.height) == (1000, 2000)
        assert b"planted" not in content and file.name == f"{hash_of(io.BytesIO(content))}.jpg"
    assert file.study.media.count() == 1


@pytest.mark.parametrize(
    ("given", "pixel"),
    [
        ({"mode": "I;16", "colour": 128 * 257}, (128, 128, 128)),
        ({"mode": "CMYK", "colour": (0, 255, 255, 0), "kind": "JPEG"}, (255, 0, 0)),
        ({"mode": "RGBA", "colour": (90, 90, 90, 0)}, (0, 0, 0, 0)),
        ({"mode": "P", "colour": "blue", "kind": "GIF"}, (0, 0, 255)),
    ],
)
def test_a_picture_keeps_what_could_be_seen_of_it(upload, given, pixel):
    assert Image.open(upload(picture(**given)).file).getpixel((0, 0)) == pytest.approx(pixel, abs=2)


def test_a_video_is_turned_upright_keeps_its_sound_and_loses_its_tags(upload, tmp_path, settings):
    path = write_video(tmp_path / "a.mov", seconds=1, rotation=90, title="planted", codec="mpeg4")
    file = upload(path.read_bytes(), "human.MOV")
    content = file.file.read()
    assert b"planted" not in content and content.index(b"moov") < content.index(b"mdat")
    with av.open(io.BytesIO(content)) as video:
        assert [each.codec_context.name for each in video.streams] == ["h264", "aac"]
        frames = [each.to_ndarray(format="rgb24") for each in video.decode(video=0)]
    assert len(frames) == pytest.approx(30, abs=1) and frames[0].shape == (96, 54, 3)
    assert frames[0][-3, 3, 0] > 200 and frames[-1][3, -3, 0] == pytest.approx(90, abs=6)
    assert [each.name for each in stored_files(settings)] == [file.file.name.split("/")[1]]
    assert upload(moving("GIF"), "a.gif").name.endswith(".mp4")


def test_sound_that_begins_late_stays_in_step(upload, tmp_path):
    with (
        av.open(str(write_video(tmp_path / "a.mkv"))) as silent,
        av.open(str(tmp_path / "b.mkv"), "w") as out,
    ):
        video = out.add_stream_from_template(silent.streams.video[0])
        sound = out.add_stream("libopus", 48000, layout="mono")
        tone = av.AudioFrame.from_ndarray(
            np.sin(np.arange(9600, dtype="f4") / 9)[None], "flt", "mono"
        )
        tone.sample_rate, tone.pts = 48000, 48000
        for packet in (each for each in silent.demux() if each.size):
            packet.stream = video
            out.mux(packet)
        out.mux([*sound.encode(tone), *sound.encode()])
    with av.open(upload((tmp_path / "b.mkv").read_bytes(), "b.mkv").file.path) as made:
        loud = [each.time for each in made.decode(audio=0) if each.to_ndarray().max() > 0.3]
    assert loud[0] == pytest.approx(1, abs=0.06)


def test_what_cannot_be_shown_is_refused_with_its_cause(upload, tmp_path, settings, monkeypatch):
    video = write_video(tmp_path / "a.mp4", muxer={"movflags": "+faststart"}).read_bytes()
    causes = {
        b'<?xml version="1.0"?>\n<svg onload="alert(1)"/>': "is an SVG",
        b"\0\0\0\x18ftypheic": "is a HEIC picture",
        b"<html><script></script>": "neither a PNG, JPEG",
        picture()[:-30]: "is damaged",
        moving("WEBP"): "is animated",
        video[:-200]: "cut off",
    }
    for content, cause in causes.items():
        assert cause in upload(content)
    monkeypatch.setattr(videos, "MAX_SECONDS", 1)
    assert "longer than the limit" in upload(video)
    monkeypatch.setattr(pictures, "MAX_PIXELS", 900)
    assert "megapixels" in upload(picture(size=(31, 30)))
    monkeypatch.setattr(incoming, "MAX_FILES", 1)
    upload(picture("red"))
    assert "may have 1 pictures" in upload(picture("blue"))
    assert upload(picture("red")).study.media.count() == 1


def test_damage_that_only_the_worker_finds_is_shown(upload, tmp_path, admin_client):
    content = bytearray(write_video(tmp_path / "a.mp4", seconds=6).read_bytes())
    end = content.index(b"moov") - 4
    content[end - 300 : end] = b"\xff" * 300
    file = upload(bytes(content), "a.mp4")
    assert (file.name, file.file.name) == ("", "")
    assert "a.mp4 is damaged" in admin_client.get(reverse("console:media", args=["small"])).text
