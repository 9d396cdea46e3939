"""A small study, and participants who go through its real pages."""

import io
import json
from datetime import timedelta
from functools import cache
from zipfile import ZipFile

from bs4 import BeautifulSoup
from django.conf import settings
from django.test import Client
from django.utils import timezone

import agents
from jobs import runner
from jobs.models import Job
from replays.batches import Batch
from replays.clips import keep_video
from replays.games.registry import game_named
from replays.models import Clip
from scavenge.challenges import CHALLENGES
from studies.design.parsing import parse_design
from studies.export.package import add_table, write_package
from studies.export.scope import Scope
from studies.lifecycle import change_state
from studies.models import Participant, Trial
from studies.playing.recording import Delivery, take_batches
from studies.rehearsal.uplink import batches
from studies.versions import store_design
from tests.support.runs import write_clip
from tests.support.site import tables_in

STUDY = """\
slug: small
title: A small study
consent:
  text: We store your keys and answers.
play:
  steps:
    - type: questionnaire
      questions:
        - {id: gaming, type: choice, text: "Do you play?", options: [Yes, No]}
    - type: instructions
      text: Fetch things.
    - type: play
      levels: [house-01]
      difficulty: hard
      seconds: 5
    - type: debrief
      text: Well played.
pool:
  agents: [reference, greedy]
  start: 1
  seconds: 1
  control: none
judge:
  try_the_game: false
  steps:
    - type: judge
      trials: 1
    - type: debrief
      text: Well judged.
"""
LATER = timedelta(minutes=5)


def edited(*changes, text=STUDY):
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new, 1)
    return text


def make_study(*changes, play="open", text=STUDY):
    study = store_design(parse_design(edited(*changes, text=text).encode()))
    if play:
        set_state(study, "play", play)
    return study


def set_state(study, kind, state):
    change_state(study.phases.get(kind=kind), state)


def work(leave=()):
    """Does the jobs that are owed, as a worker would."""
    while job := Job.objects.filter(state="waiting").exclude(kind__in=leave).first():
        runner.run(job.pk)


def lend_videos():
    """Does the work that is owed, but gives every clip the same video: rendering is slow."""
    work(leave=["render-clip"])
    for clip in Clip.objects.filter(file=""):
        keep_video(clip, one_video())
    work()


@cache
def one_video():
    path = settings.HOME / "lent.mp4"
    recording = agents.play("reference", CHALLENGES["houses"].setup(0, 1), 1)
    write_clip(recording, path, start_tick=0, end_tick=30)
    return path


def with_clips(*changes, players=1, finish=lend_videos):
    """A study whose judging is open."""
    study = make_study(*changes)
    for _ in range(players):
        Visitor(study, "play").play_through()
    finish()
    set_state(study, "judge", "open")
    return study


def exported(study, **options):
    write_package(Scope(study, **options), package := io.BytesIO())
    return tables_in(package)


def exported_table(study, name, **options):
    """As `exported(study)[name]`, without the cost of the other tables and the results."""
    with ZipFile(file := io.BytesIO(), "w") as package:
        add_table(package, name, Scope(study, **options))
    return tables_in(file)[name]


class Visitor:
    def __init__(self, study, kind, client=None, query=""):
        self.client = client or Client()
        self.phase = study.phases.get(kind=kind)
        self.url = self.phase.get_absolute_url() + query
        self.reload()

    def reload(self):
        return self._land(self.client.get(self.url, follow=True))

    def submit(self, **values):
        return self.send(self.hidden_fields | values)

    def send(self, data):
        return self._land(self.client.post(self.url, data, follow=True))

    def _land(self, response):
        self.response = response
        # A form is sent to the address that is on show, which a redirect may have changed.
        self.url = response.redirect_chain[-1][0] if response.redirect_chain else self.url
        self.soup = BeautifulSoup(response.text, "html.parser")
        self.page = self.soup.main.get("data-page")
        return self

    @property
    def hidden_fields(self):
        fields = self.soup.select("#step input[type=hidden]")
        return {field["name"]: field.get("value", "") for field in fields}

    @property
    def text(self):
        return " ".join(self.soup.main.text.split())

    def consent(self, **values):
        self.submit(old_enough="on", agrees="on", **values)
        self.participant = Participant.objects.get(pk=self.response.context["participant"].pk)
        return self

    def reach_game(self, **values):
        return self.consent(**values).submit(**{"q-gaming": "Yes"}).submit()

    @property
    def run(self):
        return self.participant.rounds.last().run

    def batches(self):
        run = self.run
        game = game_named(run.game)
        return batches(game.play(game.agents()[0], run, run.seed + 1))

    def stream(self, messages):
        run_id = self.run.pk
        for message in messages:
            batch = Batch.model_validate_json(json.dumps(message))
            assert take_batches([Delivery(run_id, batch, timezone.now() + LATER)]) == [None]
        return self

    def play(self, **in_last_batch):
        *first, last = self.batches()
        return self.stream([*first, last | in_last_batch]).submit()

    def play_through(self, **values):
        return self.reach_game(**values).play()

    def watch(self):
        shown = Trial.objects.filter(judge=self.participant).exclude(shown_at=None)
        shown.update(shown_at=timezone.now() - LATER)
        return self

    def rate(self, rating=3, reason="A reason.", **values):
        return self.watch().submit(rating0=rating, reason0=reason, **values)
