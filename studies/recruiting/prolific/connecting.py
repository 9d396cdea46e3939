"""Entering, replacing and removing a study's token. Each change is logged."""

import re
import unicodedata
from contextlib import suppress

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from pydantic import SecretStr

from studies.errors import NotAllowed, Outdated
from studies.models import Listing, LogEntry, Phase, ProlificAccount, Study
from studies.recruiting.prolific import replies, timing
from studies.recruiting.prolific.client import Prolific
from studies.recruiting.prolific.errors import Away, BadToken, NotConnected, Refused
from studies.recruiting.prolific.tokens import sealed, unsealed
from studies.teams.tokens import PREFIX

LONGEST = 1000
SECONDS_A_CHECK = 10
# What is copied along with a token from a command or a header.
QUOTES = "\"'`“”‘’"  # noqa: RUF001
LEAD_IN = re.compile(r"^(authorization:\s*)?(token|bearer)\s+", re.IGNORECASE)


def connect(study: Study, pasted: str, by: User) -> list[Listing]:
    """Stores a token that Prolific accepts. Gives the listings that its account cannot see."""
    token = _cleaned(pasted, by)
    prolific = Prolific(token, SECONDS_A_CHECK)
    try:
        user = prolific.me()
        unseen = _unseen_listings(study, prolific, user)
    except BadToken:
        raise NotAllowed(
            "Prolific does not accept this token. Check that you copied all of it, and that it "
            "has not been deleted there."
        ) from None
    except Away as error:
        raise NotAllowed(f"The token could not be checked. {error} Try again later.") from None
    for listing in filter(_is_in_use, unseen):
        raise NotAllowed(
            f"This token is of {user.email}, who cannot see “{listing}” on Prolific. Add that "
            f"account to the study's workspace there, or close the phase first."
        )
    _store(study, token, user, by)
    return unseen


@transaction.atomic
def disconnect(study: Study, shown: str, by: User) -> None:
    """`shown` is the `stamp` of the token that the owner's page showed."""
    study.lock()
    if account := ProlificAccount.objects.with_token().filter(study=study).first():
        if account.stamp != shown:
            raise Outdated("The token has been replaced since you opened this page. It was kept.")
        account.remove_token(by, f"removed the token of {account.email}")


def _cleaned(pasted: str, by: User) -> SecretStr:
    """Whatever is surely no token of Prolific's is not sent to it."""
    if len(pasted) > LONGEST:
        raise NotAllowed("That is too long for a token.")
    # Mail and chat add invisible characters.
    visible = "".join(each for each in pasted if unicodedata.category(each) != "Cf")
    token = LEAD_IN.sub("", visible.strip().strip(QUOTES)).strip().strip(QUOTES)
    if not token:
        raise NotAllowed("Paste a token first.")
    if by.check_password(pasted):
        raise NotAllowed("That is your password for this site. Your browser may have filled it in.")
    if token.startswith(PREFIX):
        raise NotAllowed("That is a token for Lookalike's own API. Make one on Prolific.")
    if not re.fullmatch("[!-~]+", token):
        raise NotAllowed(
            "A token has no spaces, accents or other special characters. Copy it again."
        )
    return SecretStr(token)


def _unseen_listings(study: Study, prolific: Prolific, user: replies.User) -> list[Listing]:
    """A colleague in the same workspace sees them all."""
    if ProlificAccount.objects.filter(study=study, prolific_id=user.id).exists():
        return []
    unseen = []
    for listing in Listing.objects.filter(phase__study=study).exclude(prolific_id=""):
        try:
            prolific.study(listing.prolific_id)
        except Refused:
            unseen.append(listing)
    return unseen


def _is_in_use(listing: Listing) -> bool:
    """Its people may still arrive, and an account that cannot see them would turn them away."""
    state = listing.phase.state
    if not listing.published_at or state == Phase.State.CLOSED:
        return False
    return not listing.pilot or state == Phase.State.PILOT or listing.is_recruiting


@transaction.atomic
def _store(study: Study, token: SecretStr, user: replies.User, by: User) -> None:
    study.lock()
    old = ProlificAccount.objects.with_token().filter(study=study).first()
    with suppress(NotConnected):
        if old and (unsealed(old), old.connected_by, old.refused_at) == (token, by, None):
            return
    fields = {
        "prolific_id": user.id,
        "email": user.email,
        "sealed_token": sealed(token),
        "connected_by": by,
        "connected_at": timezone.now(),
        "refused_at": None,
    }
    ProlificAccount.objects.update_or_create(study=study, defaults=fields)
    timing.start_afresh(study)
    done = f"replaced the token of {old.email} with one" if old else "entered a token"
    study.log.create(user=by, action=LogEntry.Action.PROLIFIC, detail=f"{done} of {user.email}")
