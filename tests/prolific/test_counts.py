"""Both sides' counts, in the monitor and on a phase's page for Prolific."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from studies.recruiting.prolific.polling import poll
from studies.recruiting.prolific.tally import tallies_of
from tests.support.listings import enrolled, finish, knock, listed
from tests.support.recruiting import page_of, words

pytestmark = pytest.mark.django_db
PAGE = "/console/studies/small/phases/play/prolific/"


def monitored(listing, later=timedelta()):
    with CaptureQueriesContext(connection) as queries:
        tallies = tallies_of(listing.phase.study, timezone.now() + later)
        panel = render_to_string("console/monitor_prolific.html", {"tallies": tallies})
    return words(BeautifulSoup(panel, "html.parser")), len(queries)


def test_owners_see_who_differs_and_the_monitor_how_many(prolific, admin_client):
    listing = listed(prolific)
    (fine, slow, sorry, mistaken, _), people = zip(
        *(enrolled(listing, prolific) for _ in range(5)), strict=True
    )
    text, queries = monitored(listing)
    assert "Nothing differs" in text
    assert "No worker is polling" in monitored(listing, timedelta(minutes=7))[0]

    for person in people[:4]:
        finish(person)
    prolific.submit(fine, "DONE"), prolific.time_out(slow), prolific.give_back(sorry)
    prolific.submit(mistaken, mistaken.participant), prolific.approve(prolific.arrive())
    prolific.fail_always(), knock(listing).consent()
    page = page_of(admin_client.post(PAGE + "poll/", follow=True))
    assert "Nothing was compared. Prolific could not be reached." in words(page)
    assert "is not checked yet. 1" in monitored(listing)[0]

    prolific.recover()
    card = page_of(admin_client.post(PAGE + "poll/", follow=True)).select_one("#counts")
    assert {words(row.td): words(row.select("td")[1]) for row in card.select("tbody tr")} == {
        slow.participant: "Finished here, but is timed out on Prolific.",
        sorry.participant: "Finished here, but is returned on Prolific. "
        "Revoked their consent there. We still hold their data.",
        mistaken.participant: f"Gave the code {mistaken.participant}, "
        "but was shown DONE (completed).",
        "invented": "Was not sent by Prolific. Count them after all",
    }
    text, more_queries = monitored(listing)
    for shown in text, words(card):
        assert "Under way 1 Awaiting review 2 Approved 1 Returned 1 Timed out 1" in shown
        assert "Here Under way 1 Finished 4 Dropped out 0 Turned away 0 Invented 1" in shown
        assert "1 who is approved on Prolific is not in our records" in shown
    assert "Gave another code than they were shown. 1" in text
    assert not any(each.participant in text for each in prolific.submissions.values())
    assert more_queries == queries <= 16

    admin_client.post(PAGE + "count-after-all/", {"who": "invented"})
    assert poll(listing) and not listing.phase.recruits.filter(left_out=True).exists()
    panel = page_of(admin_client.get("/console/studies/small/monitor/")).select_one("#prolific")
    assert "Is in our records, but not on Prolific's list. 1" in words(panel)
