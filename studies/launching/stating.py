"""Writing into the design what the listing has settled, so that nobody types it."""

from typing import Any

from django.db import transaction

from studies.design.parsing import StudyError
from studies.design.recruiters.base import Codes
from studies.design.recruiters.prolific import Prolific
from studies.errors import NotAllowed
from studies.launching.codes import with_every_code
from studies.models import Listing, Phase, Study
from studies.recruiting.prolific.amending import paying
from studies.versions import store_design


@transaction.atomic
def choose_prolific(phase: Phase) -> None:
    _read_afresh(phase)
    if phase.design.recruiter.type != "prolific":
        _store(phase, recruiter=Prolific(type="prolific"))


@transaction.atomic
def state_draft(listing: Listing, minutes: int, for_attention: bool) -> None:
    _read_afresh(phase := listing.phase)
    _state(listing, with_every_code(phase.design, for_attention), minutes=minutes)


@transaction.atomic
def state_codes(phase: Phase) -> None:
    """For endings that the design has gained."""
    _read_afresh(phase)
    recruiter = phase.design.recruiter
    codes = with_every_code(phase.design, bool(recruiter.code_for("failed_attention")))
    _store(phase, recruiter=recruiter.model_copy(update={"codes": codes}))


@transaction.atomic
def state_as_listed(listing: Listing) -> None:
    """Once it is published, Prolific's codes and reward are the facts."""
    _read_afresh(phase := listing.phase)
    _state(listing, Codes(**listing.codes) if listing.codes else phase.design.recruiter.codes)


def _state(listing: Listing, codes: Codes, **changes: Any) -> None:
    """The report states no pay for a pilot."""
    design = listing.phase.design
    recruiter = design.recruiter.model_copy(update={"codes": codes})
    pay = design.pay if listing.pilot else paying(design.pay, listing)
    _store(listing.phase, recruiter=recruiter, pay=pay, **changes)


def _read_afresh(phase: Phase) -> None:
    """Of two clicks, the second must find the codes of the first."""
    phase.study.lock()
    phase.study = Study.objects.get(pk=phase.study_id)


def _store(phase: Phase, **changes: Any) -> None:
    changed = {phase.kind: phase.design.model_copy(update=changes)}
    try:
        phase.study = store_design(phase.study.design.model_copy(update=changed))
    except StudyError as error:
        raise NotAllowed(str(error)) from None
