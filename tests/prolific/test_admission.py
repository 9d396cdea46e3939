"""Who gets in by a link that claims to be from Prolific."""

from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from studies.consent.enrolment import rehearsal_token
from studies.counted import counted_participants
from studies.findings.flow import participant_flow
from studies.judging.quality import assess
from studies.models import Participant, PollTimer
from studies.recruiting.places import places_of
from studies.recruiting.prolific import admission, timing
from studies.recruiting.prolific.polling import poll
from studies.recruiting.prolific.standing import reinstate
from tests.support.listings import enrolled, finish, knock, listed
from tests.support.studies import Visitor, set_state

pytestmark = pytest.mark.django_db
UNKNOWN, LOST, WAIT = "does not know this link", "no longer have a place", "checking your place"


def test_only_a_live_submission_of_this_study_and_this_person_enrols(prolific):
    listing = listed(prolific)
    real, returned, late, paid = (prolific.arrive() for _ in range(4))
    prolific.give_back(returned), prolific.time_out(late), prolific.approve(paid)
    prolific.add_study()
    elsewhere = prolific.arrive()
    for name, session, said in [
        ("invented", "made-up", UNKNOWN),
        ("invented", real.id, UNKNOWN),
        (real.participant, "made-up", UNKNOWN),
        (real.participant, "", UNKNOWN),
        (real.participant, "x.y", UNKNOWN),
        (elsewhere.participant, elsewhere.id, UNKNOWN),
        (returned.participant, returned.id, LOST),
        (late.participant, late.id, LOST),
        (paid.participant, paid.id, "already been used"),
    ]:
        visitor = knock(listing, name=name, session=session)
        assert said in visitor.text
        assert said in visitor.send({"old_enough": "on", "agrees": "on"}).text
    assert not Participant.objects.exists()

    prolific.calls.clear()
    depth = len(connection.atomic_blocks)
    depths = []
    prolific.before("submission", lambda: depths.append(len(connection.atomic_blocks)))
    visitor = knock(listing, name=real.participant.upper(), session=real.id)
    assert not listing.submissions.named().exists()
    assert visitor.consent().participant.recruit.standing == "confirmed"
    assert (len(prolific.calls), depths) == (1, [depth])
    assert listing.submissions.named().get().prolific_id == real.id


def test_a_flood_of_invented_ids_costs_few_calls_and_keeps_nobody_real_out(prolific, monkeypatch):
    listing, now = listed(prolific), timezone.now()
    monkeypatch.setattr(admission, "LOOK_UPS_A_MINUTE", 2)
    monkeypatch.setattr(timezone, "now", lambda: now)
    flood = [knock(listing, session=f"made-up-{n}") for n in range(5)]
    assert [each.response.status_code for each in flood] == [403, 403, 429, 429, 429]
    assert len(prolific.called("submission")) == 2

    real = knock(listing, prolific.arrive())
    assert WAIT in real.text and real.response["Refresh"] == "3"
    assert not real.soup.select("#way-back")
    assert list(timing.due(now + timing.AT_ONCE)) == [listing]
    poll(listing)
    assert real.reload().consent().participant.recruit.standing == "confirmed"


def test_nobody_waits_for_ever_for_a_line_to_prolific_or_a_worker(prolific):
    listing = listed(prolific)
    with ExitStack() as hanging:
        for _ in range(2):
            hanging.enter_context(admission._lines)
        visitor = knock(listing, prolific.arrive())
        assert WAIT in visitor.text and WAIT in visitor.reload().text
        long_ago = timezone.now() - admission.LONGEST_WAIT
        PollTimer.objects.update(wanted_at=long_ago)
        listing.phase.listings.update(polled_at=long_ago - timedelta(seconds=1))
        assert visitor.reload().consent().participant.recruit.standing == "unchecked"
    assert not prolific.calls


@pytest.mark.parametrize("fault", ["hang", "429", "500", "token", "no token"])
def test_people_are_let_in_while_prolific_cannot_be_asked_and_it_is_asked_once(prolific, fault):
    listing = listed(prolific)
    if fault == "no token":
        type(listing.phase.study.prolific_account).objects.all().delete()
    else:
        prolific.renew_token() if fault == "token" else prolific.fail_always(fault)
    assert enrolled(listing, prolific)[1].recruit.standing == "unchecked"
    assert knock(listing).page == "consent"
    assert len(prolific.calls) == (fault != "no token")


def test_those_let_in_unchecked_are_checked_later_and_the_verdict_can_be_undone(prolific):
    listing = listed(prolific, "quota: 5")
    phase, study = listing.phase, listing.phase.study
    prolific.fail_always()
    _, real = enrolled(listing, prolific)
    early = knock(listing, name="early").consent().participant
    # Someone else's id, with a submission that is not theirs.
    late = knock(listing, name=prolific.arrive().participant).consent().participant
    finish(real), finish(early)
    assert not poll(listing) and phase.recruits.filter(standing="unchecked").count() == 3

    prolific.recover()
    assert poll(listing)
    late.refresh_from_db()
    for name in "ab":
        late.checks.create(kind="attention", step="questionnaire", name=name, passed=False)
    assess(late), late.save(), finish(late)
    assert phase.recruits.to_pay().names() == {real.recruit.name}
    places = places_of(phase, timezone.now())
    assert (places.filled, places.paid, places.invented) == (1, 1, 2)
    assert dict(participant_flow(study)[0]["left_out"]) == {
        "excluded: unknown to the recruiter": 1,
        "excluded: unknown to the recruiter, failed attention checks": 1,
    }
    assert study.log.filter(detail__endswith="whom Prolific did not send").count() == 2

    for recruit in phase.recruits.filter(standing="invented"):
        assert reinstate(recruit) and not reinstate(recruit)
    assert poll(listing) and phase.recruits.to_pay().count() == 3
    reasons = counted_participants(study).order_by("consented_at")
    assert [each.excluded_because for each in reasons] == ["", "", "failed attention checks"]


def test_a_replacement_who_comes_before_the_next_poll_finds_room(prolific):
    listing = listed(prolific, "quota: 2", "max_paid: 2")
    (first, _), _ = enrolled(listing, prolific), enrolled(listing, prolific)
    one_too_many = knock(listing, prolific.arrive())
    assert "all the participants it needs" in one_too_many.text
    calls = len(prolific.calls)
    assert one_too_many.reload().page == "refused" and len(prolific.calls) == calls

    prolific.give_back(first)
    second, _ = enrolled(listing, prolific)
    # Nor is one turned away because Prolific cannot say who left.
    prolific.time_out(second), prolific.fail("submissions", "500")
    enrolled(listing, prolific)


def test_a_second_submission_goes_on_where_the_first_stopped(prolific):
    listing = listed(prolific)
    first, person = enrolled(listing, prolific)
    prolific.give_back(first), poll(listing)
    assert UNKNOWN in knock(listing, name=first.participant).text
    del prolific.submissions[first.id]
    again = prolific.arrive(participant=first.participant)
    prolific.submissions[first.id] = first
    assert knock(listing, again).response.context["participant"] == person
    poll(listing)
    assert listing.phase.recruits.values_list("session", "standing").get() == (
        again.id,
        "confirmed",
    )


@pytest.mark.parametrize("main_is_published", [False, True])
def test_the_pilots_study_sends_nobody_into_the_main_one(prolific, main_is_published):
    pilot = listed(prolific, play="pilot")
    study, polled, at_consent = pilot.phase.study, prolific.arrive(), prolific.arrive()
    reading = knock(pilot, at_consent)
    poll(pilot)
    new = prolific.arrive()
    set_state(study, "play", "open")
    if main_is_published:
        listed(prolific, study=study)
    link = f"?PROLIFIC_PID={new.participant}&STUDY_ID={pilot.prolific_id}&SESSION_ID={new.id}"
    reading.send({"old_enough": "on", "agrees": "on"})
    for visitor in reading, knock(pilot, polled), Visitor(study, "play", None, link):
        assert "This study has ended. Please return your submission" in visitor.text
    assert not Participant.objects.exists()


def test_someone_who_is_paid_for_a_pilot_is_not_offered_another_go(prolific):
    pilot = listed(prolific, play="pilot")
    paid, trying = knock(pilot, prolific.arrive()), Visitor(pilot.phase.study, "play")
    for visitor, is_offered in (paid.consent(), False), (trying.consent(), True):
        last = len(visitor.phase.design.steps) - 1
        Participant.objects.filter(pk=visitor.participant.pk).update(position=last)
        assert visitor.reload().page == "debrief"
        assert ("Start again" in visitor.text) == is_offered


@pytest.mark.parametrize("reward", [None, 20])
def test_a_screen_out_is_asked_to_return_unless_it_is_paid(prolific, reward):
    listing = listed(prolific)
    listing.choices["screen_out_reward"] = reward
    listing.save()
    visitor = knock(listing, prolific.arrive()).consent()
    Participant.objects.update(turned_away="screened-out")
    assert ("Please return your submission" in visitor.reload().text) == (not reward)


def test_a_researcher_can_try_a_pilot_and_scripts_can_rehearse(prolific):
    listing = listed(prolific, play="pilot")
    study = listing.phase.study
    assert UNKNOWN in knock(listing).text
    assert enrolled(listing, prolific)[1].pilot
    prolific.calls.clear()
    assert Visitor(study, "play").consent().participant.pilot
    query = f"?rehearsal={rehearsal_token(study.slug)}&PROLIFIC_PID=script&SESSION_ID=s"
    assert Visitor(study, "play", query=query).consent().participant.simulated
    # Prolific's preview of a draft has made-up ids.
    study.phases.get(kind="play").listings.update(status="UNPUBLISHED", published_at=None)
    assert knock(listing).consent().participant.recruit.standing == ""
    assert not prolific.calls
