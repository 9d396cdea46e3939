"""Removing what could identify someone, once their retention period is over."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q

from jobs.registry import regularly
from replays.files import release
from studies.models import Participant, Piece, Recruit, Study, Submission, Take, Version

LONGEST_REVIEW = timedelta(days=22)


@regularly
def apply_retention(now: datetime) -> None:
    for study in Study.objects.all():
        if over := _past_their_period(study, now):
            _remove(study, over)
    # Prolific has approved them by now, even if no poll could tell us.
    unreviewed = Submission.objects.without_recruit().filter(changed_at__lt=now - LONGEST_REVIEW)
    if unreviewed.exists():
        unreviewed.forget_ids()


def _past_their_period(study: Study, now: datetime) -> Q:
    """An amendment may shorten the period that someone agreed to, but never lengthen it."""
    by_period: dict[int, list[Version]] = {}
    for version in study.versions.filter(participants__isnull=False).distinct():
        periods = [each.consent.retention_days for each in (version.design, study.design)]
        if days := min(filter(None, periods), default=None):
            by_period.setdefault(days, []).append(version)
    over = Q()
    for days, versions in by_period.items():
        over |= Q(version__in=versions, consented_at__lt=now - timedelta(days=days))
    return over


@transaction.atomic
def _remove(study: Study, over: Q) -> None:
    """Transcripts stay. So does the id of anyone who has yet to be paid."""
    study.lock()
    people = Participant.objects.filter(over)
    old = Recruit.objects.filter(participant__in=people)
    old.not_owed().delete()
    Submission.objects.filter(listing__phase__study=study).forget_needless_ids()

    takes = Take.objects.filter(speaker__in=people)
    Piece.objects.filter(take__in=takes).delete()
    if recorded := list(takes.exclude(file="").select_for_update(no_key=True, of=["self"])):
        # A stored export may hold the audio too.
        study.derived.all().delete()
    for take in recorded:
        release(take.file.name)
    takes.exclude(size=0).update(file="", size=0)
