"""A judged study with all that a reviewer asks about, written straight into the database."""

import uuid
from datetime import UTC, datetime, timedelta

import numpy as np
from django.utils import timezone

from analysis.simulation import Size
from studies.checklist import registration
from studies.models import Answer, Judgment, Participant
from tests.support.simulated import fill
from tests.support.studies import edited, make_study

BEGAN = datetime(2026, 3, 2, 9, tzinfo=UTC)
JUDGING = """\
judge:
  quota: 40
  minutes: 10
  completion_code: PAYME7
  pay: {amount: 1.5, mean_bonus: 0.5, currency: GBP}
  try_the_game: false
  steps:
    - type: questionnaire
      blocks: [demographics, gaming]
      questions:
        - {id: kinds, type: choice, text: Which games?, multiple: true, options: [Puzzle, R&D_50%]}
        - {id: job, type: text, text: Your job?}
    - type: judge
      trials: 1
      questions:
        - {id: skill, type: likert, text: How skilled?, labels: [Poor, Fair, Good]}
        - {id: odd, type: choice, text: Anything odd?, options: [Stops, Nothing]}
        - {id: more, type: text, text: Anything else?}
"""
TEXT = edited(
    ("judge:\n  try_the_game: false\n  steps:\n    - type: judge\n      trials: 1\n", JUDGING),
    ("consent:\n", "consent:\n  ask_to_share: true\n"),
    ("Well judged.", "Well judged. Your code is PAYME7."),
)
# Of 36 judges. The last are the rare ones.
GENDERS = ["Woman"] * 20 + ["Man"] * 15 + ["Non-binary"]
AGES = [*range(18, 35)] * 2 + [40, 77]
SKILLS = [1] * 2 + [2] * 8 + [3] * 14 + [4] * 11 + [5]


def reviewed_study(*changes):
    """The nth judge took 6 + n / 5 minutes. Their answer on skill follows their rating."""
    study = make_study(*changes, text=TEXT)
    fill(study, Size(len(GENDERS), 9, 12, 12), [0, -1.5])
    freeze_judging(study)
    judges, answers = list(Participant.objects.order_by("pk")), []
    for at, judge in enumerate(judges):
        judge.consented_at, judge.allows_sharing = BEGAN + timedelta(hours=at), True
        judge.finished_at = judge.consented_at + timedelta(minutes=6 + at / 5)
        given = {"age": AGES[at], "gender": GENDERS[at], "gaming_skill": SKILLS[at]}
        given |= {"kinds": ["Puzzle"] * (at < 20) + ["R&D_50%"] * (at < 2), "job": "A secret job"}
        answers += answers_of(judge, given)
    Participant.objects.bulk_update(judges, ["consented_at", "finished_at", "allows_sharing"])
    Answer.objects.bulk_create(answers)
    for rating in range(1, 6):
        said = {"skill": int(np.ceil(rating * 0.6)), "more": "A secret remark"}
        odd = "Stops" if rating < 3 else "Nothing"
        Judgment.objects.filter(rating=rating).update(answers=said | {"odd": odd})
    return study, judges


def freeze_judging(study):
    """As opening and closing it would, whatever the checklist says."""
    phase = study.phases.get(kind="judge")
    phase.registration, phase.opened_at, phase.state = registration(phase), timezone.now(), "closed"
    phase.save()
    return phase.registration


def add_players(study, gaming, **fields):
    """One who has finished for each answer to the question of the playing phase."""
    players = Participant.objects.bulk_create(
        Participant(
            phase=study.phases.get(kind="play"),
            version=study.version,
            browser=uuid.uuid4().hex,
            consented_at=BEGAN,
            finished_at=BEGAN + timedelta(minutes=4),
            **fields,
        )
        for _ in gaming
    )
    for player, answer in zip(players, gaming, strict=True):
        Answer.objects.bulk_create(answers_of(player, {"gaming": answer}))
    return players


def answers_of(participant, given):
    return [
        Answer(participant=participant, step="questionnaire", question=name, value=value)
        for name, value in given.items()
    ]
