"""Seeded runs of paying in which anything may go wrong. `PAYING_RUNS=200` asks for all of them."""

import os
import random
from collections import Counter
from contextlib import contextmanager, suppress
from decimal import Decimal

import pytest
from django.db import connection, transaction

from studies.errors import NotAllowed
from studies.ethics.erasure import erase_rows_of
from studies.models import Participant, Payment, Recruit
from studies.recruiting import payments
from studies.recruiting.forgetting import log_restore
from studies.recruiting.prolific.paying import decisions, orders
from studies.recruiting.prolific.paying.review import Formula, review_of
from studies.recruiting.prolific.polling import poll
from tests.support.paying import Clock, Published
from tests.support.prolific import connecting
from tests.support.prolific.stand_in import FAULTS
from tests.support.recruiting import PROLIFIC, recruited_by

RUNS = int(os.environ.get("PAYING_RUNS", "20"))
FORMULA, CENTS = Formula(Decimal("0.50")), 50
CALLS = ("submission", "approve", "request_return", "set_up_bonuses", "pay_bonuses")
# What a participant may do after finishing here.
ENDINGS = ("DONE", "DONE", "NOCODE", "WRONG", "times out", "returns", "submits late", "approved")


class Killed(BaseException):
    """No handler of the product's catches it, and an open transaction is rolled back."""


class Run:
    def __init__(self, seed, study, monkeypatch, clock):
        self.dice, self.met = random.Random(seed), Counter()
        self.prolific = connecting.install(monkeypatch)
        self.site = Published(self.prolific, clock, study)
        self.listing = self.site.listing
        self.people = [self.finish() for _ in range(4)]
        self.quitter = self.site.finisher(outcome="failed_comprehension")
        # Pages that an owner has left open, each as the press of its button.
        self.tabs, self.backup = [], None
        self.depth = len(connection.savepoint_ids)
        poll(self.listing)
        self.prolific.fail_at_random(seed, 0.2)

    def finish(self):
        ending = self.dice.choice(ENDINGS)
        theirs = self.site.finisher(None if ending in ("times out", "submits late") else ending)
        act = {
            "times out": self.prolific.time_out,
            "returns": self.prolific.give_back,
            "approved": self.prolific.approve,
        }
        act.get(ending, lambda _: None)(theirs)
        return theirs

    def play(self):
        self.maybe(0.2, self.back_up)
        self.maybe(0.3, self.pay_by_hand)
        for _ in range(4):
            self.review()
            self.prolific.fail("pay_bonuses", self.dice.choice([*FAULTS, None, None, None]))
            self.work()
            for event in self.dice.sample(self.events(), 2):
                event()
            self.pass_time(self.dice.choice([1, 1, 12, 35]))
        self.maybe(0.7, self.restore)

        self.prolific.recover()
        for theirs in self.people:
            if theirs.status == "ACTIVE":
                self.prolific.submit(theirs, "DONE")
        for _ in range(12):
            poll(self.listing)
            if not self.review(careful=True):
                return
            self.site.wait(minutes=0)
            self.site.wait(minutes=61)

    def events(self):
        return [
            *(self.review, self.press_an_old_button, self.press_an_old_button, self.withdraw),
            *(self.pay_by_hand, self.owe_again, self.stop, self.back_up, self.restore),
        ]

    def maybe(self, chance, event):
        if self.dice.random() < chance:
            event()

    def pass_time(self, minutes):
        """Prolific takes up to ten minutes over what it has accepted."""
        self.site.clock.advance(minutes=minutes)
        if minutes > 10 or self.dice.random() < 0.3:
            self.prolific.settle()

    # The owner, who knows only what the pages say.

    def review(self, careful=False):
        """Says whether the page had anything left on it."""
        page = review_of(self.listing, FORMULA)
        ticked = [line for line in page.to_pay if careful or self.dice.random() < 0.7]
        buttons = [self.decision(bonus) for bonus in page.to_decide]
        if page.to_pay or page.to_return:
            buttons.append(lambda: orders.order(self.listing, ticked, page.to_return, FORMULA))
        for press in filter(None, buttons):
            self.tabs.append(press)
            with suppress(NotAllowed):
                press()
                self.maybe(0 if careful else 0.3, press)
        return buttons or page.under_way or page.returns_under_way

    def decision(self, bonus):
        shown = decisions.as_shown(bonus)
        if bonus.cents_on_record:
            self.met[f"{bonus.state}, and found paid"] += 1
            return lambda: decisions.count_as_paid(self.listing, shown)
        if bonus.looked_at and bonus.looked_at > bonus.shows_by:
            self.met["unknown, and found unpaid"] += 1
            return lambda: decisions.count_as_unpaid(self.listing, shown)
        return None

    def press_an_old_button(self):
        if self.tabs:
            with suppress(NotAllowed):
                self.dice.choice(self.tabs)()

    def stop(self):
        orders.stop(self.listing)

    def pay_by_hand(self):
        """On Prolific's own pages, having looked there for a bonus as the manual says."""
        if self.site.study.log.filter(action="from-backup").exists():
            return
        for line in review_of(self.listing, FORMULA).to_pay[:1]:
            theirs = next(each for each in self.people if each.participant == line.name)
            self.prolific.approve(theirs)
            if line.bonus_cents and not theirs.bonuses and not hasattr(theirs, "paid_by_hand"):
                theirs.paid_by_hand = True
                self.prolific.later(lambda theirs=theirs: self.prolific.give_bonus(theirs, CENTS))
            payments.settle(self.site.phase, [line.name])
            self.met["paid by hand"] += 1

    def owe_again(self):
        payments.owe_again(self.site.phase, Recruit.objects.paid().names())

    # Participants, the worker and the operator.

    def withdraw(self):
        theirs = self.dice.choice(self.people)
        for person in Participant.objects.filter(recruit__name=theirs.participant):
            erase_rows_of(person, None, "")
            self.met["withdrawal"] += 1

    def back_up(self):
        self.backup = transaction.savepoint()

    def restore(self):
        if self.backup:
            transaction.savepoint_rollback(self.backup)
            log_restore(self.listing.created_at)
            decisions.doubt_after_restore()
            self.met["restore"] += 1

    def work(self):
        """The job, whether due or not, with a mishap at one of its queries or calls."""
        mishap = self.dice.choice([self.die, self.die, self.lose_the_lease, self.meddle])
        with suppress(Killed), self.interrupted(mishap):
            self.site.turn()
        # A kill inside a delete spoils the test's own transaction, which a worker does not have.
        transaction.set_rollback(False)

    def die(self):
        self.met["kill"] += 1
        raise Killed

    def lose_the_lease(self):
        self.met["second worker"] += 1
        self.site.clock.advance(seconds=30)
        self.site.turn()

    def meddle(self):
        self.dice.choice([self.review, self.press_an_old_button, self.stop, self.withdraw])()
        self.maybe(0.5, self.back_up)

    @contextmanager
    def interrupted(self, mishap):
        armed, countdown = [mishap], self.dice.randrange(60)

        def strike():
            if armed:
                armed.pop()()

        def before_a_query(execute, sql, *rest):
            nonlocal countdown
            countdown -= 1
            # Others would wait for an open transaction. A kill does not.
            can_strike = mishap == self.die or len(connection.savepoint_ids) == self.depth
            if countdown < 0 and can_strike and "SAVEPOINT" not in sql:
                strike()
            return execute(sql, *rest)

        if self.dice.random() < 0.5:
            countdown = 10**6
            call = self.dice.choice([*CALLS, "set_up_bonuses", "pay_bonuses", "pay_bonuses"])
            self.dice.choice([self.prolific.before, self.prolific.after])(call, strike)
        try:
            with connection.execute_wrapper(before_a_query):
                yield
        finally:
            armed.clear()

    def faults(self):
        """By Prolific's ledger, and not by our records."""
        self.prolific.settle()
        rewards, paid = self.prolific.paid("reward"), self.prolific.paid("bonus")
        for theirs in self.people:
            got = rewards.get(theirs.participant, []), paid.get(theirs.participant, [])
            if got != ([150], [CENTS]):
                yield "paid twice" if max(map(len, got)) > 1 else "left off"
            if theirs.messages:
                yield "asked to return, though they finished"
        if self.quitter.participant in rewards | paid:
            yield "paid without finishing"
        if Recruit.objects.to_pay().exists() or Payment.objects.exists():
            yield "still listed"
        if Recruit.objects.filter(participant=None).exists():
            yield "an id was kept"


@pytest.fixture
def seeded(db, own_storage, monkeypatch):
    study, clock = recruited_by(PROLIFIC), Clock(monkeypatch)

    def run(seed):
        with transaction.atomic():
            played = Run(seed, study, monkeypatch, clock)
            played.play()
            faults = set(played.faults())
            transaction.set_rollback(True)
        calls = (call for call in played.prolific.calls if call.fault and call.name in CALLS)
        return faults, played.met + Counter(f"fault at {call.name}" for call in calls)

    return run


def test_nobody_is_paid_twice_and_nobody_who_finished_is_left_off(seeded):
    runs = {seed: seeded(seed) for seed in range(RUNS)}
    met = sum((met for _, met in runs.values()), Counter())
    print(f"\n{RUNS} runs met:", dict(sorted(met.items())))  # noqa: T201
    assert {seed: faults for seed, (faults, _) in runs.items() if faults} == {}
    assert met.keys() >= {
        *(f"fault at {call}" for call in CALLS),
        *("kill", "second worker", "restore", "withdrawal", "paid by hand"),
        *("held, and found paid", "unknown, and found paid", "unknown, and found unpaid"),
    }
