"""`lookalike analyse`, on a data frame."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from analysis.intervals import DEFAULT_METHOD, Method
from analysis.live.intervals import is_live
from analysis.live.presenting import present_partners
from analysis.presenting import Naming, present_ratings
from analysis.ratings.reading import HUMAN, read_ratings
from analysis.ratings.rows import GROUP
from analysis.ratings.text import UNCHECKED
from analysis.splits import split_verdicts
from analysis.summary import Question, Summary, summarise
from lookalike.notebooks.packages import Package, settings_of, table_in
from lookalike.notebooks.results import CONTRAST, Sources, by_source, typed
from lookalike.notebooks.tables import (
    KEY,
    TABLE,
    Table,
    as_file,
    in_pythons_words,
    refusing_plainly,
)

COLUMNS = (
    *("verdict", "mean", "low", "high", "difference", "difference_low", "difference_high"),
    *("p", "p_holm", "rank", "rank_low", "rank_high", "n", "clips", "judges", "reason"),
)

Answers = Iterable[str | float] | str | float


class Verdicts(Sources):
    """Each source's mean rating and rank, and each agent's verdict against the humans."""

    @property
    def contrasts(self) -> pd.DataFrame:
        """A row for every two agents: how far `a` is rated above `b`."""
        return typed(self.summary["contrasts"], *CONTRAST)

    @property
    def groups(self) -> pd.DataFrame:
        """The same table for each value of `by` that has enough judges. It is exploratory."""
        rows = (
            row | {"group": group["value"], "source": name}
            for group in self.summary.get("by", {}).get("groups", [])
            for name, row in group["sources"].items()
        )
        return typed(rows, "group", "source", *COLUMNS).set_index(["group", "source"])


def analyse(
    table: Table | Package,
    *,
    human: str | None = HUMAN,
    control: str | None = None,
    margin: float | None = None,
    scale: tuple[float, float] | None = None,
    interval: Literal["satterthwaite", "banerjee"] | None = None,
    by: str | None = None,
    missing: Answers = (),
    labels: Answers = (),
    key: Table | None = None,
    screen: Answers = (),
    judge: str = "judge",
    clip: str = "clip",
    source: str = "source",
    rating: str = "rating",
) -> Verdicts:
    """Gives each agent's verdict, the contrasts between agents and a ranking, from ratings.

    The intervals take in both judges and clips. Rows without a rating are left out, and so are
    those whose column `analysed` is false.

    Args:
        table: A data frame or a file (CSV or xlsx), with a row for each rating. Columns `player`
            and `set` tell which clips belong together. A package, or its table of ratings, brings
            the study's own control, margin, scale and interval, for any that you do not give.
            With `match` in place of `clip`, and `draw` and `partner`, it is a live test.
        human: The humans' source, or None if all are agents.
        control: A source that is plainly a machine. Unless judges spot it, no agent passes.
        margin: The largest difference that is equivalent. By default an eighth of the scale.
        scale: The lowest and the highest rating. By default they are inferred.
        interval: The method for the intervals.
        by: A column by which to split the verdict, into `groups`.
        missing: The codes that stand for no answer.
        labels: The answers in words, from least to most human.
        key: A table of `clip` and `source`. For a wide table, it names the columns.
        screen: The `trial_type` of jsPsych's rating screens.
        judge, clip, source, rating: The names of those columns.

    Returns:
        A data frame with a row for each source, which also has the attributes `contrasts`,
        `groups`, `notes`, `figures` and `summary`.

    Raises:
        ValueError: If the table cannot be read so. The message names the row and the cause.
    """
    table = table_in(table, "ratings")
    study = settings_of(table)
    if human == HUMAN and not study.get("has_humans", True):
        human = None
    _check(margin, scale, interval, by)
    # Sources may be coded as numbers, but the table is read as text.
    human, control = (None if each is None else str(each) for each in (human, control))
    with refusing_plainly({TABLE: table, KEY: key}):
        file = as_file(table)
        ratings = read_ratings(
            *file,
            {"judge": judge, "clip": clip, "source": source, "rating": rating},
            human,
            control,
            study.get("margin") if margin is None else margin,
            study.get("scale") if scale is None else (float(scale[0]), float(scale[1])),
            missing=_words(missing),
            labels=_words(labels),
            key=None if key is None else as_file(key, KEY),
            screens=_words(screen),
            by=by,
            method=interval or study.get("interval", DEFAULT_METHOD),
        )
    # A study's control counts even if nobody rated it: no agent can then pass.
    question = replace(
        ratings.question, control=control or study.get("control"), primary=study.get("primary")
    )
    summary: Summary = {"file": file.name, "empty_ratings": ratings.empty, "notes": ratings.notes}
    if by:
        summary["by"] = split_verdicts(ratings.table, GROUP, question, by)
    summary |= summarise(ratings.table, question)
    found = Verdicts(by_source(summary["sources"], *COLUMNS))
    found.summary, found._draw = summary, partial(_figures, ratings.table, question)
    found.notes = [in_pythons_words(note) for note in _notes(summary)]
    return found


def _check(margin: Any, scale: Any, interval: Any, by: Any) -> None:
    if margin is not None and not (_is_number(margin) and margin > 0):
        raise ValueError(f"`margin` must be a number above 0, not {margin!r}.")
    if not isinstance(by, str | None):
        raise ValueError(f"`by` takes the name of one column, not {by!r}.")
    if scale is not None and not (np.shape(scale) == (2,) and all(map(_is_number, scale))):
        raise ValueError("`scale` takes the lowest rating and the highest, as in (1, 5).")
    if interval not in (None, *get_args(Method)):
        raise ValueError(f"`interval` must be {' or '.join(get_args(Method))}, not {interval!r}.")


def _is_number(given: object) -> bool:
    return isinstance(given, Real) and math.isfinite(given)


def _words(given: Answers) -> list[str]:
    is_one = isinstance(given, str) or not isinstance(given, Iterable)
    return [str(each) for each in ([given] if is_one else given)]  # type: ignore[union-attr]


def _notes(summary: Summary) -> Iterator[str]:
    yield from summary["notes"]
    if not summary["ratings"]:
        yield "There is nothing to analyse."
        return
    control = f" The control is {summary['control']}." if summary["control"] else ""
    yield (
        "The scale is taken to run from {:g} to {:g}, ".format(*summary["scale"])
        + f"with a margin of {summary['margin']:g}.{control}"
    )
    if summary["human"] and not control:
        yield UNCHECKED
    if summary["human"] and control and summary["control"] not in summary["sources"]:
        yield "The table has no rating of the control, so no agent can pass."
    if split := summary.get("by"):
        yield from split["notes"]
        for group in filter(lambda each: each["reason"], split["groups"]):
            yield "{value} is left out of the split. {reason}".format_map(group)


def _figures(ratings: pd.DataFrame, question: Question) -> dict[str, str]:
    present = present_partners if is_live(ratings) else present_ratings
    return dict(present(ratings, question, Naming(question.human)).get("figures", {}))
