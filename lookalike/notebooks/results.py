"""What the functions give: a data frame of the sources, with the rest as its attributes."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import plotly.io

CONTRAST = ("a", "b", "difference", "low", "high", "p", "p_holm", "higher", "primary", "reason")
# Every other column holds floats. So a column has one type, however little the data can give.
COUNTS = {"n", "clips", "judges", "runs", "players", "wins", "ties", "losses"}
COUNTS |= {"rank", "rank_low", "rank_high"}
WORDS = {"source", "a", "b", "higher", "verdict", "reason", "group", "statement"}
WORDS |= {"level", "measure", "label", "direction"}
FLAGS = {"primary", "gives_away"}


class Sources(pd.DataFrame):
    """A row for each source. Selecting from it gives a plain data frame."""

    _metadata = ["notes", "summary", "_draw"]

    notes: list[str]
    """What was inferred, left out or warned of, and why a figure is missing."""
    summary: dict[str, Any]
    """All that the command's `--json` gives."""
    _draw: Callable[[], Mapping[str, str]]

    @property
    def figures(self) -> dict[str, go.Figure]:
        """Those of the command's `--html`, by name."""
        return {name: plotly.io.from_json(each) for name, each in self._draw().items()}

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *self._notes()])

    def _repr_html_(self) -> str | None:
        table = super()._repr_html_()  # type: ignore[misc]
        items = "".join(f"<li>{escape(note)}</li>" for note in self._notes())
        return table and f"{table}<ul>{items}</ul>"

    def _notes(self) -> list[str]:
        # Some methods of a data frame make another of its class, without its attributes.
        return getattr(self, "notes", [])


def typed(rows: Iterable[Mapping[str, Any]], *columns: str) -> pd.DataFrame:
    table = pd.DataFrame([[row.get(each) for each in columns] for row in rows], columns=columns)
    if "reason" in table:
        table["reason"] = table["reason"].mask(table["reason"] == "")
    kinds = dict.fromkeys(COUNTS, "Int64") | dict.fromkeys(WORDS, "str")
    kinds |= dict.fromkeys(FLAGS, "bool")
    return table.astype({name: kinds.get(name, "float") for name in columns})


def by_source(sources: Mapping[str, Mapping[str, Any]], *columns: str) -> pd.DataFrame:
    rows = ({**row, "source": name} for name, row in sources.items())
    return typed(rows, "source", *columns).set_index("source")
