"""How human a script finds a clip or a partner. It is made up, so that a rehearsal has a ranking.

The humans come first, then the agents in the design's order, and the control far behind.
"""

import random
from collections.abc import Mapping, Sequence

from django.urls import resolve

from studies.design.pool import Pool
from studies.identity.browsers import browser_in
from studies.live.turns import live_step
from studies.models import Seat, Showing

# All in points of a scale from 1 to 5.
OF_HUMANS, OF_THE_LAST_AGENT, OF_THE_CONTROL = 3.9, 2.3, 1.3
SPREAD = 0.9
# Two impressions that are closer than this cannot be told apart.
TOO_CLOSE = 0.25


def likeness_of(all_agents: Sequence[str], control: str | None) -> dict[str, float]:
    agents = [name for name in all_agents if name != control]
    gap = (OF_HUMANS - OF_THE_LAST_AGENT) / len(agents)
    usual = {name: OF_HUMANS - gap * place for place, name in enumerate(agents, 1)}
    return dict.fromkeys(all_agents, OF_THE_CONTROL) | usual


def likeness_at(pool: Pool, addresses: Sequence[str]) -> list[float]:
    """Of the videos of a page. Unlike a judge, a script may ask the database who played."""
    ids = [resolve(address).kwargs["showing_id"] for address in addresses]
    sources = dict(Showing.objects.filter(pk__in=ids).values_list("pk", "member__source"))
    likeness = likeness_of(pool.all_agents, pool.control)
    return [likeness.get(sources.get(each, ""), OF_HUMANS) for each in ids]


def likeness_of_partner(address: str, cookies: Mapping[str, str]) -> list[float]:
    """Of the last one that the script with these cookies had, in the phase at this address."""
    browser = browser_in(resolve(address).kwargs["slug"], cookies)
    if not (seat := Seat.objects.filter(participant__browser=browser).last()):
        # The site has another database.
        return []
    assert seat.participant
    step = live_step(seat.participant)
    return [likeness_of(step.agents, step.control).get(seat.partner_source, OF_HUMANS)]


def impression(likeness: float, rng: random.Random) -> float:
    return rng.gauss(likeness, SPREAD)


def rating(impression: float, points: int) -> int:
    return min(max(round(1 + (impression - 1) * (points - 1) / 4), 1), points)
