"""Who may enter a phase."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core import signing
from django.core.cache import cache
from django.db.models import Exists, QuerySet
from django.utils.crypto import salted_hmac
from redis.exceptions import RedisError

from studies.database.inserting import insert
from studies.database.prepared import Blank, Prepared
from studies.groups import a_smallest_group
from studies.identity.refusals import Refused
from studies.models import Allocation, Participant, Phase
from studies.pool.supply import is_out_of_clips
from studies.recruiting.conditions import open_conditions
from studies.recruiting.places import is_full

_rehearsals = signing.TimestampSigner(salt="rehearsal")


def rehearsal_token(slug: str) -> str:
    """Lets scripts into a study before it opens, and marks them as simulated."""
    return _rehearsals.sign(slug)


def check_entry(
    phase: Phase,
    token: str | None,
    now: datetime,
    browser: str | None = None,
    may_replace: bool = False,
) -> None:
    if token is not None:
        if not _is_rehearsal_token(token, phase.study.slug):
            raise Refused("no-rehearsal")
        if not phase.study.demo:
            if phase.study.phases.filter(state=Phase.State.OPEN).exists():
                raise Refused("no-rehearsal")
            return
    match phase.state:
        case Phase.State.DRAFT if token is None:
            raise Refused("not-open")
        case Phase.State.PAUSED:
            raise Refused("paused")
        case Phase.State.CLOSED:
            raise Refused("closed")
        case Phase.State.OPEN if is_full(phase, now, may_replace) or is_out_of_clips(
            phase, browser
        ):
            raise Refused("full")
        case _ if phase.design.missing_game:
            raise Refused("paused")


def count_enrolment(address: str, now: datetime) -> None:
    """Limits the enrolments from one address, so that a script cannot fill a study or its disk.

    The count lives in the cache for an hour, under a keyed hash that changes with the hour.
    """
    key = salted_hmac("enrolments", f"{now:%F %H} {address}", algorithm="sha256").hexdigest()
    # Without the count, everyone gets in: turning a paid participant away is the worse fault.
    with suppress(RedisError, ValueError):
        cache.add(key, 0, timeout=3600)
        if cache.incr(key) > settings.ENROLMENTS_AN_HOUR:
            raise Refused("crowded")


def enrol(
    phase: Phase,
    browser: str,
    now: datetime,
    token: str | None = None,
    may_replace: bool = False,
    **ticks: bool,
) -> Participant:
    """In a transaction that has locked the study."""
    [[phase.state, enrolled]] = _state.rows(phase, browser)
    if enrolled:
        return phase.participants.get(browser=browser)
    check_entry(phase, token, now, browser, may_replace)
    participant = Participant(
        phase=phase,
        version=phase.study.version,
        browser=browser,
        simulated=ticks.get("automated", False) or token is not None,
        allows_audio=ticks.get("audio", False),
        allows_sharing=ticks.get("sharing", False),
        allows_reuse=ticks.get("reuse"),
        pilot=phase.state == Phase.State.PILOT,
        consented_at=now,
        seen_at=now,
    )
    if conditions := open_conditions(phase):
        participant.condition = a_smallest_group(participant, "condition", conditions, now)
    participant.save(force_insert=True)
    if conditions:
        insert(Allocation(participant=participant, factor="condition", group=participant.condition))
    return participant


@Prepared
def _state(phase: Blank, browser: Blank) -> QuerySet[Phase, Any]:
    """With whether this browser has consented already."""
    theirs = Participant.objects.filter(phase=phase, browser=browser)
    return Phase.objects.filter(pk=phase).values_list("state", Exists(theirs))


def _is_rehearsal_token(token: str, slug: str) -> bool:
    try:
        return _rehearsals.unsign(token, max_age=timedelta(days=1)) == slug
    except signing.BadSignature:
        return False
