"""Carrying out orders when things go wrong. The seeded runs are in test_paying_with_faults.py."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import IntegrityError, connection, transaction

from studies.errors import NotAllowed
from studies.ethics.erasure import erase
from studies.models import Bonus, Payment, Recruit, Submission
from studies.recruiting import payments
from studies.recruiting.forgetting import log_restore
from studies.recruiting.prolific.paying import decisions, orders
from studies.recruiting.prolific.polling import poll
from tests.support import recruiting as by_hand
from tests.support.paying import (
    FIFTY,
    PAY,
    Clock,
    Published,
    change,
    confirm,
    rows,
    shown,
    to_confirm,
)
from tests.support.recruiting import page_of, words

pytestmark = pytest.mark.usefixtures("own_storage")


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
