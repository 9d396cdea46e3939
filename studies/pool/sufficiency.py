"""Whether a pool can give the answer that it is about to be frozen for."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import Count, QuerySet

from analysis.verdict import LEAST_CLIPS, LEAST_JUDGES, LEAST_PLAYERS
from replays.games.registry import games
from replays.models import HUMAN
from studies.counted import analysed_members
from studies.models import Member, Study


def shortfalls(study: Study) -> Iterator[str]:
    judge, pool = study.design.judge, study.design.pool
    assert judge and pool
    members = analysed_members(study).order_by()
    clips = dict(members.values_list("source").annotate(Count("clip", distinct=True)))
    if short := [source for source in pool.sources if clips.get(source, 0) < LEAST_CLIPS]:
        counts = ", ".join(f"{clips.get(source, 0)} of {source}" for source in short)
        yield (
            f"A verdict needs {LEAST_CLIPS} different clips of each source, and the pool has "
            f"{counts}. No number of judges can make up for that."
        )

    if repeated := _cut_to_several_lengths(members.exclude(source__in=[HUMAN, pool.control])):
        yield (
            f"{', '.join(repeated)} played the same run in several sets, whose clips were cut to "
            "different lengths. The verdict would take those for separate evidence, and be too "
            "sure. Drop all but one length of each on the Pool tab."
        )

    humans = members.filter(source=HUMAN)
    sets_of = dict(humans.values_list("player").annotate(Count("pk")))
    # A clip that names no player is taken to be another person's.
    players = sets_of.pop("", 0) + len(sets_of)
    if pool.has_humans and players < LEAST_PLAYERS and HUMAN not in short:
        yield f"A verdict needs the clips of {LEAST_PLAYERS} players, and the pool has {players}."
    if judge.quota and judge.quota < LEAST_JUDGES:
        yield f"A verdict needs {LEAST_JUDGES} judges, and the quota is {judge.quota}."

    sets, needed = humans.count(), study.design.sets_per_judge
    pairs = max(
        sum(step.trials for step in judge.judging if step.clips == 2 and step.is_for(each))
        for each in judge.conditions or [""]
    )
    of_agents = sum(clips.values()) - clips.get(HUMAN, 0)
    if sum(clips.values()) < needed or of_agents < pairs:
        yield (
            "A judge sees no clip twice, and the pool has too few different ones for all of a "
            "judge's trials. An agent's identical runs are one clip."
        )
    left = sets - max(sets_of.values(), default=0)
    if study.design.has_players and left < needed <= sets:
        yield (
            "Nobody judges a set that they played in, so a judge who also played may get only "
            f"{left} of the {needed} trials. Collect more sets, or recruit other people to judge."
        )


def _cut_to_several_lengths(members: QuerySet[Member]) -> list[str]:
    """The sources with such a run. It takes a seed that several sets have."""
    played = members.filter(run__game__in=games()).exclude(
        clip_set__round=None, clip_set__setup=None
    )
    setups = played.values_list("source", "run__level", "run__seed")
    setups = setups.annotate(ends=Count("clip__end_tick", distinct=True)).filter(ends__gt=1)
    lengths = defaultdict(set)
    for source, level, seed, *_ in setups:
        alike = played.filter(source=source, run__level=level, run__seed=seed)
        for member in alike.select_related("run__level", "clip"):
            run = member.run
            shows = repr((run.level_id, run.keys, games()[run.game].what_else_shows(run)))
            lengths[source, shows].add(member.video.end_tick)
    return sorted({source for (source, _), ends in lengths.items() if len(ends) > 1})
