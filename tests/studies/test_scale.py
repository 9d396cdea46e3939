from collections import Counter
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from studies.ethics.erasure import erase
from studies.judging.exposure import exposure
from studies.models import Judgment, Participant, Showing
from studies.models.participants import DROPOUT_AFTER
from tests.support.large import large_study
from tests.support.tour import count_queries

pytestmark = pytest.mark.django_db


def test_pages_ask_the_database_as_often_in_a_crowd():
    few = count_queries(large_study("few", players=5, judges=5, sets=10))
    assert count_queries(large_study("many", players=40, judges=150, sets=30)) == few


def test_kept_counts_are_those_of_counting_afresh(admin_client):
    study = large_study("many", players=5, judges=200, sets=12)
    judges = study.phases.get(kind="judge").participants.order_by("consented_at")
    newcomer, now = judges.first(), timezone.now()
    totals = []

    def check(now):
        shown = Showing.objects.filter(trial__judge__in=newcomer.peers(now))
        rows = list(shown.values_list("member__clip", "member__source", "trial__number", "side"))
        assert exposure(newcomer, "judge", now) == (
            Counter(clip.hex for clip, *_ in rows),
            Counter((source, number) for _, source, number, _ in rows),
            Counter((source, side) for _, source, _, side in rows),
        )
        totals.append(len(rows))

    def set_exclusion(judge, **form):
        admin_client.post(reverse("console:exclusion", args=["many", judge.pk]), form)

    settled = judges.filter(excluded_because="", finished_at__lt=now - timedelta(minutes=2))
    check(now)
    set_exclusion(judges.exclude(excluded_because="").first(), restore="")
    set_exclusion(settled.last(), reason="One for another.")
    check(now)
    erase(settled.last())
    check(now)
    erase(Participant.objects.filter(rounds__clip_sets__isnull=False).first())
    check(now)
    # A finish that is committed late, and then everyone who was under way drops out.
    dropout = judges.filter(finished_at=None).order_by("seen_at").first()
    judges.filter(pk=dropout.pk).update(finished_at=now - timedelta(minutes=5))
    check(now)
    check(now + DROPOUT_AFTER)
    assert len(set(totals)) == 5


def test_reasons_are_paged_to_their_end(admin_client):
    large_study("few", players=5, judges=12, sets=10)
    url = reverse("console:notes", args=["few"])
    pages = [admin_client.get(url, {"reasons": 1, "page": n}).context["page"] for n in ("²", 2, 9)]
    analysed = Judgment.objects.filter(
        showing__trial__judge__finished_at__isnull=False, showing__trial__judge__excluded_because=""
    )
    assert [(page.number, page.has_next()) for page in pages] == [(1, True), (2, False), (2, False)]
    assert [*pages[0], *pages[1]] == list(analysed.order_by("-pk"))
