"""`lookalike rank`, on a data frame."""

from functools import partial

import pandas as pd

from analysis.pairs.presenting import as_page
from analysis.pairs.reading import read_pairs
from analysis.pairs.summary import Summary, summarise_pairs
from lookalike.notebooks.packages import Package, settings_of, table_in
from lookalike.notebooks.results import CONTRAST, Sources, by_source, typed
from lookalike.notebooks.tables import TABLE, Table, as_file, refusing_plainly

COLUMNS = (
    *("rank", "rank_low", "rank_high", "strength", "low", "high", "win_rate"),
    *("n", "wins", "ties", "losses", "judges"),
)


class Ranking(Sources):
    """Each source's rank, strength in log odds and win rate, the best first."""

    @property
    def contrasts(self) -> pd.DataFrame:
        """A row for every two sources: how much stronger `a` is than `b`."""
        return typed(self.summary["contrasts"], *CONTRAST)

    @property
    def win_rates(self) -> pd.DataFrame:
        """How often each row's source beat each column's. Empty where they never met."""
        wins = self.summary["wins"]
        rates = [[wins[a].get(b, {}).get("win_rate") for b in wins] for a in wins]
        return pd.DataFrame(
            rates, pd.Index(list(wins), name="source"), pd.Index(list(wins), name="against"), float
        )


def rank(table: Table | Package) -> Ranking:
    """Ranks sources from choices between pairs, by the Bradley-Terry model with ties.

    No human is needed. The intervals take in both judges and clips, and a tie counts as half a win
    in a win rate. What the pairs cannot tell is empty, and `notes` says why.

    Args:
        table: A data frame or a file (CSV or xlsx) with the columns `judge`, `left`, `right` and
            `winner`, which is "left", "right", "tie" or a source's name. Name the clips under
            `left_clip` and `right_clip` if you can. Or a package, for its table of choices.

    Returns:
        A data frame with a row for each source, which also has the attributes `contrasts`,
        `win_rates`, `notes`, `figures` and `summary`.

    Raises:
        ValueError: If the table cannot be read so. The message names the row and the cause.
    """
    table = table_in(table, "choices")
    with refusing_plainly({TABLE: table}):
        pairs = read_pairs(as_file(table))
        summary = summarise_pairs(pairs.table, settings_of(table).get("pair_primary"))
    summary["notes"] = pairs.notes + summary["notes"]
    found = Ranking(by_source(summary["sources"], *COLUMNS))
    found.summary, found.notes = summary, list(summary["notes"])
    found._draw = partial(_figures, summary)
    return found


def _figures(summary: Summary) -> dict[str, str]:
    return dict(as_page(summary)["figures"])
