"""What a listing on Prolific holds fixed in its study's design."""

from studies.design.parsing import StudyError
from studies.design.pay import Pay
from studies.design.phases import PhaseDesign
from studies.design.recruiters.base import Codes
from studies.design.schema import Design
from studies.models import Listing, Study


def paying(pay: Pay | None, listing: Listing) -> Pay:
    """The same statement of pay, with the listing's reward."""
    reward = {"amount": listing.reward / 100, "currency": listing.currency}
    return (pay or Pay()).model_copy(update=reward)


def with_listed(design: Design, latest: Design, study: Study) -> Design:
    """A study file lacks the codes and the pay that were stored for it, so these are kept."""
    for listing in Listing.objects.filter(phase__study=study).select_related("phase"):
        kind = listing.phase.kind
        before, after = latest.phases[kind], design.phases.get(kind)
        if after and after.recruiter.type == "prolific":
            after = _completed(after, before, listing)
            _check(after, before, listing)
            design = design.model_copy(update={kind: after})
        elif not listing.has_ended and before.recruiter.type == "prolific":
            remedy = "Stop it" if listing.published_at else "Discard the draft"
            raise StudyError(
                f"{listing} is on Prolific, so the phase and its recruiter must stay. "
                f"{remedy} first, under Prolific on the Running tab."
            )
    return design


def _completed(after: PhaseDesign, before: PhaseDesign, listing: Listing) -> PhaseDesign:
    recruiter, pay = after.recruiter, after.pay
    if recruiter.codes == Codes():
        recruiter = recruiter.model_copy(update={"codes": before.recruiter.codes})
    if not listing.pilot and not (pay and pay.amount is not None):
        pay = paying(pay or before.pay, listing)
    minutes = after.minutes or before.minutes
    return after.model_copy(update={"recruiter": recruiter, "pay": pay, "minutes": minutes})


def _check(after: PhaseDesign, before: PhaseDesign, listing: Listing) -> None:
    if not listing.binds_the_design:
        return
    if after.recruiter.codes not in (before.recruiter.codes, Codes(**listing.codes)):
        raise StudyError(
            f"{listing} is published on Prolific, whose completion codes can no longer change. "
            + ("Stop it there first." if listing.pilot else "Keep them, or leave them all out.")
        )
    if not listing.pilot and _reward(after.pay) not in (
        _reward(before.pay),
        _reward(paying(None, listing)),
    ):
        raise StudyError(
            f"{listing} pays {listing.reward / 100:.2f} {listing.currency} on Prolific, so the "
            "report cannot state another amount. Give bonuses as the mean bonus."
        )


def _reward(pay: Pay | None) -> tuple[float | None, str | None] | None:
    return (pay.amount, pay.currency) if pay else None
