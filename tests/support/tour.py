"""Every kind of page of a large study, each request under a name so that it can be measured."""

import random
from contextlib import contextmanager
from uuid import uuid4

from bs4 import BeautifulSoup
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from replays.models import Run
from studies.coding.queue import queue_of
from studies.models import Participant, Round, Trial
from studies.rehearsal.answers import expected_answers, fill
from tests.support.large import TRIALS
from tests.support.studies import LATER

OF_A_STUDY = [
    *("study", "monitor", "participants", "pool", "log", "team", "design", "power", "exports"),
    *("results", "maps", "suspicion", "scores", "themes", "notes", "transcripts", "translations"),
    "automatic-judge",
]
OF_A_PHASE = ["opening", "recruiting"]


class Tourist:
    """`measured(name)` is a context around one request. Runs and waiting are skipped over."""

    def __init__(self, study, kind, client, measured):
        self.phase, self.client, self.measured = study.phases.get(kind=kind), client, measured
        self.name = uuid4().hex
        self.url = f"{self.phase.get_absolute_url()}?PROLIFIC_PID={self.name}"

    def get(self, name, url=None):
        with self.measured(name):
            response = self.client.get(url or self.url)
        assert response.status_code == 200, (name, response.status_code)
        return response

    def show(self, name, page):
        self.page = BeautifulSoup(self.get(name).text, "html.parser").main
        assert self.page["data-page"] == page, (name, self.page.text)

    def answer(self, name, **more):
        answers = fill(self.page, expected_answers(self.phase.design), random.Random()) | more
        with self.measured(name):
            response = self.client.post(self.url, data=answers)
        assert response.status_code == 302, (name, response.text)
        self.url = response.headers["Location"]

    def enter(self):
        self.show("consent", "consent")
        self.answer("consent, sent", automated="true")
        self.me = Participant.objects.get(recruit__name=self.name)
        self.show("questionnaire", "questionnaire")
        self.answer("questionnaire, sent")

    def play(self):
        self.enter()
        self.show("first round, with its order", "play")
        Run.objects.filter(round__participant=self.me).update(state=Run.State.CHECKED)
        self.show("next round", "play")
        self.get("own page", reverse("own-page", args=[self.me.secret]))
        self.get("own data", reverse("own-data", args=[self.me.secret]))

    def judge(self):
        self.enter()
        self.show("first trial, with its assignment", "judge")
        self.get("video", self.page.video["src"])
        trials = Trial.objects.filter(judge=self.me)
        trials.filter(number=1).update(shown_at=timezone.now() - LATER)
        self.answer("judgment, sent")
        self.show("next trial", "judge")
        assert trials.update(left_at=timezone.now()) == TRIALS
        self.show("debrief", "debrief")


def take_part(study, new_client, measured):
    Tourist(study, "play", new_client(), measured).play()
    Tourist(study, "judge", new_client(), measured).judge()


def count_queries(study):
    """The fewer of two visits, as the cached counts are brought up to date once a minute."""
    counts = {}

    @contextmanager
    def counting(name):
        with CaptureQueriesContext(connection) as queries:
            yield
        asked = sum(not each["sql"].startswith("PREPARE") for each in queries)
        counts[name] = min(asked, counts.get(name, asked))

    for _ in range(2):
        take_part(study, Client, counting)
    return counts


def console_pages(study):
    def page(route, *arguments):
        return reverse(f"console:{route}", args=[study.slug, *arguments])

    round = Round.objects.filter(participant__phase__study=study).first()
    judge = study.phases.get(kind="judge").participants.exclude(finished_at=None).first()
    return {
        "studies": reverse("console:studies"),
        **{route: page(route) for route in OF_A_STUDY},
        **{
            f"{route}: {kind}": page(route, kind)
            for route in OF_A_PHASE
            for kind in ("play", "judge")
        },
        "bonuses": page("recruiting", "play") + "?fixed=1&for_score=1",
        "participants: last page": page("participants") + "?page=99999",
        "participants: search": page("participants") + f"?who={judge}",
        "notes: reasons": page("notes") + "?reasons",
        "a player": page("participant", round.participant_id),
        "a judge": page("participant", judge.pk),
        "a run": page("run", round.run_id),
        "codebook": page("codebook", "judges"),
        "coding a note": page("coding-note", "judges", min(queue_of(study, "judges"))),
    }
