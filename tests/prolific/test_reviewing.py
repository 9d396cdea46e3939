"""What an owner sees and confirms before paying through Prolific, and is told afterwards."""

from decimal import Decimal

import pytest
from django.contrib.auth.models import User
from django.template.loader import render_to_string
from django.utils import timezone

from studies.ethics.erasure import erase
from studies.findings.covered import Covered
from studies.findings.review.phases import phase_records
from studies.models import Bonus, Payroll, ProlificAccount, Recruit, Submission
from studies.recruiting import payments
from studies.recruiting.places import places_of
from studies.recruiting.prolific.connecting import connect
from studies.recruiting.prolific.paying import orders
from studies.recruiting.prolific.paying.reasons import NO_RECORD
from studies.recruiting.prolific.paying.review import Formula
from studies.recruiting.prolific.polling import poll
from studies.recruiting.prolific.tally import Tally
from tests.support import recruiting as by_hand
from tests.support.paying import FIFTY, PAY, Clock, Published, change, confirm, rows, to_confirm
from tests.support.recruiting import page_of, words
from tests.support.scored import play

pytestmark = pytest.mark.usefixtures("own_storage")


@pytest.mark.parametrize("button", ["list", "refresh", "total"])
def test_a_list_that_is_shown_again_keeps_its_ticks_and_amounts(published, admin_client, button):
    usual, unticked = published.finisher(), published.finisher()
    doubtful = published.finisher(outcome="failed_attention")
    poll(published.listing)
    shown = page_of(admin_client.get(PAY)).select_one("[name=shown]")["value"]
    latecomer = published.finisher()
    poll(published.listing)
    ticked = [usual.participant, doubtful.participant]
    sent = {"fixed": 0.5, "for_score": 0, "shown": shown, "pay": ticked, button: ""}
    reply = admin_client.post(PAY, sent)
    address = reply.get("Location") or page_of(reply).select_one("#confirm a")["href"]
    assert unticked.participant not in address
    page = page_of(admin_client.get(address))
    checked = {box["value"] for box in page.select("[name=pay][checked]")}
    assert checked == {*ticked, latecomer.participant}
    assert "0.50 GBP" in rows(page, "#to-pay")[unticked.participant]


def test_an_order_that_pays_nobody_leaves_the_amounts_alone(published, admin_client):
    published.finisher()
    poll(published.listing)
    first, second = (to_confirm(admin_client, f"?fixed={x}&for_score=0") for x in (0.25, 0.3))
    assert "Not yet approved. Bonus of 0.25 GBP" in confirm(admin_client, first).text
    assert "Skipped" in confirm(admin_client, second).text
    assert Payroll.objects.get().fixed == Decimal("0.25")


def test_the_running_tab_says_what_waits_for_an_owner(published, prolific, admin_client):
    published.finisher()
    published.order(FIFTY)
    Bonus.objects.update(state="held")
    ProlificAccount.objects.update(sealed_token="")
    published.turn()
    running = words(page_of(admin_client.get("/console/studies/small/")))
    assert "1 bonus waits for your decision" in running
    assert "An owner must enter one. Meanwhile people are let in unchecked" in running
    connect(published.study, prolific.account.token, User.objects.get())
    assert "must enter one" not in admin_client.get("/console/studies/small/").text


def test_an_inattentive_person_whom_the_owner_has_paid_is_no_difference(published):
    published.finisher(outcome="failed_attention")
    lines = published.review(FIFTY).to_pay
    assert Tally(published.listing, timezone.now()).differences
    orders.order(published.listing, lines, [], FIFTY)
    published.wait(times=2)
    assert Recruit.objects.get().is_paid
    assert not Tally(published.listing, timezone.now()).differences


def test_exactly_what_was_confirmed_is_done_once(published, prolific, admin_client):
    scorer, leaver, unticked = (published.finisher() for _ in range(3))
    run = play(scorer.recruit.participant, 1).run
    run.score = {"full": 0.75}
    run.save()
    stranger = prolific.arrive()
    prolific.submit(stranger, "NOCODE")
    erase(leaver.recruit.participant)
    poll(published.listing)

    page = to_confirm(admin_client, "?fixed=0.50&for_score=2", [unticked.participant])
    assert words(page.select_one("#costs")) == (
        "Rewards for 2 approvals 3.00 GBP Fees and tax on rewards 1.20 GBP "
        "Bonuses 2.50 GBP Fees and tax on bonuses 1.00 GBP In all 7.70 GBP"
    )
    assert not prolific.ledger
    latecomer, funds = published.finisher(), prolific.workspace.funds
    poll(published.listing)
    assert len(rows(confirm(admin_client, page), "#under-way")) == 3
    assert "dealt with meanwhile" in confirm(admin_client, page).text

    published.turn()
    assert Recruit.objects.to_pay().count() == 4, "Accepted is not yet paid."
    published.wait()
    confirm(admin_client, page)
    published.wait()
    assert prolific.paid("bonus") == {scorer.participant: [200], leaver.participant: [50]}
    assert prolific.paid("reward") == {scorer.participant: [150], leaver.participant: [150]}
    assert funds - prolific.workspace.funds == 770
    assert stranger.messages == [[NO_RECORD]]
    assert Recruit.objects.paid().names() == {scorer.participant}
    assert not Submission.objects.filter(name=leaver.participant)
    assert places_of(published.phase, published.listing.created_at).paid == 4
    log = " ".join(published.study.log.values_list("detail", flat=True))
    assert "bonuses of 2.50 GBP" in log
    assert not any(each.participant in log for each in prolific.submissions.values())

    left = rows(page_of(admin_client.get(PAY)), "#to-pay")
    assert left.keys() == {unticked.participant, latecomer.participant}
    assert "0.50 GBP" in left[latecomer.participant], "The amounts are remembered."
    assert "out of date" in change(admin_client, order="made up").text


def test_everyone_who_finished_is_offered_or_listed_with_advice(published, prolific, admin_client):
    new = published.finisher
    people = {
        "timed out on Prolific": (timed_out := new(None)),
        "returned their place": (returned := new()),
        "Gave no code": new("NOCODE"),
        "wrong code, <b>": new("<b>"),
        "Failed attention checks": (inattentive := new(outcome="failed_attention")),
        "excluded from the analysis": (excluded := new()),
        "approved 0.50": (approved := new()),
        "waits to be checked": (unchecked := new()),
        "has not submitted": new(None),
        "is rejected on Prolific": (rejected := new()),
        "marked as paid here, but": (marked := new()),
        "left out here, but": new(left_out=True),
        "listed no submission": (absent := new()),
        "Approve them on Prolific": (erased := new()),
        "Did not pass the comprehension": new(outcome="failed_comprehension"),
        "may yet finish": new(outcome=""),
    }
    prolific.time_out(timed_out)
    prolific.give_back(returned)
    prolific.approve(approved)
    rejected.status = "REJECTED"
    del prolific.submissions[absent.id]
    excluded.recruit.participant.excluded_because = "speeding"
    excluded.recruit.participant.save()
    play(unchecked.recruit.participant, 1, state="ended")
    erase(erased.recruit.participant)
    payments.settle(published.phase, [marked.participant, erased.participant])
    poll(published.listing)

    page = page_of(admin_client.get(PAY, {"fixed": 0.5, "for_score": 1}))
    listed = rows(page, "main")
    for note, theirs in people.items():
        assert note in listed[theirs.participant]
    assert erased.participant not in rows(page, "#to-return")
    unticked = {box["value"] for box in page.select("#review [name=pay]:not([checked])")}
    assert unticked == {returned.participant, inattentive.participant}

    published.order(Formula(Decimal("0.50"), Decimal(1)))
    published.wait(times=2)
    assert len(prolific.paid("reward")) == 6
    assert prolific.paid("bonus").keys() == prolific.paid("reward").keys() - {unchecked.participant}
    assert unchecked.participant in Recruit.objects.to_pay().names()


def test_bonuses_can_follow_the_approval(published, prolific, admin_client):
    theirs = published.finisher()
    poll(published.listing)
    confirm(admin_client, to_confirm(admin_client, "?fixed=0&for_score=0&later=on"))
    published.turn()
    assert (theirs.status, Recruit.objects.to_pay().count()) == ("APPROVED", 1)
    published.order(FIFTY)
    published.wait(times=2)
    assert (theirs.bonuses, Recruit.objects.to_pay().count()) == ([50], 0)


def test_the_report_states_the_bonuses_that_were_paid(prolific, db, monkeypatch):
    study = by_hand.recruited_by(
        by_hand.PROLIFIC, by_hand.in_play("pay: {amount: 1.5, currency: GBP}")
    )
    published = Published(prolific, Clock(monkeypatch), study)
    leaver, _ = published.finisher(), published.finisher()
    published.order(FIFTY)
    published.wait(times=2)
    erase(leaver.recruit.participant)
    published.finisher()
    published.order(FIFTY)
    published.finisher()

    phases = phase_records(Covered.whole(study))
    said = render_to_string("report/conduct/collection.html", {"study": study, "phases": phases})
    assert (
        "1.50 GBP and a mean bonus of 0.25 GBP. Bonuses paid through Prolific: 1.00 GBP in all, "
        "to 2 of the 4 who finished, with 1 more not yet confirmed"
    ) in said
