"""The waiting room and its coin: who meets whom, and when someone gets an agent instead."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from studies.live import draw, waiting
from studies.live.storing import void
from studies.models import Match, Seat, Wait
from studies.recruiting.places import places_of
from tests.support.live import live_study
from tests.support.room import arrive, coin, meet, wait
from tests.support.studies import set_state

pytestmark = pytest.mark.django_db

SHORT_WAIT = "rounds: 2", "rounds: 2\n      wait_seconds: 15"
THREE_AGENTS = "agents: [greedy]", "agents: [greedy, greedy+hands]\n      control: random"


def people(study, count, **fields):
    phase = study.phases.get()
    first = phase.participants.count()
    return [
        phase.participants.create(version=study.version, browser=str(first + number), **fields)
        for number in range(count)
    ]


def test_the_coin_is_fair():
    # Six standard deviations.
    assert abs(sum(draw.toss() for _ in range(10_000)) - 5000) < 300


def test_heads_and_tails_differ_only_in_the_partners(monkeypatch):
    monkeypatch.setattr(draw, "chance", random.Random(1))
    study = live_study(THREE_AGENTS)
    coin(monkeypatch, together=True)
    [match] = meet(*people(study, 2))
    assert [(seat.source, seat.partner_source, seat.run.log) for seat in match.seats.all()] == [
        ("human", "human", {})
    ] * 2

    coin(monkeypatch, together=False)
    for _ in range(3):
        one, other = meet(*people(study, 2))
        for field in "draw", "level", "seed", "starts_at", "randomised":
            assert getattr(one, field) == getattr(other, field)
    seats = Seat.objects.exclude(partner_source="human")
    assert Counter(seat.partner_source for seat in seats) == dict.fromkeys(
        study.design.live.agents, 2
    )
    assert all(seat.run.log == {"partner": seat.partner_source, "lag_ticks": 7} for seat in seats)
    assert all(seat.run.round.participant == seat.participant for seat in seats)
    assert {seat.number for seat in seats} == {0, 1}
    assert not Wait.objects.exists()


@pytest.mark.parametrize("together", [True, False])
def test_two_people_are_drawn_together_once_whatever_the_coin_said(monkeypatch, together):
    coin(monkeypatch, together)
    one, other, third = people(live_study(), 3)
    first = meet(one, other)
    void(Match.objects.all(), timezone.now())
    assert not meet(one, other)
    second = wait(third)
    assert {seat.participant for match in second for seat in match.seats.all()} >= {one, third}
    assert second[0].level != first[0].level


def test_only_those_in_view_and_of_one_kind_meet():
    study, now = live_study(), timezone.now()
    [pilot], [script] = people(study, 1, pilot=True), people(study, 1, simulated=True)
    hidden, cut_off, person = people(study, 3)
    for each in pilot, script, hidden:
        assert not wait(each)
    waiting.stay(hidden, now, in_view=False)
    assert not wait(cut_off, start=now - timedelta(seconds=5))
    # As from two tabs.
    assert not meet(person, person)
    assert wait(hidden)


def test_a_new_enrolment_takes_the_browsers_earlier_one_out_of_the_room():
    visitor = arrive(live_study())
    earlier = visitor.participant
    assert not wait(earlier)
    visitor.client.post(visitor.phase.get_absolute_url() + "again/")
    assert not wait(visitor.reload().consent().participant)
    assert not waiting.stay(earlier, timezone.now(), in_view=True)


def test_someone_alone_gets_an_agent_once_they_have_been_in_view_for_the_limit():
    study, now = live_study(SHORT_WAIT, THREE_AGENTS), timezone.now()
    [person] = people(study, 1)
    assert not wait(person, 10, now)
    later = now + timedelta(minutes=20)
    assert places_of(person.phase, later).under_way == 0
    assert not wait(person, 4, later)
    assert places_of(person.phase, later).under_way == 1
    [match] = wait(person, 0, later + timedelta(seconds=5))
    seat = person.seats.get()
    assert (match.randomised, seat.seconds_waited) == (False, 15)
    assert seat.partner_source.startswith("greedy")


@pytest.mark.parametrize("state", ["paused", "closed"])
def test_once_the_door_is_shut_people_wait_only_for_those_inside(state):
    study = live_study()
    one, other, last = people(study, 3)
    set_state(study, "play", state)
    assert not wait(one, waiting.LAST_ONE_SECONDS + 1, timezone.now() - timedelta(seconds=11))
    assert wait(other)[0].randomised
    study.phases.get().participants.exclude(pk=last.pk).update(finished_at=timezone.now())
    assert not wait(last, waiting.LAST_ONE_SECONDS)[0].randomised


@pytest.mark.django_db(transaction=True)
def test_processes_that_draw_at_once_seat_everyone_once():
    crowd, now = people(live_study(), 6), timezone.now()
    for person in crowd:
        Wait.objects.create(participant=person, seen_at=now)
    start = Barrier(len(crowd))

    def ask_until_drawn(person):
        start.wait()
        try:
            while ours := waiting.stay(person, now, in_view=True):
                waiting.try_draw(person, ours, now)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(crowd)) as threads:
        list(threads.map(ask_until_drawn, crowd))
    assert [person.seats.count() for person in crowd] == [1] * 6
    draws = Seat.objects.exclude(participant=None).values_list("match__draw", flat=True)
    assert sorted(Counter(draws).values()) == [2, 2, 2]
