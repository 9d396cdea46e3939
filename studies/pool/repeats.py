"""An agent's run that is in several sets, whose clips of it were cut to different lengths."""

from collections import defaultdict
from uuid import UUID

import pandas as pd
from django.db.models import Count

from replays.games.registry import games
from replays.models import HUMAN, Clip
from studies.counted import analysed_members
from studies.models import Study


def cuts_of_one_run(study: Study) -> list[list[Clip]]:
    """The clips of each such run, the shortest first. It takes a seed that several sets have."""
    played = analysed_members(study).order_by().exclude(source=HUMAN).filter(run__game__in=games())
    played = played.exclude(clip_set__round=None, clip_set__setup=None)
    setups = played.values_list("source", "run__level", "run__seed")
    setups = setups.annotate(ends=Count("clip__end_tick", distinct=True)).filter(ends__gt=1)
    cuts = defaultdict(set)
    for source, level, seed, *_ in setups:
        alike = played.filter(source=source, run__level=level, run__seed=seed)
        for member in alike.select_related("run__level", "clip"):
            run = member.run
            shows = repr((run.level_id, run.keys, games()[run.game].what_else_shows(run)))
            cuts[source, shows].add(member.video)
    several = (clips for clips in cuts.values() if len({clip.end_tick for clip in clips}) > 1)
    return [sorted(clips, key=lambda clip: (clip.end_tick, clip.pk)) for clips in several]


def with_same_run(table: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Adds `same_run`: the shortest cut of each `clip`'s run, which is mostly the clip itself."""
    shortest: dict[UUID, UUID] = {}
    # A design that names no method for intervals was frozen when each cut counted by itself.
    if len(table) and study.design.judge and study.design.judge.interval:
        shortest = {clip.pk: clips[0].pk for clips in cuts_of_one_run(study) for clip in clips}
    return table.assign(same_run=table["clip"].map(lambda clip: shortest.get(clip, clip)))
