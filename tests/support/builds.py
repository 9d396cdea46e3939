"""Web builds as ZIP files, and the films that a browser would send of them."""

import io
import json
import zipfile
from fractions import Fraction
from functools import cache

import av
import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from replays.builds.films import PICTURE_HEAD, Report
from replays.builds.packing import packed
from replays.games.interface import Inputs
from studies.builds import add_build
from studies.playing import films
from studies.pool.filmed import add_film, pending_films
from studies.rehearsal.uplink import batches
from tests.support.studies import Visitor, make_study, set_state, work

STUDY = """\
slug: built
title: A web build
consent:
  text: We store a film of your game.
play:
  steps:
    - {type: play, game: build, build: maze, levels: [hall], seconds: 2}
    - {type: debrief, text: Well played.}
pool:
  agents: [walker]
  control: none
  start: 0
  seconds: 1
judge:
  try_the_game: false
  steps:
    - {type: judge, trials: 1}
    - {type: debrief, text: Well judged.}
"""
PAGE = '<script src="lookalike.js"></script><canvas></canvas>'
FILES = {"index.html": PAGE, "lookalike.json": '{"levels": ["hall"], "agents": ["walker"]}'}
REPORT = {
    "places": [[step / 20, 0.5] for step in range(20)],
    "events": [[10, "pickup", 0.25, 0.5]],
    "points": 12.5,
    "canvas": [960, 540],
}


def zipped(files=FILES):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    file.seek(0)
    file.name = "build.zip"
    return file


def upload(study, files=FILES, name="maze"):
    with packed(zipped(files), "build.zip") as build:
        add_build(study, name, build)
    return type(study).objects.get(pk=study.pk)


def built_study(*changes, files=FILES, play="open"):
    study = upload(make_study(*changes, text=STUDY, play=None), files)
    if play:
        set_state(study, "play", play)
    return study


@cache
def pictures(dropped=(), width=960, quality="4"):
    """Two seconds. The picture of each tick is grey, and four times as bright as its number."""
    encoder = av.CodecContext.create("libvpx", "w")
    encoder.width, encoder.height, encoder.pix_fmt = width, 540, "yuv420p"
    encoder.time_base, encoder.thread_count = Fraction(1, 30), 1
    limits = "qmin", "qmax", "crf"
    encoder.options = {"deadline": "realtime", "cpu-used": "16", **dict.fromkeys(limits, quality)}
    packets = []
    for tick in sorted(set(range(60)).difference(dropped)):
        frame = av.VideoFrame.from_ndarray(np.full((540, width), tick * 4, np.uint8), "gray")
        frame.pts = tick
        packets += encoder.encode(frame)
    packets += encoder.encode()
    return b"".join(PICTURE_HEAD.pack(each.size, each.pts) + bytes(each) for each in packets)


def send_piece(player, run, number, film, **label):
    body = {
        "label": json.dumps({"take": run.tab, "number": number} | label),
        "film": SimpleUploadedFile("blob", film),
    }
    return player.client.post(reverse("run-film", args=[run.pk]), body).status_code


def at_the_end(study):
    """A player whose ticks have all arrived, and none of whose film has."""
    player = Visitor(study, "play").consent()
    return player.stream(batches(Inputs("." * 60))), player.run


def played(study, **options):
    player, run = at_the_end(study)
    assert send_piece(player, run, 0, pictures(**options), report=REPORT) == 204
    work(leave=[films.GIVE_UP_WAITING])
    return player


def record_agents(study):
    for pending in pending_films(study.sets.all()):
        report = Report.model_validate_json(json.dumps(REPORT))
        add_film(study, pending, report, io.BytesIO(pictures()))
