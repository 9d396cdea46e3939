"""Which studies there are to follow an agent through, and which sources are its versions."""

import re
from collections.abc import Iterable
from datetime import datetime
from itertools import takewhile

from studies.models import Phase, Study
from studies.pool.origins import family_of

_HANDS_OR_SETTINGS = re.compile(r"[+:].*")
_VERSION = re.compile(r"(?<=[^\W_])([-_. ]v?\d+|v\d+)+$", re.IGNORECASE)


def judged_family(study: Study) -> list[Study]:
    """Those that judge agents beside humans, in the order in which their judging began."""
    designs = ((each, each.design) for each in family_of(study))
    judged = [each for each, its in designs if its.judge and its.pool and its.pool.has_humans]
    return sorted(judged, key=lambda each: (not (at := judged_from(each)), at or each.created_at))


def judged_from(study: Study) -> datetime | None:
    return study.phases.get(kind=Phase.Kind.JUDGE).opened_at


def agents_of(study: Study) -> list[str]:
    return study.design.pool.all_agents if study.design.pool else []


def agent_of(source: str) -> str:
    """`mine`, for `mine-v2+hands:margin=3` as for `mine_3`."""
    return _VERSION.sub("", _HANDS_OR_SETTINGS.sub("", source)).lower()


def versions_by_agent(studies: Iterable[Study]) -> dict[str, list[str]]:
    """Agents in the order of their first study, and each one's sources by version."""
    sources = list(dict.fromkeys(source for study in studies for source in agents_of(study)))
    return {
        agent: sorted((each for each in sources if agent_of(each) == agent), key=_by_number)
        for agent in map(agent_of, sources)
    }


def followed_by_default(study: Study, studies: list[Study]) -> list[str]:
    """This study's agents that have several versions, and any that it added to earlier studies'.

    If none has several, all agents but the controls.
    """
    controls = {each.design.pool.control for each in studies if each.design.pool}
    agents = {
        agent: [source for source in sources if source not in controls]
        for agent, sources in versions_by_agent(studies).items()
    }
    own = set(map(agent_of, agents_of(study)))
    several = {agent for agent in own if len(agents.get(agent, ())) > 1}
    earlier = versions_by_agent(takewhile(lambda each: each != study, studies))
    followed = several | (own - earlier.keys()) if several and earlier else several
    return [source for agent in agents if agent in (followed or agents) for source in agents[agent]]


def _by_number(source: str) -> list[str]:
    """So that v10 comes after v9."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", source)]
