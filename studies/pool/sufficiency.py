"""Whether a pool can give the answer that it is about to be frozen for."""

from collections.abc import Iterator

from django.db.models import Count

from analysis.verdict import LEAST_CLIPS, LEAST_JUDGES, LEAST_PLAYERS
from replays.models import HUMAN
from studies.counted import analysed_members
from studies.models import Study
from studies.pool.repeats import cuts_of_one_run


def answer_of(study: Study) -> str:
    return "ranking" if (pool := study.design.pool) and not pool.has_humans else "verdict"


def shortfalls(study: Study) -> Iterator[str]:
    judge, pool = study.design.judge, study.design.pool
    assert judge and pool
    members, answer = analysed_members(study).order_by(), answer_of(study)
    clips = dict(members.values_list("source").annotate(Count("clip", distinct=True)))
    if short := [source for source in pool.sources if clips.get(source, 0) < LEAST_CLIPS]:
        counts = ", ".join(f"{clips.get(source, 0)} of {source}" for source in short)
        yield (
            f"A {answer} needs {LEAST_CLIPS} different clips of each source, and the pool has "
            f"{counts}. No number of judges can make up for that."
        )

    # Only a design from before there was a choice of intervals counts each cut by itself.
    cut = {cuts[0].source for cuts in ([] if judge.interval else cuts_of_one_run(study))}
    if repeated := sorted(cut - {pool.control}):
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
        yield f"A {answer} needs {LEAST_JUDGES} judges, and the quota is {judge.quota}."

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
