"""What a match means for consent, withdrawal and pay."""

import io
import json
import zipfile
from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from replays.models import Run
from studies.ethics.deletion import delete_study
from studies.ethics.erasure import erase
from studies.ethics.own_data import own_data_response
from studies.models import Match, PartnerRating, Recruit, Seat
from studies.recruiting.bonuses import bonuses_of
from tests.support.live import SCORE, add_match, live_study
from tests.support.scored import enrol
from tests.support.studies import make_study, work

pytestmark = pytest.mark.django_db


def bonus_of(person):
    recruit, _ = Recruit.objects.get_or_create(phase=person.phase, participant=person, name="a")
    return bonuses_of([recruit], Decimal(0), Decimal(10)).amounts.get("a")


def test_only_the_consent_to_a_live_test_says_that_a_partner_may_be_either(client):
    said = "another participant or a computer program"
    assert said in client.get(f"/s/{live_study().slug}/play/", follow=True).text
    assert said not in client.get(f"/s/{make_study().slug}/play/", follow=True).text


def test_withdrawal_erases_the_match_and_leaves_the_partners_answer_and_bonus():
    study = live_study()
    leaver, partner = enrol(study), enrol(study)
    add_match(study, leaver, partner, ratings=(1, 5))
    add_match(study, leaver, "greedy-v1")
    other = add_match(study, partner, "greedy-v1", ratings=(2, None))
    other.seats.update(score=SCORE | {"full": 1})
    Run.objects.filter(match_seat__match=other).update(score=SCORE | {"full": 1})
    assert bonus_of(partner) == Decimal("7.50")

    erase(leaver)

    assert set(Run.objects.values_list("match_seat__match", flat=True)) == {other.pk}
    assert Match.objects.count() == 2
    ratings = PartnerRating.objects.values_list(
        "seat__participant", "seat__partner_source", "rating"
    )
    assert set(ratings) == {(partner.pk, "human", 5), (partner.pk, "greedy-v1", 2)}
    assert bonus_of(partner) == Decimal("7.50")
    erase(partner)
    assert not (Match.objects.exists() or Run.objects.exists())


def test_a_replacement_counts_for_the_bonus_instead_of_a_void_match_whose_partner_withdrew():
    study = live_study()
    leaver, partner = enrol(study), enrol(study)
    add_match(study, leaver, partner, state="void").seats.update(score=SCORE | {"full": 0})
    again = add_match(study, partner, "greedy-v1")
    again.seats.exclude(participant=None).update(round_number=1, replacement=True)
    partner.rounds.filter(number=2).update(number=1, replacement=True)
    erase(leaver)
    assert bonus_of(partner) == Decimal("5.00")


def test_ones_own_data_has_the_ratings_and_nothing_of_the_partners():
    study = live_study()
    person = enrol(study)
    for partner in None, "greedy-v1":
        add_match(study, person, partner, ratings=(4, None))
    Run.objects.update(log={"others": ["8448"], "partner": "greedy-v1"})
    text = zipfile.ZipFile(io.BytesIO(own_data_response(person).content)).read("my-data.json")
    assert [each["rating"] for each in json.loads(text)["partner_ratings"]] == [4, 4]
    assert b"greedy" not in text and b'"8448"' not in text


def test_ones_own_data_holds_back_a_match_until_it_is_rated(client, admin_client):
    def downloaded(person, by_an_owner=False):
        response = (
            admin_client.get(f"/console/studies/live/participants/{person.pk}/data.zip")
            if by_an_owner
            else client.get(f"/my/{person.secret}/data.zip")
        )
        data = json.loads(zipfile.ZipFile(io.BytesIO(response.content)).read("my-data.json"))
        return len(data["runs"]), len(data["matches"]), "held_back" in data

    study = live_study()
    left, leaver, with_an_agent, cut_off = (enrol(study) for _ in range(4))
    add_match(study, left, leaver, ratings=(None, None))
    add_match(study, with_an_agent, "greedy-v1", ratings=(None, None))
    add_match(study, cut_off, "greedy-v1", state="void")
    erase(leaver)
    assert downloaded(left) == downloaded(with_an_agent) == (0, 0, True)
    assert downloaded(cut_off) == downloaded(with_an_agent, by_an_owner=True) == (1, 1, False)
    PartnerRating.objects.create(seat=left.seats.get(), rating=3)
    assert downloaded(left) == (0, 1, False)
    Match.objects.update(drawn_at=timezone.now() - timedelta(days=1))
    assert downloaded(with_an_agent) == (1, 1, False)


def test_deleting_a_study_deletes_its_agents_runs_too():
    study = live_study()
    add_match(study, None, "greedy-v1")
    delete_study(study)
    work()
    assert not (Run.objects.exists() or Seat.objects.exists())
