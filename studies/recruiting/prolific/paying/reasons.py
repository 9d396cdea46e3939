"""Whether our records justify asking someone to return their submission, and in which words."""

from django.utils import timezone

from studies.models import Listing, Recruit, Submission
from studies.recruiting.comparing import door_codes_of
from studies.recruiting.forgetting import causes_of_lost_ids, restores_of

# Participants read these, in a message that Prolific writes round them.
REASONS = {
    "": "Did not finish the study",
    "no_consent": "Did not consent to take part",
    "screened_out": "Did not meet the study's requirements",
    "incompatible_device": "The study could not run on their device",
    "failed_comprehension": "Did not pass the comprehension check",
    "no_place": "The study had no place for them",
}
NO_RECORD = "The study has no record of their taking part"


class Doubts:
    """Why someone who did not finish, by our records, may be owed something all the same."""

    def __init__(self, listing: Listing) -> None:
        self.lost_ids = " or ".join(causes_of_lost_ids(listing.phase, timezone.now()))
        restore = restores_of(listing.phase.study).first()
        self.restored_at = restore.at if restore else None
        self.pays_screen_outs = listing.pays_screen_outs
        self.door_codes = door_codes_of(listing.phase)

    def about(self, recruit: Recruit | None) -> str:
        if not recruit:
            return self.lost_ids
        restored = self.restored_at and recruit.created_at < self.restored_at
        return "the restore from a backup" if restored and not recruit.outcome else ""


def reason_to_return(submission: Submission, recruit: Recruit | None, doubts: Doubts) -> str:
    """Empty unless our records show that they are owed no reward."""
    if doubts.about(recruit):
        return ""
    if not recruit:
        ending = doubts.door_codes.get(submission.code.upper())
        return REASONS[ending.replace(" ", "_")] if ending else NO_RECORD
    is_paid_for = recruit.outcome == "screened_out" and doubts.pays_screen_outs
    return "" if is_paid_for else REASONS.get(recruit.outcome, "")
