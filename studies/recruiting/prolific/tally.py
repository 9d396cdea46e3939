"""Prolific's counts beside ours, and where the two differ."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from django.db.models import Count, Q

from studies.design.recruiters.prolific import Prolific
from studies.models import Listing, Recruit, Study, Submission
from studies.models.participants import is_active
from studies.models.recruiting import MAY_BE_PAID
from studies.recruiting import comparing
from studies.recruiting.prolific.timing import SELDOM

Status, Standing = Submission.Status, Recruit.Standing
# The first are shown even when there are none.
ALWAYS = {
    "Under way": Submission.UNDER_WAY,
    "Awaiting review": (Status.AWAITING_REVIEW,),
    "Approved": Submission.PAID,
    "Returned": (Status.RETURNED,),
    "Timed out": (Status.TIMED_OUT,),
}
OVERDUE_AFTER = SELDOM + timedelta(minutes=1)


@dataclass
class Tally:
    listing: Listing
    now: datetime
    # Whether it is for an owner, who may read what participants typed.
    quoting: bool = False

    @cached_property
    def theirs(self) -> dict[str, int]:
        rows = self.listing.submissions.order_by().values_list("status").annotate(Count("pk"))
        left = Counter(dict(rows))
        usual = {label: sum(left.pop(each, 0) for each in some) for label, some in ALWAYS.items()}
        return usual | {status.capitalize(): count for status, count in sorted(left.items())}

    @cached_property
    def ours(self) -> dict[str, int]:
        """Scripts that rehearse never came from Prolific."""
        people = self.listing.phase.participants.filter(
            Q(simulated=False) | Q(recruit__isnull=False), pilot=self.listing.pilot
        )
        invented = Q(recruit__standing=Standing.INVENTED)
        unended = Q(finished_at=None, turned_away="") & ~invented
        recent = is_active(self.now)
        counts = people.aggregate(
            under_way=Count("pk", filter=unended & recent),
            finished=Count("finished_at", filter=Q(turned_away="") & ~invented),
            dropped_out=Count("pk", filter=unended & ~recent),
            turned_away=Count("pk", filter=~Q(turned_away="") & ~invented),
            invented=Count("pk", filter=invented),
        )
        if not counts["invented"]:
            del counts["invented"]
        return {name.replace("_", " ").capitalize(): count for name, count in counts.items()}

    @cached_property
    def recruits(self) -> list[Recruit]:
        return list(self.listing.phase.recruits.filter(pilot=self.listing.pilot))

    @cached_property
    def invented(self) -> set[str]:
        return {each.name for each in self.recruits if each.standing == Standing.INVENTED}

    @property
    def is_overdue(self) -> bool:
        """Prolific sends people, and no worker has tried to poll."""
        last = self.listing.polled_at or self.listing.published_at or self.now
        is_late = self.now - last > OVERDUE_AFTER
        return is_late and self.listing.is_recruiting and not self.listing.trouble

    @cached_property
    def differences(self) -> list[tuple[str, str]]:
        """Who, and what differs. Someone who is still under way there has yet to send a code."""
        finishers = {each.name for each in self.recruits if each.outcome in MAY_BE_PAID}
        rows = list(self.listing.submissions.named())
        theirs = comparing.by_participant(
            (row.name, comparing.Submission(row.status_in_words, row.code, False)) for row in rows
        )
        doubted = {
            e.name for e in self.recruits if e.standing in (Standing.UNCHECKED, Standing.INVENTED)
        }
        busy = {row.name for row in rows if row.status in Submission.UNDER_WAY}
        others = self.listing.phase.recruits.exclude(pilot=self.listing.pilot).names()
        settled = {
            # Prolific takes a return as the end of consent. Of a dropout, that is no news.
            who: each._replace(revoked=each.status == "returned" and who in finishers)
            for who, each in theirs.items()
            if who not in busy and who not in doubted and who not in others
        }
        phase = self.listing.phase
        found = comparing.compare_submissions(phase, settled, self.recruits, self.quoting)
        other = "the main study" if self.listing.pilot else "the pilot"
        found.disagreements.extend(
            (who, f"Is {each.status} on Prolific, but took part in {other} here.")
            for who, each in theirs.items()
            if who in others and each.status in comparing.CLAIMS_PAYMENT
        )
        return found.disagreements + [
            (each.name, _why_unlisted(each))
            for each in self.recruits
            if each.name in doubted or (each.name not in theirs and self.listing.polled_at)
        ]

    @property
    def kinds_of_difference(self) -> list[tuple[str, int]]:
        """How many people each concerns."""
        return Counter(what for _, what in self.differences).most_common()

    @cached_property
    def paid_strangers(self) -> int:
        """Approved there, and in no record here. The mirror keeps no ids of theirs."""
        return self.listing.submissions.filter(name="", status__in=Submission.PAID).count()


def _why_unlisted(recruit: Recruit) -> str:
    if recruit.standing == Standing.INVENTED:
        return "Was not sent by Prolific."
    if recruit.standing != Standing.UNCHECKED:
        return "Is in our records, but not on Prolific's list."
    if recruit.participant_id:
        return "Was let in while Prolific could not be asked, and is not checked yet."
    return "Withdrew before they could be checked, and has not been seen on Prolific's list."


def tallies_of(study: Study, now: datetime) -> list[Tally]:
    if not any(isinstance(each.recruiter, Prolific) for each in study.design.phases.values()):
        return []
    listings = Listing.objects.published().filter(phase__study=study).select_related("phase__study")
    return [Tally(listing, now) for listing in listings]
