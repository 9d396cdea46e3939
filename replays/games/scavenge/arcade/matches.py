"""A visitor's match beside agents. It has a study's referee and socket, and stores nothing."""

import asyncio
import json
import logging
from collections.abc import Collection
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from django.http import QueryDict
from django.utils import timezone

import agents
from agents.live.remote import LivePlayer
from agents.live.standby import standby_for
from replays.games.player import Umpire
from replays.games.scavenge.arcade.choices import Choices, NotOnOffer, challenge_named
from replays.games.scavenge.teams import umpire_of
from replays.games.stage import Socket
from replays.live.attending import attend
from replays.live.hosting import host
from replays.live.keeping import Progress, Stored, Void
from replays.live.terms import Terms
from scavenge.keys import ALPHABET
from scavenge.rules import TICKS_PER_SECOND
from scavenge.setup import MAX_SEED, Setup

# In each web process. They share its core with the matches of a study.
MOST_MATCHES = 4
COUNTDOWN = timedelta(seconds=3)
# Someone who has been silent for this long in all has left, and their place is given up.
GONE_AFTER_TICKS = 10 * TICKS_PER_SECOND
VISITORS_SEAT = 0

logger = logging.getLogger(__name__)
_matches: set[UUID] = set()


async def start_socket(scope: Any, receive: Any, send: Any) -> None:
    """Says one thing: the `socket` of a new match, or a `problem`, which is "busy" or "failed"."""
    await receive()
    await send({"type": "websocket.accept"})
    route, query = scope["url_route"]["kwargs"], QueryDict(scope["query_string"]).dict()
    answer = await _started(route["name"], route["seed"], query)
    await send({"type": "websocket.send", "text": json.dumps(answer)})
    await send({"type": "websocket.close"})


async def match_socket(scope: Any, receive: Any, send: Any) -> None:
    answers = iter([Stored("playing")])

    async def look() -> Stored:
        """Its host may be another process. It is asked again only if that stays silent."""
        return next(answers, Stored("void"))

    await receive()
    await send({"type": "websocket.accept"})
    name = _name_of(scope["url_route"]["kwargs"]["match"])
    await attend(Socket(receive, send), name, VISITORS_SEAT, look)


async def _started(challenge: str, seed: int, query: dict[str, Any]) -> dict[str, str]:
    if len(_matches) >= MOST_MATCHES:
        return {"problem": "busy"}
    _matches.add(match := uuid4())
    playing = None
    try:
        setup, players, umpire = await asyncio.to_thread(_prepared, challenge, seed, query)
        terms = Terms(setup.seats, setup.rules.last_tick, ALPHABET)
        playing = host(_name_of(match), terms, timezone.now() + COUNTDOWN, players, _keep, umpire)
        playing.add_done_callback(lambda _: _matches.discard(match))
    except NotOnOffer:
        return {"problem": "failed"}
    except (agents.AgentError, OSError) as error:
        # The cause is for the operator: it may name their files.
        logger.warning("%s", error)
        return {"problem": "failed"}
    finally:
        if not playing:
            _matches.discard(match)
    return {"socket": f"/play/matches/{match}/"}


def _prepared(
    challenge: str, seed: int, query: dict[str, Any]
) -> tuple[Setup, dict[int, LivePlayer], Umpire | None]:
    """It waits until the agent is loaded, so that the countdown can be short."""
    choices = Choices(challenge_named(challenge), query)
    if not choices.partner or seed > MAX_SEED:
        raise NotOnOffer
    setup, partner = choices.setup(seed), agents.registry.find(choices.partner.chosen)
    seats = [seat for seat in range(setup.seats) if seat != VISITORS_SEAT]
    standby_for(partner).warm(len(seats))
    # With one seed, allies would all make the same choices.
    players = {seat: LivePlayer(partner, setup, seat, own) for own, seat in enumerate(seats, seed)}
    return setup, players, umpire_of(setup)


async def _keep(progress: Progress) -> Collection[int]:
    if progress.conduct[VISITORS_SEAT].late_ticks > GONE_AFTER_TICKS:
        raise Void
    return ()


def _name_of(match: UUID) -> str:
    """Never that of a study's match, whose seats only its participants may take."""
    return f"arcade-{match}"
