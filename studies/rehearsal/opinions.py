"""How human a script finds each clip. It is all made up, so that a rehearsal has a ranking to show.

The humans come first, then the agents in the pool's order, and the control far behind.
"""

import random
from collections.abc import Sequence

from django.urls import resolve

from studies.design.pool import Pool
from studies.models import Showing

# All in points of a scale from 1 to 5.
OF_HUMANS, OF_THE_LAST_AGENT, OF_THE_CONTROL = 3.9, 2.3, 1.3
SPREAD = 0.9
# Two impressions that are closer than this cannot be told apart.
TOO_CLOSE = 0.25


def likeness_of(pool: Pool) -> dict[str, float]:
    agents = [name for name in pool.all_agents if name != pool.control]
    gap = (OF_HUMANS - OF_THE_LAST_AGENT) / len(agents)
    usual = {name: OF_HUMANS - gap * place for place, name in enumerate(agents, 1)}
    return dict.fromkeys(pool.sources, OF_HUMANS) | usual | {pool.control: OF_THE_CONTROL}


def likeness_at(pool: Pool, addresses: Sequence[str]) -> list[float]:
    """Of the videos of a page. Unlike a judge, a script may ask the database who played."""
    ids = [resolve(address).kwargs["showing_id"] for address in addresses]
    sources = dict(Showing.objects.filter(pk__in=ids).values_list("pk", "member__source"))
    likeness = likeness_of(pool)
    return [likeness.get(sources.get(each, ""), OF_HUMANS) for each in ids]


def impression(likeness: float, rng: random.Random) -> float:
    return rng.gauss(likeness, SPREAD)


def rating(impression: float, points: int) -> int:
    return min(max(round(1 + (impression - 1) * (points - 1) / 4), 1), points)
