"""Following a listing's submissions, and forgetting their ids."""

from datetime import timedelta

import pytest
from django.forms import model_to_dict
from django.utils import timezone

from jobs.models import Job
from jobs.registry import WATCHES
from studies.ethics.deletion import delete_study
from studies.ethics.enforcing import finish_erasures
from studies.ethics.erasure import erase
from studies.ethics.retention import apply_retention
from studies.models import Listing, Submission
from studies.recruiting.payments import settle
from studies.recruiting.places import places_of
from studies.recruiting.prolific import client, timing
from studies.recruiting.prolific.polling import poll, poll_those_due
from tests.support.listings import enrolled, finish, listed
from tests.support.live import live_study
from tests.support.recruiting import PROLIFIC, in_play
from tests.support.room import meet

pytestmark = pytest.mark.django_db


def seconds_until_due():
    now = timezone.now()
    waits = (3, 10, 20, 40, 60, 80, 120, 300, 10**6)
    return next((s for s in waits if any(timing.due(now + timedelta(seconds=s)))), None)


def is_mirrored(submission):
    rows = str([model_to_dict(row) for row in Submission.objects.all()])
    return submission.id in rows or submission.participant in rows


def test_it_polls_often_while_people_take_part_and_stops_when_nothing_can_change(prolific):
    listing, waits = listed(prolific), []
    prolific.study["total_available_places"] = 1
    for change in (
        lambda: None,
        prolific.arrive,
        lambda: prolific.submit(*prolific.submissions.values(), "DONE"),
        lambda: prolific.approve(*prolific.submissions.values()),
    ):
        change(), poll(listing)
        waits.append(seconds_until_due())
    assert waits == [60, 10, 300, None]
    assert (listing.status, listing.places) == ("COMPLETED", 1)
    timing.hurry(listing)
    assert seconds_until_due() == 3


def test_it_backs_off_while_prolific_is_away_and_leaves_no_job(prolific):
    assert poll_those_due in WATCHES
    listing, waits, jobs = listed(prolific), [], Job.objects.count()
    for fault in "429", "500", "hang", "down", "garbled", "lost":
        prolific.fail_always(fault)
        poll_those_due(timezone.now() + timedelta(minutes=2))
        waits.append(seconds_until_due())
    assert waits == [10, 20, 40, 80, 120, 120] and len(prolific.calls) == 6
    assert Listing.objects.get().trouble and Job.objects.count() == jobs

    prolific.recover()
    later = timezone.now() + timedelta(minutes=2)
    # A second worker looks while the first is waiting for its reply.
    prolific.before("study", lambda: poll_those_due(later))
    poll_those_due(later)
    listing.refresh_from_db()
    assert not listing.trouble and len(prolific.called("submissions")) == 1


def test_a_draft_that_is_published_on_prolific_is_noticed(prolific):
    listed(prolific)
    Listing.objects.update(status="UNPUBLISHED", published_at=None)
    poll_those_due(timezone.now() + timedelta(minutes=1))
    assert Listing.objects.published().recruiting().exists()


def test_someone_whom_a_shifting_page_skips_is_neither_lost_nor_taken_for_invented(
    prolific, monkeypatch
):
    monkeypatch.setattr(client, "PAGE_SIZE", 2)
    listing = listed(prolific)
    lapsing = [prolific.arrive(), prolific.arrive()]
    known, _ = enrolled(listing, prolific)
    poll(listing), prolific.fail("submission", "down")
    enrolled(listing, prolific), prolific.arrive(), prolific.time_out(known)

    prolific.after("submissions", lambda: [prolific.submissions.pop(each.id) for each in lapsing])
    prolific.calls.clear()
    assert poll(listing) and len(prolific.called("submission")) == 2
    assert [each.standing for each in listing.phase.recruits.all()] == ["gone", "confirmed"]
    assert poll(listing) and listing.submissions.count() == 3


def test_an_old_reply_undoes_nothing_newer(prolific):
    listing = listed(prolific)
    submission, _ = enrolled(listing, prolific)
    prolific.submit(submission, "DONE")
    prolific.after("study", lambda: Listing.objects.update(status="PAUSED"))
    prolific.after("submissions", lambda: listing.submissions.set_status("APPROVED"))
    assert poll(listing)
    assert (Listing.objects.get().status, Submission.objects.get().status) == ("PAUSED", "APPROVED")


def test_a_lost_place_is_free_but_a_finisher_stays_owed(prolific):
    listing = listed(prolific, "quota: 1", "max_paid: 2")
    phase = listing.phase
    (left, _), (slow, finisher) = enrolled(listing, prolific), enrolled(listing, prolific)
    assert places_of(phase, timezone.now()).ceiling_is_reached
    prolific.give_back(left), prolific.time_out(slow), poll(listing)
    assert not phase.participants.holding_a_place(timezone.now()).exists()

    finish(finisher), poll(listing)
    places = places_of(phase, timezone.now())
    assert (places.filled, places.paid, places.soon_paid, places.owed_but_gone) == (1, 1, 0, 1)
    assert not places.quota_is_full
    assert phase.recruits.to_pay().names() == {slow.participant}
    # Their data is analysed, so they count in the balance.
    assert phase.participants.holding_a_place(timezone.now()).get() == finisher

    prolific.approve(slow), poll(listing)
    assert places_of(phase, timezone.now()).quota_is_full


def test_nobody_is_matched_with_someone_who_has_returned(prolific):
    listing = listed(prolific, study=live_study(in_play(f"recruiter: {PROLIFIC}")))
    (left, gone), (_, one), (_, other) = (enrolled(listing, prolific) for _ in range(3))
    prolific.give_back(left), poll(listing)
    assert not meet(gone, one) and not meet(gone, gone)
    assert meet(gone, other) and not gone.seats.exists()


def test_no_poll_brings_back_an_erased_id_for_good(prolific):
    listing = listed(prolific)
    (midway, quitter), (done, finisher) = enrolled(listing, prolific), enrolled(listing, prolific)
    never_consented = prolific.arrive()
    finish(finisher), prolific.submit(done, "DONE"), poll(listing)
    prolific.after("submissions", lambda: erase(quitter))
    erase(finisher), poll(listing)
    assert [*map(is_mirrored, (midway, done, never_consented))] == [False, True, False]

    prolific.submit(midway, "NOPE"), poll(listing)
    assert is_mirrored(midway)
    prolific.give_back(midway), prolific.approve(done), poll(listing)
    settle(listing.phase, [done.participant]), poll(listing)
    assert not listing.submissions.named().exists() and listing.submissions.count() == 3


def test_retention_and_deletion_need_no_poll(prolific):
    listing = listed(prolific, changes=[("consent:\n", "consent:\n  retention_days: 30\n")])
    (paid, one), (owed, other) = enrolled(listing, prolific), enrolled(listing, prolific)
    finish(one), finish(other), prolific.approve(paid)
    prolific.submit(unreviewed := prolific.arrive(), "NOCODE"), poll(listing)
    settle(listing.phase, [paid.participant])
    apply_retention(timezone.now() + timedelta(days=20))
    assert all(map(is_mirrored, (paid, owed, unreviewed)))
    apply_retention(timezone.now() + timedelta(days=31))
    assert [*map(is_mirrored, (paid, owed, unreviewed))] == [False, True, False]

    delete_study(listing.phase.study)
    assert seconds_until_due() is None
    finish_erasures()
    assert not Submission.objects.exists()
