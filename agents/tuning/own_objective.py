"""An objective of the operator's own: a function from a table of runs to a loss."""

import hashlib
import inspect
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cached_property
from math import isfinite
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from agents.agent import AgentError
from agents.episodes import Episode, Progress, quietly
from agents.registry import run_spec
from agents.spec import AgentSpec
from agents.tuning.objectives import (
    Comparison,
    Objective,
    check_not_held_out,
    on_fresh_seeds,
    play_fresh,
)
from agents.tuning.space import Point
from analysis import own_code
from scavenge.measures import totals
from scavenge.score import score
from scavenge.setup import Setup

_RESAMPLES = 1000


class ObjectiveError(AgentError):
    """The function is at fault and no candidate, so the search stops."""


def added_objectives() -> dict[str, str]:
    """The origins in LOOKALIKE_OBJECTIVES, by name. The web picks from these alone."""
    origins = filter(None, map(str.strip, os.environ.get("LOOKALIKE_OBJECTIVES", "").split(",")))
    return {_name_in(origin): origin for origin in origins}


class OwnObjective(Objective):
    def __init__(self, setups: Sequence[Setup], origin: str) -> None:
        """The function is loaded only when it is needed, so never for checking a form."""
        check_not_held_out(setups)
        self.setups, self._origin, self._name = setups, origin, _name_in(origin)
        self.aim, self.loss_label = f"the lowest {self._name}", self._name

    @cached_property
    def identity(self) -> dict[str, str]:
        file = inspect.getsourcefile(inspect.getmodule(self._function) or inspect)
        return {"objective": hashlib.sha256(Path(str(file)).read_bytes()).hexdigest()[:16]}

    def read(self, agent: AgentSpec, episodes: Sequence[Episode]) -> Point:
        return np.array([self._loss_of(_table(agent, episodes))])

    def loss(self, reading: Point) -> float:
        return float(reading[0])

    def confirm(self, comparison: Comparison, progress: Progress) -> dict[str, Any]:
        """By a paired percentile bootstrap, since the loss may be any function of all the runs."""
        tables, runs = play_fresh(_table, self.setups, comparison, progress), comparison.runs
        draws = np.random.default_rng(abs(comparison.seed)).integers(runs, size=(_RESAMPLES, runs))
        before, after = (
            np.array([self._loss_of(table.iloc[rows]) for rows in (np.arange(runs), *draws)])
            for table in tables
        )
        change = _with_interval(after - before)
        confirmed = change["high"] < 0
        return {
            "measure": self._name,
            "runs": runs,
            "before": _with_interval(before),
            "after": _with_interval(after),
            "confirmed": confirmed,
            "statement": on_fresh_seeds(f"A lower {self._name}", change, confirmed),
        }

    @cached_property
    def _function(self) -> Callable[[pd.DataFrame], object]:
        if not re.search(r"[:.]\s*\w+$", self._origin.lower().removesuffix(".py")):
            raise ObjectiveError(f"name the function, as in {self._origin:.200}:my_loss")
        try:
            function: Callable[[pd.DataFrame], object] = own_code.load(self._origin)
        except own_code.LoadError as error:
            raise ObjectiveError(f"{self._origin} cannot be loaded: {error}") from error
        if not inspect.isfunction(function):
            raise ObjectiveError(f"{self._origin} is not a function")
        return function

    def _loss_of(self, table: pd.DataFrame) -> float:
        function = self._function
        try:
            loss = function(table.reset_index(drop=True))
        except (Exception, SystemExit) as error:
            reason = f"{self._name} raised {error!r:.300}"
            if isinstance(error, KeyError | AttributeError):
                reason += f". The runs have these columns: {', '.join(table.columns)}"
            raise ObjectiveError(reason) from error
        if not (isinstance(loss, Real) and isfinite(loss)):
            given = repr(loss) if isinstance(loss, Real | None) else f"a {type(loss).__name__}"
            raise ObjectiveError(f"{self._name} must return one finite number, and gave {given}")
        return float(loss)


def _name_in(origin: str) -> str:
    return re.split(r"[:.]", origin)[-1].strip()


def _table(
    agent: AgentSpec, episodes: Sequence[Episode], progress: Progress = quietly
) -> pd.DataFrame:
    """A row for each run. Where two have one name, a score wins, and then a measure."""
    settings = {name: each.default for name, each in agent.parameters.items()} | {**agent.settings}
    rows = []
    for _, setup, seed in episodes:
        recorder = run_spec(agent, setup, seed)
        recording = recorder.recording()
        played = totals(recording) | asdict(score(recorder.world))
        where = {"level": setup.level.name, "recording": recording}
        rows.append(asdict(setup.rules) | settings | played | where)
        progress(len(rows) / len(episodes))
    return pd.DataFrame(rows)


def _with_interval(values: Point) -> dict[str, float]:
    """The first is of the runs themselves, and the rest are of their resamples."""
    low, high = map(float, np.percentile(values[1:], [2.5, 97.5]))
    return {"value": float(values[0]), "low": low, "high": high}
