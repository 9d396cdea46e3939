"""Small videos, and the files of the example study on uploaded videos."""

import shutil
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw

from replays.encoding import Encoder, write_mp4
from replays.uploads import videos
from tests.support.site import ROOT

EXAMPLE = (ROOT / "examples/uploaded-videos.yaml").read_text().replace("seconds: 10", "seconds: 1")
WALKS = """\
run,t,x,y
human-1,0,12,12
human-1,0.5,12,12
human-1,1,240,120
human-2,0,470.5,230.5
human-2,1,470.5,230.5
planner-1,100,0,0
planner-1,101,480,240
planner-2,0,20,200
planner-2,1,400,200
"""


def write_video(
    path, size=(96, 54), fps=10, seconds=1.5, *, shade=0, times=None, codec="libx264", **more
):
    """Red in the top left corner. The rest is a grey that tells the time: 100 more each second.

    `sound` gives the seconds of an audio track, and `held_until` the end of the last frame.
    """
    times = times or [number / fps for number in range(round(seconds * fps))]
    with av.open(str(path), "w", options=more.get("muxer", {})) as container:
        stream = container.add_stream(codec, fps, more.get("encoder", {}))
        encoder = stream.codec_context
        encoder.width, encoder.height = size
        encoder.pix_fmt = "rgb8" if codec == "gif" else "yuv420p"
        if "variable" in more:
            encoder.time_base = Fraction(1, 1000)
        if "rotation" in more:
            stream.set_display_rotation(more["rotation"])
        if "title" in more:
            container.metadata["title"] = stream.metadata["handler_name"] = more["title"]
        if length := more.get("sound", "title" in more):
            sound = container.add_stream("aac", 44100, layout="mono")
            silence = np.zeros((1, 44100 * length), "f4")
            silence = av.AudioFrame.from_ndarray(silence, "fltp", "mono")
            silence.sample_rate, silence.pts = 44100, 0
            container.mux([*sound.encode(silence), *sound.encode()])
        packets = []
        for time in times:
            pixels = np.full((size[1], size[0], 3), min(round(time * 100), 255), np.uint8)
            pixels[: size[1] // 4, : size[0] // 4] = (255, shade, 0)
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
            frame.time_base = Fraction(1, 1000 if "variable" in more else fps)
            frame.pts = round(time / frame.time_base)
            packets += stream.encode(frame)
        packets += stream.encode()
        if "held_until" in more:
            last = max(packets, key=lambda packet: packet.pts)
            last.duration = round(more["held_until"] / last.time_base) - last.pts
        container.mux(packets)
    return path


def copy_from(second, video, path):
    """As `ffmpeg -ss SECOND -i VIDEO -c copy PATH`: all from the key frame before that second."""
    with av.open(str(video)) as source, av.open(str(path), "w") as target:
        stream = source.streams.video[0]
        copy, shift = target.add_stream_from_template(stream), round(second / stream.time_base)
        source.seek(shift, stream=stream)
        for packet in source.demux(stream):
            if packet.size:
                packet.pts, packet.dts, packet.stream = packet.pts - shift, packet.dts - shift, copy
                target.mux(packet)
    return path


def write_stripes(path, signals, transfer, primaries):
    """A second of upright stripes in 10 bits, as a phone films. Signals are RGB, from 0 to 1."""
    red, green, blue = np.transpose(signals)
    luma = 0.2627 * red + 0.678 * green + 0.0593 * blue
    stripes = 64 + 876 * luma, 512 + 896 * (blue - luma) / 1.8814, 512 + 896 * (red - luma) / 1.4746
    frame = av.VideoFrame(32 * len(signals), 18 * len(signals), "yuv420p10le")
    for plane, values in zip(frame.planes, stripes, strict=True):
        rows = np.zeros((plane.height, plane.line_size // 2), "<u2")
        rows[:, : plane.width] = np.repeat(np.rint(values), plane.width // len(signals))
        plane.update(rows)
    tags = {"color_trc": transfer, "color_primaries": primaries, "colorspace": "bt2020nc"}
    with av.open(str(path), "w") as container:
        # With B-frames, x265 gives so short a video random decoding times.
        options = tags | {"x265-params": "lossless=1:bframes=0:log-level=none"}
        stream = container.add_stream("libx265", 2, options)
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = frame.width, frame.height, "yuv420p10le"
        for frame.pts in range(2):
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def examined(path, start=0, seconds=1):
    with path.open("rb") as file:
        videos.check_size(file, path.name)
        return videos.examine(file, path.name, start, seconds)


def reencoded(path, start=0, seconds=1):
    with path.open("rb") as file:
        write_mp4(videos.pictures(file, path.name, start, seconds), path.with_name("out.mp4"))
    return frames_in(path.with_name("out.mp4"))


def frames_in(video):
    with av.open(video) as clip:
        return [frame.to_ndarray(format="rgb24").astype("i2") for frame in clip.decode(video=0)]


def settings_in(video: bytes):
    """x264 writes them into the first frame."""
    return video.partition(b" - options: ")[2].partition(b"\0")[0].decode().split()


def encoder_in(path):
    is_general = "rc=crf" in settings_in(Path(path).read_bytes())
    return Encoder.GENERAL if is_general else Encoder.FIXED_CAMERA


def write_example(folder):
    """Gives the manifest. The sources differ in everything but what they show."""
    folder.mkdir(exist_ok=True)
    write_video(folder / "human-1.mp4", (128, 72), 60, title="secret-recorder")
    write_video(folder / "human-2.mp4", (128, 72), 60, shade=20, rotation=180)
    write_video(folder / "planner-1.mp4", (64, 48), 10, 3, codec="mpeg4")
    write_video(folder / "planner-2.mp4", (64, 48), 10, 3, shade=20, title="secret-renderer")
    write_video(folder / "spinner-1.mp4", (54, 96), 25)
    (folder / "walks.csv").write_text(WALKS)
    picture = Image.new("RGB", (480, 240), "tan")
    ImageDraw.Draw(picture).ellipse((300, 20, 460, 140), "steelblue")
    picture.save(folder / "harbour.png")
    return folder / shutil.copy(ROOT / "examples/uploaded-videos/manifest.csv", folder)
