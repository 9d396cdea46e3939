"""Reviewing and paying through Prolific. The seeded runs are in test_paying_with_faults.py."""

import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from django.contrib.auth.models import User
from django.db import IntegrityError, connection, transaction
from django.template.loader import render_to_string
from django.utils import timezone

from studies.errors import NotAllowed
from studies.ethics.erasure import erase
from studies.findings.covered import Covered
from studies.findings.review.phases import phase_records
from studies.models import Bonus, Payment, Payroll, ProlificAccount, Recruit, Submission
from studies.recruiting import payments
from studies.recruiting.forgetting import log_restore
from studies.recruiting.places import places_of
from studies.recruiting.prolific.connecting import connect
from studies.recruiting.prolific.paying import decisions, orders
from studies.recruiting.prolific.paying.reasons import NO_RECORD
from studies.recruiting.prolific.paying.review import Formula, review_of
from studies.recruiting.prolific.polling import poll
from studies.recruiting.prolific.tally import Tally
from tests.support import recruiting as by_hand
from tests.support.paying import PAY, Clock, Published
from tests.support.recruiting import page_of, words
from tests.support.scored import play

pytestmark = pytest.mark.usefixtures("own_storage")
FIFTY = Formula(Decimal("0.50"))


@pytest.fixture
def published(db, prolific, monkeypatch):
    return Published(prolific, Clock(monkeypatch))


def rows(page, table):
    return {words(row.td): words(row) for row in page.select(f"{table} tbody tr")}


def to_confirm(client, query="?fixed=0.50&for_score=0", untick=()):
    fields = {}
    for box in page_of(client.get(PAY + query)).select("#review :is([checked], [type=number])"):
        if (value := box.get("value", "on")) not in untick:
            fields.setdefault(box["name"], []).append(value)
    return page_of(client.post(PAY, fields))


def change(client, **fields):
    return page_of(client.post(PAY + "change/", fields, follow=True))


def confirm(client, page):
    return change(client, order=page.select_one("[name=order]")["value"])


def shown(published):
    (bonus,) = review_of(published.listing, None).to_decide
    return decisions.as_shown(bonus)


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


def test_an_order_stops_where_things_have_changed_since_the_review(published, prolific):
    returns, finishes = published.finisher(), published.finisher(outcome="")
    published.clock.advance(hours=1)
    assert len(published.order(FIFTY).returns) == 1
    prolific.give_back(returns)
    Recruit.objects.filter(pk=finishes.recruit.pk).update(outcome="completed")
    published.turn()
    assert not (prolific.ledger or finishes.messages)
    lines = {line.name: line for line in published.review(FIFTY).to_pay}
    assert "had become returned" in lines[returns.participant].remarks[0]
    assert lines[finishes.participant].ticked


def test_bonuses_can_follow_the_approval(published, prolific, admin_client):
    theirs = published.finisher()
    poll(published.listing)
    confirm(admin_client, to_confirm(admin_client, "?fixed=0&for_score=0&later=on"))
    published.turn()
    assert (theirs.status, Recruit.objects.to_pay().count()) == ("APPROVED", 1)
    published.order(FIFTY)
    published.wait(times=2)
    assert (theirs.bonuses, Recruit.objects.to_pay().count()) == ([50], 0)


def test_an_id_stays_while_an_approval_needs_it(published, prolific):
    theirs = published.finisher(outcome="failed_attention")
    orders.order(published.listing, published.review(FIFTY).to_pay, [], FIFTY)
    erase(theirs.recruit.participant)
    published.turn()
    assert (theirs.status, theirs.bonuses) == ("APPROVED", [])
    assert not (Recruit.objects.exists() or Submission.objects.named().exists())


def test_an_approval_that_takes_time_is_waited_for(published, prolific, monkeypatch):
    theirs, approve = published.finisher(), prolific.approve
    monkeypatch.setattr(prolific, "approve", lambda s: prolific.later(lambda: approve(s)))
    published.order(FIFTY)
    published.turn()
    assert not prolific.called("pay_bonuses")
    published.wait(times=2)
    assert (theirs.bonuses, Recruit.objects.paid().count()) == ([50], 1)


def test_an_unknown_outcome_waits_for_a_person(published, prolific, admin_client):
    theirs = published.finisher()
    prolific.fail("pay_bonuses", "hang", "lost")
    published.order(FIFTY)
    published.turn()
    assert "too early" in change(admin_client, was_not_paid=shown(published)).text
    published.wait(minutes=600, times=3)
    page = page_of(admin_client.get(PAY))
    assert "not known whether" in (row := rows(page, "#decide")[theirs.participant])
    assert "showed no bonus" in row
    first = page.select_one("[name=was_not_paid]")["value"]
    change(admin_client, was_not_paid=first)

    published.order(FIFTY)
    published.wait(minutes=60, times=2)
    page = change(admin_client, was_not_paid=first)
    assert "has changed since" in page.text
    assert "showed 0.50 GBP" in rows(page, "#decide")[theirs.participant]
    change(admin_client, was_paid=page.select_one("[name=was_paid]")["value"])
    published.wait()
    assert (theirs.bonuses, Recruit.objects.paid().count()) == ([50], 1)


def test_a_bonus_that_is_accepted_and_never_shows_is_in_doubt(published, prolific):
    published.finisher()
    published.order(FIFTY)
    published.turn()
    prolific.pending.clear()
    published.wait(minutes=20, times=2)
    assert Bonus.objects.get().state == "unknown"


def test_too_little_money_puts_them_back_on_the_list(published, prolific, admin_client):
    theirs = published.finisher()
    prolific.workspace.funds -= prolific.available(prolific.workspace) - 20
    poll(published.listing)
    page = to_confirm(admin_client)
    assert "only 0.20 GBP available" in words(page)
    confirm(admin_client, page)
    published.wait(times=2)
    (line,) = published.review(FIFTY).to_pay
    assert "bonus was not paid" in line.remarks[0]
    prolific.workspace.funds += 100
    published.order(FIFTY)
    published.wait(times=2)
    assert theirs.bonuses == [50]


def test_one_bad_id_holds_up_nobody_else_and_batches_are_bounded(published, prolific, monkeypatch):
    monkeypatch.setattr("studies.recruiting.prolific.paying.worker.BONUSES_A_CALL", 4)
    bad, *others = (published.finisher() for _ in range(6))
    published.order(FIFTY)
    prolific.before("set_up_bonuses", lambda: prolific.submissions.pop(bad.id))
    published.wait(times=4)
    assert prolific.paid("bonus") == {each.participant: [50] for each in others}
    sizes = [len(call.body["csv_bonuses"].split()) for call in prolific.called("set_up_bonuses")]
    assert max(sizes) == 4
    assert "not in this study" in Payment.objects.get().refusal


def test_a_total_in_other_units_is_not_paid(published, prolific, monkeypatch):
    published.finisher()
    monkeypatch.setattr("tests.support.prolific.calls.charges", lambda cents: (cents * 100, 0, 0))
    published.order(FIFTY)
    published.turn()
    assert not prolific.called("pay_bonuses")
    assert "fees do not explain" in Payment.objects.get().refusal


def test_the_lists_for_paying_by_hand_agree(published, prolific, admin_client):
    sent = published.finisher()
    published.order(FIFTY)
    published.turn()
    queued, other = published.finisher(), published.finisher(None)
    stale = page_of(admin_client.get(by_hand.PAGE))
    assert by_hand.listed(stale, "approve") == [queued.participant, other.participant]
    published.order(FIFTY)

    prolific.later(lambda: prolific.give_bonus(queued, 70))
    page = by_hand.change(admin_client, mark_paid=f"{sent.participant} {queued.participant}")
    assert f"a bonus has been sent to them from here: {sent.participant}" in page.text
    assert "Not left out" in by_hand.change(admin_client, leave_out=sent.participant).text
    assert Bonus.objects.get().recruit == sent.recruit

    # Taken back before Prolific shows what was paid by hand.
    payments.owe_again(published.phase, [queued.participant])
    published.order(FIFTY)
    published.turn()
    published.wait(minutes=30, times=2)
    assert (sent.bonuses, queued.bonuses) == ([50], [70])
    assert "already have a bonus" in page_of(admin_client.get(PAY)).text
    decisions.pay_as_well(published.listing, shown(published))
    published.wait(times=2)
    assert queued.bonuses == [70, 50]

    payments.owe_again(published.phase, [sent.participant])
    page = page_of(admin_client.get(by_hand.PAGE + "?fixed=1&for_score=0"))
    assert by_hand.listed(page, "bonuses") == [f"{other.participant},1.00"]
    assert [line.bonus_cents for line in published.order(FIFTY).payments] == [0]


@pytest.mark.parametrize("backed_up", ["before the order", "after the order"])
def test_a_restore_pays_nobody_again(published, prolific, backed_up):
    theirs, unfinished = published.finisher(), published.finisher(outcome="")
    if backed_up == "after the order":
        published.order(FIFTY)
    backup = transaction.savepoint()
    published.order(FIFTY)
    published.turn()
    transaction.savepoint_rollback(backup)
    log_restore(published.listing.created_at)
    decisions.doubt_after_restore()

    published.order(FIFTY)
    published.turn()
    published.wait(minutes=20, times=3)
    assert [line.name for line in published.review(FIFTY).by_hand] == [unfinished.participant]
    decisions.count_as_paid(published.listing, stale := shown(published))
    with pytest.raises(NotAllowed):
        decisions.pay_as_well(published.listing, stale)
    published.wait()
    assert (theirs.bonuses, Recruit.objects.paid().count()) == ([50], 1)


def test_orders_wait_for_a_token_and_can_be_stopped(published, prolific, admin_client):
    published.finisher()
    published.order(FIFTY)
    prolific.renew_token()
    published.wait()
    assert "does not accept the token" in page_of(admin_client.get(PAY)).text
    assert len(rows(change(admin_client, stop=""), "#to-pay")) == 1
    assert not (Bonus.objects.exists() or prolific.ledger)


def test_the_database_holds_one_bonus_a_person(published):
    theirs = published.finisher()
    published.order(FIFTY)
    with pytest.raises(IntegrityError):
        published.listing.bonuses.create(recruit=theirs.recruit, cents=1)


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


def at_once(*actions):
    def run(action):
        try:
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


def test_two_owners_and_two_workers_at_once_pay_once(transactional_db, prolific, monkeypatch):
    published = Published(prolific, Clock(monkeypatch))
    people, together = [published.finisher() for _ in range(3)], threading.Barrier(2, timeout=20)
    lines = published.review(FIFTY).to_pay

    def order():
        together.wait()
        return len(orders.order(published.listing, lines, [], FIFTY).payments)

    assert sorted(at_once(order, order)) == [0, 3]

    # The first has set up its batch when its lease ends. Both then claim at the same moment.
    is_set_up = threading.Event()
    prolific.after("set_up_bonuses", lambda: (is_set_up.set(), together.wait()))
    prolific.after("set_up_bonuses", together.wait)

    def second_worker():
        assert is_set_up.wait(20)
        published.clock.advance(seconds=30)
        published.turn()

    at_once(published.turn, second_worker)
    published.wait()
    assert len(prolific.called("set_up_bonuses")) == 2
    assert prolific.paid("bonus") == {each.participant: [50] for each in people}
