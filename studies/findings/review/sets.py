"""The mean rating of every clip, by set, and whether one player makes the result."""

from typing import Any

import pandas as pd

from analysis.verdict import LEAST_PLAYERS
from studies.counted import analysed_members
from studies.findings.covered import Covered
from studies.findings.judgments import naming_of, question_of
from studies.findings.review.comparisons import (
    across_groups,
    comparison_label,
    main_comparisons,
    means_of,
)

# The first that joined the pool. The data package has the rest.
MOST_SETS = 60


def ratings_by_set(covered: Covered, ratings: pd.DataFrame) -> dict[str, Any] | None:
    """None unless some set has several rated clips, and in a package for open sharing."""
    if covered.for_sharing or not (ratings.groupby("set")["source"].nunique() > 1).any():
        return None
    study, question, naming = covered.study, question_of(covered.study), naming_of(covered.study)
    members = analysed_members(study).order_by("pk")
    level_of = dict(members.values_list("clip_set", "run__level__name"))
    player_of = dict(
        members.filter(source=question.human).exclude(player="").values_list("clip_set", "player")
    )
    rated = set(ratings["set"])
    sets = [each for each in level_of if each in rated]
    # Numbered for this table alone, so that it leads to nobody's other data.
    players = dict.fromkeys(player_of[each] for each in sets if each in player_of)
    number_of = {player: number for number, player in enumerate(players, 1)}
    sources = question.ordered(ratings)
    has_players = len(players) >= LEAST_PLAYERS and player_of.keys() >= set(sets)
    pairs = main_comparisons(question, sources) if has_players else []
    by_player = ratings.assign(player=ratings["set"].map(player_of))
    across = across_groups(by_player, ["player"], pairs) if pairs else []
    return {
        "sources": [naming.human if name == question.human else name for name in sources],
        "sets": [
            {
                "level": level_of[each],
                "player": number_of[player_of[each]] if each in player_of else None,
                "means": means_of(ratings[ratings["set"] == each], sources),
            }
            for each in sets[:MOST_SETS]
        ],
        "not_shown": len(sets[MOST_SETS:]),
        "across_players": [
            {"label": comparison_label(*pair, naming), "is_primary": pair == question.primary}
            | each
            for pair, each in zip(pairs, across, strict=True)
        ],
    }
