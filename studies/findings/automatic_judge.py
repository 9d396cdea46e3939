"""Whether a classifier tells each agent from the humans, by the paths in the pool's clips."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from analysis.automatic_judge import MOST_RUNS, judge
from analysis.errors import NotEstimable
from analysis.figures.automatic_judge import figures
from analysis.paths.measures import LABELS
from replays.models import HUMAN
from studies.counted import analysed_members
from studies.findings.cached_results import Request, computes
from studies.findings.correlates import mean_ratings
from studies.findings.movement import movement_on_show
from studies.models import Study
from studies.naming import baseline_words

AUTOMATIC_JUDGE = "automatic-judge"
# The share of one side's clips that would have to change level to match the other side.
UNLIKE_MIX = 0.2


@computes(AUTOMATIC_JUDGE)
def automatic_judge(request: Request) -> dict[str, Any]:
    """Its option is `agent`, by default the pool's first."""
    study, members = request.study, analysed_members(request.study)
    if study.design.pool and not study.design.pool.has_humans:
        return {
            "statement": "The automatic judge tells agents from humans, and this pool has none."
        }
    if not members.exists():
        return {"statement": "The pool has no clips yet, so there is nothing to learn from."}
    sources = set(members.exclude(run__path=b"").values_list("source", flat=True))
    if not sources:
        return {"statement": "The automatic judge reads paths, and no run in the pool has one."}
    order = study.design.pool.sources if study.design.pool else []
    agents = [
        name for name in dict.fromkeys([*order, *sorted(sources)]) if name in sources - {HUMAN}
    ]
    if not agents or HUMAN not in sources:
        return {"statement": "The automatic judge needs paths of the humans and of an agent."}

    agent = request.options.get("agent")
    agent = str(agent if agent in agents else agents[0])
    clips = _clips(study, agent)
    request.progress(0.5)
    humans = clips[~clips["is_agent"]]
    scripted = int(humans["simulated"].sum())
    found = {"agents": agents, "agent": agent, "simulated": scripted}
    try:
        result = judge(clips, LABELS, baseline_words(scripted, len(humans)), agent)
    except NotEstimable as error:
        return found | {"statement": str(error)}
    result["notes"] = list(_cautions(study, clips))
    drawn = {name: figure.to_json() for name, figure in figures(result).items()}
    return found | {"result": result, "figures": drawn}


def _cautions(study: Study, clips: pd.DataFrame) -> Iterator[str]:
    if not clips.loc[~clips["is_agent"], "named"].all():
        yield (
            "Some runs name no player, and each of those counts as another person's. If one "
            "person made several, the classifier may know them, and seem better than it is."
        )
    mixes = pd.crosstab(clips["level"], clips["is_agent"], normalize="columns")
    if (mixes[True] - mixes[False]).abs().sum() / 2 > UNLIKE_MIX:
        yield "The two sides have unlike mixes of levels, so it may be telling the levels apart."
    if not study.design.played:
        yield (
            "These paths were logged elsewhere. If the sources' rates or rounding differ, it may "
            "be telling the loggers apart."
        )


def _clips(study: Study, agent: str) -> pd.DataFrame:
    """A row for each clip of either source, on the levels that both played.

    An agent's clip bears the name of its set's player, so that both are held out together.
    """
    members = analysed_members(study)
    players = dict(members.filter(source=HUMAN).values_list("clip_set", "player"))
    ratings = mean_ratings(study)
    # A set's id is random, so the first of very many are a fair sample.
    both = (
        members.filter(source__in=[HUMAN, agent])
        .exclude(run__path=b"")
        .order_by("clip_set", "source")
    )
    fields = "clip", "clip__run", "clip_set", "source", "clip_set__simulated", "run__level"
    shown = "run__path", "clip__start_tick", "clip__end_tick"
    rows: dict[object, dict[str, Any]] = {}
    for clip, run, clip_set, source, simulated, level, *stretch in both.values_list(
        *fields, *shown
    ).iterator():
        # Sets that share a run may have cut it to different lengths.
        if (run, source) not in rows and (measures := movement_on_show(*stretch)):
            rows[run, source] = measures | {
                "is_agent": source != HUMAN,
                "player": players.get(clip_set) or str(clip_set),
                "named": bool(players.get(clip_set)),
                "simulated": simulated,
                "level": level,
                "rating": ratings[clip][0] if clip in ratings else None,
            }
    columns = [*LABELS, "is_agent", "player", "named", "simulated", "level", "rating"]
    table = pd.DataFrame(list(rows.values()), columns=columns).astype(
        {"is_agent": bool, "rating": float}
    )
    on_shared_levels = table.groupby("level")["is_agent"].transform("nunique") == 2
    sample = table[on_shared_levels].groupby("is_agent").head(MOST_RUNS)
    # The folds follow the order, which must be the same in each study that has these runs.
    return sample.sort_values(["is_agent", *LABELS], ignore_index=True)
