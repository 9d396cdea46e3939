"""What judges said of two clips: a choice in a pair, or two places of an order."""

import numpy as np
import pandas as pd

from replays.models import HUMAN
from studies.design.judging import TRIAL_TYPES

# What `pairs_in` needs of a showing, besides its trial, side, source, clip, same_run, set, player.
ANSWER_FIELDS = {
    "trial_type": "trial__kind",
    "chosen_side": "trial__choice__showing__side",
    "answer": "answer",
}


def pairs_in(showings: pd.DataFrame) -> pd.DataFrame:
    """One row for every two showings of a trial that has a `Choice`.

    Its other columns are the agent's if an agent met a human, and else the left clip's.
    """
    showings = showings.reset_index(drop=True)
    sides = showings[["trial", "side"]].reset_index()
    met = sides.merge(sides, on="trial").query("side_x < side_y")
    showings["place"], in_lineup = _places(showings)
    left, right = (showings.loc[met[at]].reset_index(drop=True) for at in ("index_x", "index_y"))

    left_is_human, right_is_human = left["source"] == HUMAN, right["source"] == HUMAN
    left_won, tied = left["place"] < right["place"], left["place"] == right["place"]
    about_right = left_is_human & ~right_is_human
    in_verdict = (left_is_human != right_is_human) & ~in_lineup[met["index_x"]]
    human_won = left_won == left_is_human
    pairs = left.mask(about_right, right, axis=0).assign(
        left=left["source"],
        right=right["source"],
        winner=np.select([tied, left_won], ["tie", "left"], "right"),
        left_clip=left["clip"],
        right_clip=right["clip"],
        left_same_run=left["same_run"],
        right_same_run=right["same_run"],
        player=left["player"].where(left_is_human, right["player"]),
        chosen_side=left["side"].where(left_won, right["side"]).astype(object).mask(tied, None),
        correct=human_won.astype(object).where(in_verdict & ~tied, None),
        # Someone who cannot tell would have guessed right half of the time.
        correct_score=human_won.astype(float).mask(tied, 0.5).where(in_verdict),
    )
    # The two clips of a pair of humans are from two sets.
    for name in {"analysed"} & {*pairs}:
        pairs[name] = left[name] & right[name]
    for name in {"simulated", "simulated_clip"} & {*pairs}:
        pairs[name] = left[name] | right[name]
    # Two clips of a lineup that were both passed over have not been compared.
    return pairs[~(tied & in_lineup[met["index_x"]])].drop(columns=["answer", "place"])


def _places(showings: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each clip's place in its trial, and whether that is a lineup. One not chosen comes second."""
    lineups = [name for name, kind in TRIAL_TYPES.items() if kind.clips == "all"]
    in_lineup = showings["trial_type"].isin(lineups).to_numpy()
    places = np.where(showings["chosen_side"] == showings["side"], 1, 2)
    given = zip(showings.loc[in_lineup, "answer"], places[in_lineup], strict=True)
    places[in_lineup] = [answer.get("place", place) for answer, place in given]
    return places, in_lineup
