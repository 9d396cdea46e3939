"""Whether Prolific's records agree with ours."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.utils import timezone

from analysis.tables import TableError, read_table
from studies.models import Phase, Recruit
from studies.models.recruiting import MAY_BE_PAID
from studies.recruiting.forgetting import causes_of_lost_ids

APPROVED = ("approved", "partially approved")
AWAITING = "awaiting review"
CLAIMS_PAYMENT = (*APPROVED, AWAITING)
SCREENED_OUT = "screened out"
# Prolific has offered their place to someone else, or paid them for a screen-out alone.
GONE = ("returned", "timed out", "rejected", SCREENED_OUT)
REVOKED = "CONSENT_REVOKED"
NOT_SHOWN = ("", "DATA_EXPIRED", REVOKED)


class Submission(NamedTuple):
    status: str
    code: str
    revoked: bool


class Comparison(NamedTuple):
    # Who, and what differs.
    disagreements: list[tuple[str, str]]
    # Those who are on a list or may hold a place here, and are gone there.
    to_leave_out: list[str]


def compare(phase: Phase, content: bytes, name: str, pilot: bool) -> Comparison:
    """`pilot` says whom the file should hold. Nothing of it is stored."""
    submissions, recruits = by_participant(_rows(content, name)), phase.recruits.all()
    found = compare_submissions(phase, submissions, recruits)
    found.disagreements.extend(
        (recruit.name, "Is in our records, but not in this file.")
        for recruit in recruits
        if recruit.pilot == pilot and recruit.name not in submissions
    )
    return found


def compare_submissions(
    phase: Phase,
    submissions: dict[str, Submission],
    recruits: Iterable[Recruit],
    quoting: bool = True,
) -> Comparison:
    """Without `quoting`, no sentence has a code. People type their ids in place of one."""
    ours = {recruit.name: recruit for recruit in recruits}
    door_codes, found = door_codes_of(phase), Comparison([], [])
    causes = " or ".join(causes_of_lost_ids(phase, timezone.now()))
    for who, theirs in submissions.items():
        recruit = ours.get(who)
        if difference := _difference(theirs, recruit, door_codes, quoting):
            if causes and not recruit:
                difference += f" Their id may have been lost through {causes}."
            found.disagreements.append((who, difference))
        listed = recruit and recruit.outcome in ("", *MAY_BE_PAID) and not recruit.left_out
        if listed and theirs.status in GONE:
            found.to_leave_out.append(who)
    return found


def by_participant(submissions: Iterable[tuple[str, Submission]]) -> dict[str, Submission]:
    """Of someone's several submissions, the one that may cost most stands."""
    found: dict[str, Submission] = {}
    for who, latest in submissions:
        earlier = found.get(who, latest)
        standing = max(earlier, latest, key=_claim)
        found[who] = standing._replace(revoked=earlier.revoked or latest.revoked)
    return found


def _rows(content: bytes, name: str) -> Iterator[tuple[str, Submission]]:
    table = read_table(
        content, name, ["Participant id", "Status"], ["Completion code", "Age", "Sex"]
    )
    if table.empty:
        raise TableError(f"{name} has a header, but no participants.")
    for number, row in zip(table.index, table.to_dict("records"), strict=True):
        who = row["Participant id"].lower()
        status = re.sub(r"[\s_-]+", " ", row["Status"]).lower()
        if not (who and status):
            raise TableError(f"{name}, row {number}: the {'status' if who else 'id'} is missing.")
        yield who, Submission(status, row.get("Completion code", ""), REVOKED in row.values())


def _claim(theirs: Submission) -> tuple[bool, bool, bool]:
    status = theirs.status
    return status in CLAIMS_PAYMENT, status not in GONE, status == SCREENED_OUT


def door_codes_of(phase: Phase) -> dict[str, str]:
    """The endings that come before consent, and so leave no record, by their codes."""
    designs = (version.design.phases.get(phase.kind) for version in phase.study.versions.all())
    return {
        code.upper(): outcome.replace("_", " ")
        for design in filter(None, designs)
        for outcome in ("no_consent", "incompatible_device", "no_place")
        if (code := design.recruiter.code_for(outcome))
    }


def _difference(
    theirs: Submission, recruit: Recruit | None, door_codes: dict[str, str], quoting: bool
) -> str:
    said = [_of_status(theirs.status, recruit), _of_code(theirs, recruit, door_codes, quoting)]
    if theirs.revoked and recruit and recruit.participant_id:
        said[0] = said[0] or f"Is {theirs.status} on Prolific."
        said.append("Revoked their consent there. We still hold their data.")
    return " ".join(filter(None, said))


def _of_status(status: str, recruit: Recruit | None) -> str:
    claims = status in CLAIMS_PAYMENT
    if recruit and recruit.left_out:
        return f"Is {status} on Prolific, but was left out here." if claims else ""
    if recruit and recruit.outcome == "completed":
        here = "Is marked as paid here" if recruit.settled_at else "Finished here"
        return "" if claims else f"{here}, but is {status} on Prolific."
    if recruit and recruit.outcome == "failed_attention":
        return "" if recruit.is_paid and status in APPROVED else _of_failed_attention(status)
    if not (claims or status == SCREENED_OUT):
        return ""
    if not (recruit and recruit.outcome):
        lack = "did not finish here" if recruit else "is not in our records"
        return f"Is {status} on Prolific, but {lack}."
    if recruit.must_return if claims else recruit.outcome != "screened_out":
        return f"Is {status} on Prolific, but we recorded: {recruit.ending}."
    return ""


def _of_failed_attention(status: str) -> str:
    if status in GONE and status != SCREENED_OUT:
        return f"Is {status} on Prolific, but counts as paid here until you leave them out."
    deadline = " Prolific approves it after 21 days, unless you reject it."
    said = f"Is {status} on Prolific, but we recorded: failed attention."
    return said + deadline if status == AWAITING else said


def _of_code(
    theirs: Submission, recruit: Recruit | None, door_codes: dict[str, str], quoting: bool
) -> str:
    code = theirs.code.upper()
    if code in NOT_SHOWN or (theirs.status in GONE and theirs.status != SCREENED_OUT):
        return ""
    if not (recruit and recruit.outcome):
        return f"Gave the code for {door_codes[code]}." if code in door_codes else ""
    if code == recruit.code.upper() or (code == "NOCODE" and not recruit.code):
        return ""
    if not quoting:
        return "Gave another code than they were shown."
    shown = recruit.code or "none"
    return f"Gave the code {theirs.code}, but was shown {shown} ({recruit.ending})."
