"""Joining a package's tables into one table of paths."""

from collections.abc import Mapping

import pandas as pd

from analysis.ratings.reading import HUMAN
from replays.paths import SAMPLES_PER_SECOND
from replays.units import TICKS_PER_SECOND

COLUMNS = ["run", "source", "player", "level", "t", "x", "y", "simulated"]


def paths_on_show(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The stretches that the report's automatic judge reads.

    As there, an agent's run bears the name of its set's player, so both are held out together.
    """
    runs, sets = tables["runs"].set_index("run"), tables["sets"]
    clips = tables["clips"].join(runs[["level", "analysed"]], on="run")
    left_out = {*sets["set"][sets["dropped_because"].notna()], *clips["set"][~clips["analysed"]]}
    clips = clips[~clips["set"].isin(left_out)]
    players = clips[clips["source"] == HUMAN].set_index("set")["player"]
    clips = clips.assign(player=clips["set"].map(players).astype("str"))
    clips = clips.sort_values(["set", "source"]).drop_duplicates(["run", "source"])

    paths = clips.merge(tables["trajectories"][["run", "t", "x", "y"]], on="run")
    first, last = (
        paths[tick] * SAMPLES_PER_SECOND // TICKS_PER_SECOND for tick in ("start_tick", "end_tick")
    )
    shown = (paths["t"] * SAMPLES_PER_SECOND).round().between(first, last)
    return paths.loc[shown, COLUMNS].reset_index(drop=True)
