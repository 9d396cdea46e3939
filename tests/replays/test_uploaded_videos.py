import io
import socket
import struct
from contextlib import suppress

import av
import numpy as np
import pytest
from PIL import Image

from replays.uploads import UploadError, maps, videos
from tests.support.videos import copy_from, examined, reencoded, write_video


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        *(("a.mov", "libx264"), ("a.webm", "libvpx"), ("a.mkv", "libx265"), ("a.avi", "mpeg4")),
        *(("a.flv", "libx264"), ("b.flv", "flv"), ("a.ts", "libx264"), ("b.ts", "mpeg2video")),
        ("a.gif", "gif"),
    ],
)
def test_a_video_just_as_long_as_the_window_is_taken(tmp_path, name, codec):
    path = write_video(tmp_path / name, fps=25, seconds=2, codec=codec)
    original = examined(path, 1, 1)
    assert original == {"width": 96, "height": 54, "fps": 25, "seconds": 2, "colour": "SDR"}
    (first, *_) = reencoded(path, 1, 0.1)
    # A GIF of this kind has eight shades of green.
    assert first[400, 700, 1] == pytest.approx(100, abs=20 if codec == "gif" else 4)
    assert first[50, 50] == pytest.approx([255, 0, 0], abs=12)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_title_need_not_be_utf8(tmp_path, name):
    path = write_video(tmp_path / name, title="cafe!")
    path.write_bytes(path.read_bytes().replace(b"cafe!", "café!".encode("latin-1")))
    assert examined(path)["fps"] == 10
    assert len(reencoded(path, 0, 0.1)) == 3


OPEN_GOP = "open-gop=1:keyint=30:min-keyint=30:scenecut=0:bframes=3:b-adapt=0:log-level=none"


@pytest.mark.parametrize(
    ("codec", "name", "first_grey", "seconds"),
    # Only MP4 can hide the frames between the key frame and the cut.
    [("264", "cut.mp4", 150, 1.5), ("264", "cut.mkv", 100, 2), ("265", "cut.mov", 150, 1.5)],
)
def test_a_copy_from_the_middle_of_an_open_gop_is_taken(tmp_path, codec, name, first_grey, seconds):
    encoding = {"codec": f"libx{codec}", "encoder": {f"x{codec}-params": OPEN_GOP}}
    whole = write_video(tmp_path / "whole.mp4", fps=30, seconds=3, **encoding)
    cut = copy_from(1.5, whole, tmp_path / name)
    assert examined(cut)["seconds"] == seconds
    greys = [frame[400, 700, 1] for frame in reencoded(cut, 0, 0.5)]
    assert greys == pytest.approx(first_grey + np.arange(15) * 100 / 30, abs=4)


def test_damage_to_such_a_copy_is_still_found(tmp_path):
    whole = write_video(
        tmp_path / "whole.mp4", fps=30, seconds=3, encoder={"x264-params": OPEN_GOP}
    )
    cut = copy_from(1.5, whole, tmp_path / "cut.mp4")
    content = cut.read_bytes()
    with av.open(cut) as container:
        packet = [each for each in container.demux() if each.size][24]
    cut.write_bytes(content.replace(bytes(packet), bytes(packet)[:5].ljust(packet.size, b"\0")))
    with pytest.raises(UploadError, match="is damaged"):
        examined(cut)


@pytest.mark.parametrize(
    ("name", "more"),
    [
        *((f"a.{ending}", {"held_until": 4}) for ending in ("mp4", "mkv", "flv")),
        ("a.avi", {"held_until": 4, "codec": "mpeg4"}),
        ("a.gif", {"held_until": 4, "codec": "gif"}),
        *((f"a.{ending}", {"sound": 4}) for ending in ("mp4", "mkv", "flv")),
    ],
    ids=str,
)
def test_a_video_whose_picture_stops_changing_lasts_to_its_end(tmp_path, name, more):
    path = write_video(tmp_path / name, **more)
    original = examined(path, 0, 4)
    assert original["seconds"] == pytest.approx(4, abs=0.05)
    assert (original["fps"], original["still_from"]) == (10, 1.4)
    assert "still_from" not in examined(path, 0, 2)
    assert [frame[400, 700, 1] for frame in reencoded(path, 3.9, 0.1)] == pytest.approx(
        [140] * 3, abs=20 if "gif" in name else 4
    )
    with pytest.raises(UploadError, match=r"lasts 4\.0 s, and needs at least 5 s"):
        examined(path, 0, 5)


@pytest.mark.parametrize("filling", [b"", b"\0"], ids=["shorter", "blank"])
@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.flv", "a.avi"])
def test_a_file_that_is_cut_off_does_not_pass_for_a_still_picture(tmp_path, name, filling):
    muxer = {"movflags": "+faststart"} if name == "a.mp4" else {}
    path = write_video(tmp_path / name, fps=30, seconds=4, muxer=muxer)
    with av.open(path) as container:
        end = [packet.pos for packet in container.demux()][61]
    content = path.read_bytes()
    path.write_bytes(content[:end] + filling * (len(content) - end))
    assert examined(path, 0, 1)["fps"] == pytest.approx(30, abs=1.5)
    with pytest.raises(UploadError, match=f"{name} is damaged"):
        examined(path, 0, 3)


def test_a_variable_rate_keeps_its_timing(tmp_path):
    times = [0, 0.1, 0.9, 1.2, 1.21, 1.5, 2.1, 2.2]
    frames = reencoded(write_video(tmp_path / "a.mp4", times=times, variable=True), start=1)
    greys = [frame[400, 700, 1] for frame in frames]
    assert greys == pytest.approx([90] * 6 + [120] + [121] * 8 + [150] * 15, abs=4)


def test_a_rotated_video_stands_upright_between_black_bars(tmp_path):
    path = write_video(tmp_path / "a.mp4", rotation=-90)
    assert examined(path)["height"] == 96
    last = reencoded(path)[-1]
    # A quarter turn clockwise takes the red corner to the top right.
    assert last[30, 610] == pytest.approx([255, 0, 0], abs=12)
    assert last[30, 350] == pytest.approx([90] * 3, abs=5)
    assert last[:, :320].max() < 5 > last[:, 640:].max()


def test_bad_videos_are_refused_by_name(tmp_path, monkeypatch):
    whole = write_video(tmp_path / "whole.mp4", fps=60).read_bytes()
    middle = (whole.index(b"mdat") + whole.index(b"moov")) // 2
    for content in (
        b"",
        b"words",
        whole[:middle],
        whole[:middle] + bytes(200) + whole[middle + 200 :],
    ):
        (tmp_path / "bad.mp4").write_bytes(content)
        with pytest.raises(UploadError, match=r"bad\.mp4 is damaged"):
            examined(tmp_path / "bad.mp4")
    with pytest.raises(UploadError, match=r"lasts 1\.5 s, and needs at least 2 s"):
        examined(tmp_path / "whole.mp4", 1, 1)
    with pytest.raises(UploadError, match="limit of 4096 pixels"):
        examined(write_video(tmp_path / "wide.mp4", (4100, 16)))
    with pytest.raises(UploadError, match="limit of 60 minutes"):
        examined(write_video(tmp_path / "long.mkv", times=[0, 1, 4000]))
    monkeypatch.setattr(videos, "MAX_BYTES", 1000)
    with pytest.raises(UploadError, match=r"whole\.mp4 is larger than the limit"):
        examined(tmp_path / "whole.mp4")


def referring_to(video, target):
    """The MP4 with its pictures wiped, and a data reference that says where to find them."""
    data = bytearray(video.read_bytes())
    first, last = data.index(b"mdat") + 4, data.index(b"moov") - 4
    data[first:last] = bytes(last - first)
    place = target.encode() + b"\0" * (len(target) % 2)
    alias = bytes(134) + struct.pack(">hh16xhh", 1, 1, 2, len(place)) + place + b"\xff\xff\0\0"
    entry = struct.pack(">I4s", len(alias) + 8, b"alis") + alias
    for box in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        at = data.index(box, last) - 4
        data[at : at + 4] = (int.from_bytes(data[at : at + 4]) + len(entry) - 12).to_bytes(4)
    at = data.index(b"url ", last) - 4
    return bytes(data[:at] + entry + data[at + 12 :])


def pointers(video, target):
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{target}\n#EXT-X-ENDLIST\n"
    return {
        "list.m3u8": playlist.encode(),
        "script.mp4": f"ffconcat version 1.0\nfile '{target}'\n".encode(),
        "reference.mp4": referring_to(video, target if "//" in target else f"/a/{target}"),
    }


def test_a_video_cannot_open_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in pointers(write_video(tmp_path / "other.mp4"), "other.mp4").items():
        (tmp_path / name).write_bytes(content)
        # A trusting decoder does follow each of them.
        with av.open(tmp_path / name, options={"enable_drefs": "1"}) as trusting:
            assert next(trusting.decode(video=0)).width == 96
        for read in (examined, reencoded):
            with pytest.raises(UploadError):
                read(tmp_path / name)
    assert not (tmp_path / "out.mp4").exists()


def test_a_video_cannot_open_a_url(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/other.mp4"
        for name, content in pointers(write_video(tmp_path / "other.mp4"), url).items():
            (tmp_path / name).write_bytes(content)
            with pytest.raises(UploadError):
                examined(tmp_path / name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_random_damage_is_never_a_crash(tmp_path):
    rng = np.random.default_rng(1)
    codecs = {"mp4": "libx264", "webm": "libvpx", "avi": "mpeg4"}
    for ending, codec in (codecs | {"flv": "flv", "ts": "libx264", "gif": "gif"}).items():
        name = f"a.{ending}"
        whole = np.fromfile(write_video(tmp_path / name, codec=codec), np.uint8)
        for _ in range(40):
            damaged = whole.copy()
            damaged[rng.integers(len(whole), size=5)] = rng.integers(256, size=5)
            with suppress(UploadError):
                assert videos.examine(io.BytesIO(damaged), name, 0, 1)["seconds"] >= 0.95


def picture(size, format):
    Image.new("RGB", size).save(file := io.BytesIO(), format)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'<svg xmlns="http://www.w3.org/2000/svg"><image href="a.png"/></svg>', "not a PNG"),
        (picture((8, 8), "EPS"), "not a PNG"),
        (picture((300, 300), "PNG")[:100], "damaged"),
        (picture((6001, 1), "PNG"), "limit of 6000 pixels"),
    ],
    ids=["svg", "eps", "cut", "wide"],
)
def test_bad_pictures_are_refused_by_name(content, message):
    with pytest.raises(UploadError, match=f"map.png .*{message}"):
        maps.read_picture(io.BytesIO(content), "map.png")
