"""A study that is published on the stand-in, people who finish it, and a worker that pays them."""

from datetime import datetime, timedelta
from decimal import Decimal

from django.utils import timezone

from jobs.models import Job
from studies.recruiting.prolific.paying import decisions, orders, worker
from studies.recruiting.prolific.paying.review import Formula, review_of
from studies.recruiting.prolific.polling import poll
from tests.support.prolific.connecting import connect
from tests.support.recruiting import PROLIFIC, finished, page_of, recruited_by, words

PAY = "/console/studies/small/phases/play/prolific/pay/"
FIFTY = Formula(Decimal("0.50"))


class Clock:
    """Django's, which a test can put forward."""

    def __init__(self, monkeypatch):
        self.ahead, clock = timedelta(), self

        class Ahead(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime.now(tz) + clock.ahead

        monkeypatch.setattr(timezone, "datetime", Ahead)

    def advance(self, **time):
        self.ahead += timedelta(**time)


class Published:
    def __init__(self, prolific, clock, study=None):
        self.prolific, self.clock = prolific, clock
        self.study = study or recruited_by(PROLIFIC)
        connect(self.study, prolific)
        self.phase = self.study.phases.get(kind="play")
        self.listing = self.phase.listings.create(
            prolific_id=prolific.add_study(total_available_places=1000)["id"],
            workspace=prolific.workspace.id,
            currency="GBP",
            status="ACTIVE",
            reward=150,
            places=1000,
            published_at=timezone.now(),
        )

    def finisher(self, gives="DONE", outcome="completed", **fields):
        """Their submission, with their `recruit`. It stays active if they give no code."""
        theirs = self.prolific.arrive()
        fields = {"session": theirs.id, "code": "DONE"} | fields
        theirs.recruit = finished(self.study, theirs.participant, outcome, **fields)
        if gives:
            self.prolific.submit(theirs, gives)
        return theirs

    def review(self, formula):
        poll(self.listing)
        return review_of(self.listing, formula)

    def order(self, formula):
        """All that the page would have ticked."""
        found = self.review(formula)
        lists = [
            [line for line in lines if line.ticked] for lines in (found.to_pay, found.to_return)
        ]
        return orders.order(self.listing, *lists, formula)

    def turn(self):
        worker.pay(str(self.listing.pk), None)

    def wait(self, minutes=10, times=1):
        """Prolific does what it has accepted, and the job runs if it is due."""
        for _ in range(times):
            self.clock.advance(minutes=minutes)
            self.prolific.settle()
            due = Job.objects.filter(kind=orders.PAY, state="waiting", send_at__lte=timezone.now())
            if due.update(state="done"):
                self.turn()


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
