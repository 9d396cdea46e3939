"""A demo study of any size, in full swing. Its simulated rows are written in bulk."""

import random
from collections import defaultdict
from datetime import timedelta
from functools import cache
from itertools import cycle
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connections, transaction
from django.utils import timezone

import agents
from jobs.models import Job
from replays.models import HUMAN, Clip, Run
from scavenge.setup import Setup
from studies.models import (
    Allocation,
    Answer,
    CheckResult,
    ClipSet,
    Judgment,
    Member,
    Note,
    Participant,
    Recruit,
    Round,
    Showing,
    Trial,
)
from tests.support.runs import replayed_run
from tests.support.studies import make_study, one_video

ROUNDS, TRIALS = 11, 10
# All but the latest have been paid.
UNPAID = 1_000
STUDY = f"""
slug: SLUG
title: A large study of simulated participants
demo: true
consent: {{text: Only scripts take part.}}
play:
  quota: 100000
  conditions: [first, second]
  recruiter: {{type: prolific, codes: {{completed: DONE}}}}
  steps:
    - &asking
      type: questionnaire
      questions:
        - {{id: gaming, type: likert, text: Do you play, labels: [Never, Sometimes, Often]}}
        - {{id: games, type: text, text: Which games}}
        - {{id: care, type: attention, text: Choose B, options: [A, B], correct: B}}
    - type: play
      levels: [house-01, house-02, house-03, house-04]
      rounds: {ROUNDS}
      order: latin-square
    - {{type: debrief, text: Done.}}
pool: {{agents: [reference, greedy], seconds: 20}}
judge:
  quota: 100000
  conditions: [first, second]
  recruiter: {{type: prolific, codes: {{completed: DONE}}}}
  try_the_game: false
  steps:
    - *asking
    - {{type: judge, trials: {TRIALS}}}
    - {{type: debrief, text: Done., show_results: true}}
"""
# Of every 40 people, one is under way, three dropped out half way, and one was excluded.
FATES = ["done"] * 2 + ["under way", "dropped", "excluded"] + ["done"] * 33 + ["dropped"] * 2
REASON = "It stopped at the door, turned round twice, and then went straight for the shelter."
PLAYBACK = [["play", 0, 0.8], ["pause", 7.2, 8.0], ["play", 7.2, 12.4], ["end", 20, 25.2]]


def large_study(slug, players, judges, sets, fates_of_judges=FATES, text=STUDY):
    study = make_study(("SLUG", slug), text=text, play=None)
    crowd = Crowd(study)
    with transaction.atomic():
        for player, finished in crowd.people("play", players):
            crowd.play(player, finished)
        crowd.store()
        crowd.make_pool(sets)
        for judge, finished in crowd.people("judge", judges, fates_of_judges):
            crowd.judge(judge, finished)
        crowd.store()
    study.phases.update(state="open", opened_at=crowd.now)
    return study


class Crowd:
    def __init__(self, study):
        self.study, self.now, self.rng = study, timezone.now(), random.Random(1)
        self.rows = defaultdict(list)
        self.runs = _played(study.design.play.steps[1])

    def add(self, model, like=None, **values):
        """What a row leaves out is as in `like`, or the model's default."""
        self.rows[model, like, *values].append(values.values())
        return values.get("id")

    def store(self):
        for (model, like, *names), rows in self.rows.items():
            _insert(like or model(), names, rows)
        self.rows.clear()

    def people(self, kind, count, fates=FATES):
        phase = self.study.phases.get(kind=kind)
        for number, fate in zip(range(count), cycle(fates)):
            # One has finished every second, until just now.
            ago = {"under way": 0, "dropped": 3600}.get(fate, count - number)
            seen = self.now - timedelta(seconds=ago)
            finished, condition = fate in ("done", "excluded"), ("first", "second")[number % 2]
            person = self.add(
                Participant,
                id=uuid4(),
                phase=phase.pk,
                version=self.study.version.pk,
                browser=uuid4().hex * 2,
                secret=uuid4(),
                simulated=True,
                condition=condition,
                position=2 if finished else 1,
                completion_code="DONE" * finished,
                consented_at=seen - timedelta(minutes=12),
                seen_at=seen,
                finished_at=seen if finished else None,
                flags=["speeding"] * (fate == "excluded"),
                excluded_because="speeding" * (fate == "excluded"),
            )
            recruit = {"name": person.hex[:24], "outcome": "completed" * finished}
            recruit["settled_at"] = self.now if finished and count - number > UNPAID else None
            self.add(Recruit, phase=phase.pk, participant=person, **recruit)
            self.add(Allocation, participant=person, factor="condition", group=condition)
            asked = {"participant": person, "step": "questionnaire"}
            for question, value in {"gaming": 2, "games": "Chess and Go", "care": "B"}.items():
                self.add(Answer, question=question, value=value, **asked)
            self.add(CheckResult, kind="attention", name="care", passed=fate != "excluded", **asked)
            yield person, finished

    def play(self, player, finished):
        row = str(self.rng.randint(1, 4))
        self.add(Allocation, participant=player, factor="play.row", group=row)
        where = {"step": "play", "challenge": "houses", "order": "latin-square"}
        for number in range(1, (ROUNDS if finished else ROUNDS // 2) + 1):
            flags = ["hidden"] * (self.rng.random() < 0.03)
            run = self.add(Run, self.rng.choice(self.runs), id=uuid4(), flags=flags)
            self.add(Round, participant=player, number=number, purpose="scored", run=run, **where)
            self.add(Job, kind="check-run", key=str(run), group=self.study.group, state="done")

    def make_pool(self, size):
        """Every clip has the same short video."""
        rounds = Round.objects.filter(
            participant__phase__study=self.study, participant__excluded_because="", number__lte=5
        )
        sources, study = self.study.design.pool.sources, self.study
        video = default_storage.save("clips/lent.mp4", ContentFile(one_video().read_bytes()))
        shown = {"start_tick": 60, "end_tick": 660, "overlays": {}, "file": video}
        shown |= {"size": one_video().stat().st_size}
        for round, player, own in rounds.values_list("pk", "participant", "run")[:size]:
            made = {"challenge": "houses", "simulated": True, "built": True}
            clip_set = self.add(ClipSet, id=uuid4(), study=study.pk, round=round, **made)
            for source in sources:
                run, who = own, str(player)
                if source != HUMAN:
                    like = self.rng.choice(self.runs)
                    run, who = self.add(Run, like, id=uuid4(), source=source), ""
                of_run = {"source": source, "run": run}
                clip = self.add(
                    Clip, id=uuid4(), fingerprint=run.hex, simulated=True, **of_run, **shown
                )
                self.add(Member, clip_set=clip_set, player=who, clip=clip, **of_run)
                self.add(Job, kind="render-clip", key=str(clip), group=study.group, state="done")
        self.store()
        self.sets = [[each.pk for each in one.members.all()] for one in study.sets.all()]

    def judge(self, judge, finished):
        for number, members in enumerate(self.rng.sample(self.sets, TRIALS), 1):
            at = self.now if finished or number <= TRIALS // 2 else None
            times = {"shown_at": at, "answered_at": at, "left_at": at}
            trial = self.add(
                Trial, id=uuid4(), judge=judge, step="judge", number=number, kind="single", **times
            )
            seen = {"watched": 1, "playback": PLAYBACK} if at else {}
            member = self.rng.choice(members)
            showing = self.add(Showing, id=uuid4(), trial=trial, member=member, **seen)
            if at:
                self.add(Judgment, showing=showing, rating=self.rng.randint(1, 5), reason=REASON)
            if at and number % 3 == 1:
                start, seems = self.rng.uniform(0, 20), self.rng.choice(Note.Seems.values)
                self.add(Note, showing=showing, key="1", start=start, text=REASON, seems=seems)


def _played(step):
    """Whole runs with all that their replay gives, of which the others are copies."""
    setups = [Setup(step.goal, level, step.rules, 1) for level in step.playable]
    return [replayed_run(_recording(setup), HUMAN, simulated=True) for setup in setups]


@cache
def _recording(setup):
    return agents.play("random", setup, 1)


def _insert(like, names, rows):
    """By hand, as `bulk_create` would take minutes."""
    database = connections["default"]
    own = [like._meta.get_field(name) for name in names]
    rest = [each for each in like._meta.concrete_fields if not (each in own or each.db_returning)]
    same = [each.get_db_prep_save(getattr(like, each.attname), database) for each in rest]
    content = (
        [each.get_db_prep_save(value, database) for each, value in zip(own, row, strict=True)]
        + same
        for row in rows
    )
    columns = ", ".join(f'"{each.column}"' for each in own + rest)
    table = f"{like._meta.db_table} ({columns})"
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            marks = ", ".join(["%s"] * len(own + rest))
            return cursor.executemany(f"INSERT INTO {table} VALUES ({marks})", content)
        with cursor.copy(f"COPY {table} FROM STDIN") as copy:
            for row in content:
                copy.write_row(row)
