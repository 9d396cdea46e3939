"""The list that an owner reviews. Everyone who finished and is not yet paid is somewhere on it."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from django.utils import timezone

from studies.models import Bonus, Listing, Recruit, ReturnRequest, Submission
from studies.models.participants import DROPOUT_AFTER
from studies.models.recruiting import MAY_BE_PAID
from studies.recruiting.bonuses import Bonuses, bonuses_of
from studies.recruiting.prolific.paying.reasons import Doubts, reason_to_return

Status = Submission.Status
APPROVABLE = (Status.AWAITING_REVIEW, Status.TIMED_OUT, Status.RETURNED)
# Of someone's several submissions, the first of these is the one to pay.
BY_CLAIM = (*Submission.PAID, Status.AWAITING_REVIEW, *Submission.UNDER_WAY, Status.TIMED_OUT)
OF_STATUS: dict[str, str] = {
    Status.TIMED_OUT: "Finished here, but timed out on Prolific. Approving costs an extra place.",
    Status.RETURNED: "Finished here, but returned their place, perhaps to take back their consent. "
    "Approving costs an extra place. If they are not to be paid, leave them out.",
    Status.PARTIALLY_APPROVED: "Prolific has paid only a part of their reward.",
}
BY_ITSELF = "Prolific approves it after 21 days if you do nothing."


class ToPay(NamedTuple):
    name: str
    status: str
    bonus_cents: int
    settles: bool
    ticked: bool
    remarks: list[str]

    @property
    def key(self) -> str:
        return self.name

    @property
    def needs_approval(self) -> bool:
        return self.status not in Submission.PAID


class ToReturn(NamedTuple):
    submission_id: str
    name: str
    reason: str
    ticked: bool
    remarks: list[str]

    @property
    def key(self) -> str:
        return self.submission_id


class UnderWay(NamedTuple):
    name: str
    is_approved: bool
    bonus: Bonus | None


class ByHand(NamedTuple):
    name: str
    advice: str


@dataclass
class Review:
    to_pay: list[ToPay] = field(default_factory=list)
    to_return: list[ToReturn] = field(default_factory=list)
    by_hand: list[ByHand] = field(default_factory=list)
    to_decide: list[Bonus] = field(default_factory=list)
    under_way: list[UnderWay] = field(default_factory=list)
    returns_under_way: list[ReturnRequest] = field(default_factory=list)
    # Finished, and an owner has said that they are not to be paid.
    left_out: list[str] = field(default_factory=list)
    paid: list[Recruit] = field(default_factory=list)


class Formula(NamedTuple):
    """As `bonuses_of` takes them."""

    fixed: Decimal = Decimal(0)
    for_score: Decimal = Decimal(0)


def review_of(listing: Listing, formula: Formula | None) -> Review:
    """Without a formula, bonuses are left for later, and nobody is marked as paid."""
    review, theirs = Review(), defaultdict(list)
    for submission in listing.submissions.named().select_related("return_request"):
        theirs[submission.name].append(submission)
    recruits = listing.phase.recruits.select_related("participant", "payment", "bonus")
    finishers = [r for r in recruits.filter(pilot=listing.pilot) if r.outcome in MAY_BE_PAID]
    earning = [each for each in finishers if each.is_owed and not hasattr(each, "bonus")]
    bonuses = bonuses_of(earning, *formula) if formula else None
    for recruit in finishers:
        _place_finisher(review, recruit, one_to_pay(recruit, theirs.pop(recruit.name, [])), bonuses)
    known, doubts = {each.name: each for each in recruits.filter(name__in=theirs)}, Doubts(listing)
    for name, submissions in theirs.items():
        for submission in submissions:
            if submission.status == Status.AWAITING_REVIEW:
                _place_claim(review, submission, known.get(name), doubts)
    review.to_pay.sort(key=lambda line: not line.ticked)
    return review


def one_to_pay(recruit: Recruit, submissions: list[Submission]) -> Submission | None:
    def rank(each: Submission) -> tuple[int, bool]:
        claim = BY_CLAIM.index(each.status) if each.status in BY_CLAIM else len(BY_CLAIM)
        return claim, each.prolific_id != recruit.session.lower()

    return min(submissions, key=rank, default=None)


def _place_finisher(
    review: Review, recruit: Recruit, submission: Submission | None, bonuses: Bonuses | None
) -> None:
    payment, bonus = getattr(recruit, "payment", None), getattr(recruit, "bonus", None)
    if bonus and bonus.state in Bonus.TO_DECIDE:
        review.to_decide.append(bonus)
    elif payment and not payment.refusal:
        is_approved = bool(submission and submission.status in Submission.PAID)
        review.under_way.append(UnderWay(recruit.name, is_approved, bonus))
    elif advice := _what_to_do_by_hand(recruit, submission):
        review.by_hand.append(ByHand(recruit.name, advice))
    elif recruit.left_out:
        review.left_out.append(recruit.name)
    elif recruit.is_paid:
        review.paid.append(recruit)
    elif submission:
        review.to_pay.append(_line(recruit, submission, bonuses))


def _what_to_do_by_hand(recruit: Recruit, submission: Submission | None) -> str:
    status, words = (submission.status, submission.status_in_words) if submission else ("", "")
    if recruit.left_out:
        advice = (
            f"Was left out here, but awaits review. {BY_ITSELF} Put them back, or settle it there."
        )
        return advice if status == Status.AWAITING_REVIEW else ""
    if recruit.is_paid:
        advice = (
            f"Is marked as paid here, but is {words} on Prolific. "
            "Unless you paid them in another way, approve them there."
        )
        return advice if submission and status not in Submission.PAID else ""
    if not submission:
        return (
            "Finished here, but Prolific has listed no submission of theirs in this study. "
            "Refresh the list. If that stays so, look for their id in your other studies on "
            "Prolific before you pay them in another way, or leave them out."
        )
    if status in Submission.UNDER_WAY:
        return (
            "Finished here, but has not submitted on Prolific yet. "
            "They join the list to pay once they submit or time out."
        )
    if recruit.outcome == "failed_attention" and status in Submission.GONE:
        return f"Failed attention checks, and is {words} on Prolific. Leave them out."
    if status not in (*Submission.PAID, *APPROVABLE):
        return (
            f"Finished here, but is {words} on Prolific. "
            "Approve them there and refresh the list, or leave them out."
        )
    return ""


def _line(recruit: Recruit, submission: Submission, bonuses: Bonuses | None) -> ToPay:
    awaits = submission.status == Status.AWAITING_REVIEW
    failed = recruit.outcome == "failed_attention"
    person, payment = recruit.participant, getattr(recruit, "payment", None)
    excluded = person and person.excluded_because
    waiting = bonuses is not None and recruit in bonuses.waiting
    remarks = {
        f"The last try failed. {payment and payment.refusal}": payment,
        OF_STATUS.get(submission.status, ""): True,
        "Failed attention checks, so gets no bonus.": failed,
        f"Only you can reject it, on Prolific. {BY_ITSELF}": failed and awaits,
        "Withdrew after finishing, and is still owed.": not person,
        "Is excluded from the analysis, and is still owed.": excluded and not failed,
        "Is approved already, and waits only for any bonus.": submission.status in Submission.PAID,
        "A script seems to have driven their browser.": person and person.simulated,
        _of_code(recruit, submission): awaits,
        "Was asked to return their submission, but did finish.": awaits
        and submission.return_requested_at,
        "Has had their bonus, and gets no second one.": hasattr(recruit, "bonus"),
        "A run waits to be checked, so they stay on the list for their bonus.": waiting,
        "Has no score, so gets only the amount for everyone.": bonuses
        and recruit in bonuses.unscored,
    }
    doubtful = (failed and awaits) or submission.status == Status.RETURNED
    settles = bonuses is not None and not waiting
    return ToPay(
        recruit.name,
        submission.status,
        bonus_cents=int(bonuses.amounts.get(recruit.name, 0) * 100) if bonuses else 0,
        settles=settles,
        ticked=not doubtful and (settles or submission.status not in Submission.PAID),
        remarks=[remark for remark, applies in remarks.items() if remark and applies],
    )


def _of_code(recruit: Recruit, submission: Submission) -> str:
    if submission.code.upper() in ("", "NOCODE"):
        return "Gave no code, but did finish."
    wrong = submission.code.upper() != recruit.code.upper()
    return f"Gave the wrong code, {submission.code}, but did finish." if wrong else ""


def _place_claim(
    review: Review, submission: Submission, recruit: Recruit | None, doubts: Doubts
) -> None:
    """Someone awaits review on Prolific, and is not one of this listing's finishers."""
    request = getattr(submission, "return_request", None)
    if request and not request.refusal:
        review.returns_under_way.append(request)
    elif submission.return_requested_at:
        advice = f"Was asked to return their submission, and has not yet. {BY_ITSELF}"
        review.by_hand.append(ByHand(submission.name, advice))
    elif reason := reason_to_return(submission, recruit, doubts):
        person = recruit.participant if recruit and not recruit.outcome else None
        is_here = bool(person and person.seen_at > timezone.now() - DROPOUT_AFTER)
        remarks = ["Was here a few minutes ago, and may yet finish."] * is_here
        remarks += [f"The last try failed. {request.refusal}"] if request else []
        line = ToReturn(submission.prolific_id, submission.name, reason, not is_here, remarks)
        review.to_return.append(line)
    else:
        review.by_hand.append(ByHand(submission.name, _of_claim(submission, recruit, doubts)))


def _of_claim(submission: Submission, recruit: Recruit | None, doubts: Doubts) -> str:
    if cause := doubts.about(recruit):
        code = f"the code {submission.code}" if submission.code else "no code"
        return (
            f"Awaits review, and gave {code}. They may have finished, and our record of it may "
            f"have gone through {cause}. Approve them on Prolific, unless you know better."
        )
    assert recruit
    if recruit.outcome == "screened_out":
        return f"Was screened out, and is owed the payment for that. Settle it there. {BY_ITSELF}"
    other = "the pilot" if recruit.pilot else "the main study"
    return (
        f"Awaits review in this study, but finished {other} here. If they have a submission in "
        f"that one too, ask them on Prolific to return this one. {BY_ITSELF}"
    )
