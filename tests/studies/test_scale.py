from collections import Counter
from datetime import timedelta

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from studies.ethics.erasure import erase
from studies.judging.assignment import assign_trials
from studies.judging.exposure import exposure, pair_exposure
from studies.judging.pairing import unordered
from studies.judging.peers import Peers
from studies.judging.replacement import fill, vacate
from studies.models import Judgment, Participant, Showing, Trial
from studies.models.participants import DROPOUT_AFTER
from tests.support.large import STUDY, large_study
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
        assert exposure(Peers(newcomer, "judge", now)) == (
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


@pytest.mark.on_servers
def test_running_counts_follow_the_judges_under_way():
    text = STUDY.replace("trials: 10", "trials: 3, trial: pair, pairs: [human-agent, agent-agent]")
    study = large_study("few", players=5, judges=0, sets=12, text=text)
    phase, now = study.phases.get(kind="judge"), timezone.now()
    [step] = phase.design.judging
    judges = [
        phase.participants.create(version=study.version, browser=str(number), seen_at=now)
        for number in range(6)
    ]

    def check(judges_counted):
        shown = Showing.objects.filter(trial__judge__in=judges_counted)
        trials = Trial.objects.filter(showings__in=shown).distinct()
        sources = [tuple(t.showings.values_list("member__source", flat=True)) for t in trials]
        peers = Peers(judges[0], step.name, now)
        assert exposure(peers).clips == Counter(each.member.clip_id.hex for each in shown)
        assert pair_exposure(peers).pairs == Counter(map(unordered, sources))
        return len(sources)

    for judge in judges[:5]:
        assign_trials(judge, step, now)
    assert check(judges) == 15
    # A page fails after its trials were counted.
    with transaction.atomic():
        assign_trials(judges[5], step, now)
        assert check(judges) == 18
        transaction.set_rollback(True)
    assert check(judges) == 15
    # One trial gives way to another, which leaves their number as it was.
    vacate([judges[1].trials.first()])
    fill(judges[1], step, 1, now)
    assert check(judges) == 15
    # Someone drops out as another comes, and then returns.
    assign_trials(judges[5], step, now)
    Participant.objects.filter(pk=judges[2].pk).update(seen_at=now - DROPOUT_AFTER)
    assert check(judges[:2] + judges[3:]) == 15
    Participant.objects.filter(pk=judges[2].pk).update(seen_at=now)
    assert check(judges) == 18
    erase(judges.pop())
    assert check(judges) == 15
    erase(Showing.objects.first().member.clip_set.round.participant)
    assert check(judges) < 15


def test_reasons_are_paged_to_their_end(admin_client):
    large_study("few", players=5, judges=12, sets=10)
    url = reverse("console:notes", args=["few"])
    pages = [admin_client.get(url, {"reasons": 1, "page": n}).context["page"] for n in ("²", 2, 9)]
    analysed = Judgment.objects.filter(
        showing__trial__judge__finished_at__isnull=False, showing__trial__judge__excluded_because=""
    )
    assert [(page.number, page.has_next()) for page in pages] == [(1, True), (2, False), (2, False)]
    assert [*pages[0], *pages[1]] == list(analysed.order_by("-pk"))
