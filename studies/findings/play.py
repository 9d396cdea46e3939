"""How well the players and the agents played."""

from collections import Counter
from typing import Any
from uuid import UUID

import pandas as pd
from django.db.models import Case, OuterRef, QuerySet, Subquery, TextField, When
from django.db.models.functions import MD5, Cast

from analysis.errors import NotEstimable
from analysis.play import player_groups, present_challenge, present_skill, skill_label
from replays.games.registry import games
from replays.models import HUMAN, Run
from studies.counted import analysed_members, analysed_runs, counted_participants, counted_sets
from studies.database.frames import frame
from studies.findings.cached_results import Request, computes
from studies.models import Match, Round, Study
from studies.naming import colours_of, source_label

PLAY = "play"

_SCORES = ("collection", "completion", "points")
# Two runs of an agent that agree in all of these are one run, played twice.
_IDENTITY = ("source", "challenge", "level", "keys", "inputs", *_SCORES)


def skill_of_runs(study: Study) -> dict[UUID, str]:
    """The players' analysed runs, by their player's group. Empty if there are too few players."""
    runs = _with_a_score(_players_runs(study))
    try:
        groups = player_groups(runs, _common_score(runs))
    except NotEstimable:
        return {}
    numbers = runs["unit"].map(groups.labels)
    return {run: skill_label(n, groups.k) for run, n in zip(runs["run"], numbers, strict=True)}


@computes(PLAY)
def play(request: Request) -> dict[str, Any]:
    study = request.study
    analysed, game = _players_runs(study), study.design.installed_game
    players = _with_a_score(analysed)
    found = {
        "runs": len(analysed),
        "simulated": int(analysed["simulated"].sum()),
        "left_out": runs_left_out(study),
        "unscored": len(analysed) - len(players),
    }
    if players.empty:
        return found | {"scoreless_game": game.name if game and not game.scores else ""}
    scripted = int(players["simulated"].sum())
    of_sets = players[["set", "game", "goal", "challenge", "level"]].dropna()
    matched = _agents_runs(study).merge(of_sets, on="set")
    agents = _with_a_score(matched)
    distinct = agents.drop_duplicates(list(_IDENTITY))
    players["in_pool"] = players["set"].isin(agents["set"])
    runs = pd.concat([players.assign(source=HUMAN), distinct.assign(in_pool=True)])
    colours = colours_of(study)
    # An agent that an amendment took out of the pool has no colour of its own any more.
    colours |= {source: "#555555" for source in distinct["source"] if source not in colours}
    names = {source: source_label(source, scripted, len(players)) for source in colours}
    # A reused run is analysed only with its set.
    rounds = _analysed_rounds(study) if study.design.play else players_rounds(study)
    dropped = study.sets.filter(round__in=rounds).exclude(dropped_because="")
    return found | {
        "players": players["unit"].nunique(),
        "repeats": len(agents) - len(distinct),
        "unscored_agents": len(matched) - len(agents),
        "dropped_sets": dropped.count(),
        "challenges": [
            {"name": name} | present_challenge(its, str(score), names, colours)
            for (name, _, score), its in runs.groupby(["challenge", "game", "score"])
        ],
        "skill": _skill(runs, names, colours),
    }


def _skill(runs: pd.DataFrame, names: dict[str, str], colours: dict[str, str]) -> dict[str, Any]:
    try:
        return present_skill(runs, _common_score(runs), names, colours)
    except NotEstimable as error:
        return {"reason": str(error)}


def _common_score(runs: pd.DataFrame) -> str:
    """A pilot may have gone on after its game was changed."""
    if len(runs[["game", "score"]].drop_duplicates()) != 1:
        raise NotEstimable("Skill groups need scores of one kind, from one game.")
    return str(runs["score"].iloc[0])


def _with_a_score(runs: pd.DataFrame) -> pd.DataFrame:
    """With the name of each run's own in the column `score`."""
    scored = runs.dropna(subset=["collection", "points"], how="all")
    goals = [(name, goal) for name, game in games().items() for goal in game.goals_in_points]
    by_points = pd.MultiIndex.from_frame(scored[["game", "goal"]]).isin(goals)
    in_shares = scored["collection"].notna() & ~by_points
    return scored.assign(score=in_shares.map({True: "collection", False: "points"}))


def players_rounds(study: Study) -> QuerySet[Round]:
    if study.design.pool and study.design.pool.reuse:
        return Round.objects.filter(pk__in=counted_sets(study).values("round"))
    return Round.objects.filter(
        participant__in=counted_participants(study).filter(phase__kind="play")
    )


def _analysed_rounds(study: Study) -> QuerySet[Round]:
    return players_rounds(study).filter(run__in=analysed_runs(study))


def _players_runs(study: Study) -> pd.DataFrame:
    its_set = counted_sets(study).filter(round=OuterRef("pk"))[:1]
    return _scored(
        _analysed_rounds(study).annotate(set=Subquery(its_set.values("pk"))),
        run="run",
        unit="participant",
        simulated="run__simulated",
        set="set",
        game="run__game",
        goal="run__goal",
        challenge="challenge",
        level="run__level__name",
        order="order",
        condition="participant__condition",
    )


def _agents_runs(study: Study) -> pd.DataFrame:
    members = analysed_members(study).exclude(source=HUMAN).order_by("pk")
    # No two films are the same, but a game gives those that show the same play one clip.
    inputs = Case(
        When(run__footage=None, then=MD5(Cast("run__log", TextField()))),
        default=Cast("clip", TextField()),
    )
    return _scored(
        members.annotate(keys=MD5("run__keys"), inputs=inputs),
        unit="run",
        source="source",
        set="clip_set",
        keys="keys",
        inputs="inputs",
    )


def _scored(rows: QuerySet[Any], **columns: str) -> pd.DataFrame:
    runs = frame(rows, **columns, score="run__score")
    scores = pd.DataFrame([each or {} for each in runs.pop("score")], runs.index, list(_SCORES))
    return runs.join(scores.astype(float))


def runs_left_out(study: Study) -> list[tuple[str, int]]:
    """Each run is counted for the first reason that applies."""
    rest = players_rounds(study).exclude(run__in=analysed_runs(study))
    reasons: Counter[str] = Counter()
    for purpose, excluded, flags, state, of_its_match in rest.values_list(
        *("purpose", "participant__excluded_because", "run__flags", "run__state"),
        "run__match_seat__match__state",
    ):
        if purpose != Round.Purpose.SCORED:
            reasons[purpose] += 1
        elif excluded:
            reasons["by an excluded participant"] += 1
        elif of_its_match == Match.State.VOID:
            reasons["from a void match"] += 1
        elif flags:
            reasons[f"flagged as {' and '.join(flags)}"] += 1
        elif state != Run.State.CHECKED:
            reasons["not finished or not yet checked"] += 1
        else:
            reasons["reused, in a set that was dropped or is not made yet"] += 1
    return reasons.most_common()
