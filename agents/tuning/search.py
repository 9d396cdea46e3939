"""One search: over the whole space, then around the best point, then the check on fresh seeds."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from agents.agent import AgentError
from agents.episodes import Progress, changed_rules, check_count, draw_episodes, part_of, quietly
from agents.playing import check_fit
from agents.saved import SavedAgent
from agents.spec import AgentSpec
from agents.tuning.likeness import Likeness
from agents.tuning.objectives import Comparison, Objective
from agents.tuning.optimisers import Spent, cobyla, match, mlsl
from agents.tuning.own_objective import ObjectiveError
from agents.tuning.space import Point, Settings, Space, foes_in
from agents.tuning.state import Stage, State, Trial, resume

FORMAT = 1
BUDGET, FRESH_RUNS = 80, 100
MOST_BUDGET, MOST_RUNS = 2000, 5000
_GLOBAL_SHARE = 0.4


class Search:
    def __init__(
        self,
        agent: AgentSpec,
        objective: Objective,
        vary: Sequence[str] = (),
        *,
        budget: int = BUDGET,
        runs: int | None = None,
        fresh_runs: int = FRESH_RUNS,
        seed: int = 0,
    ) -> None:
        """Checks the request and plays nothing. `budget` counts candidates, of `runs` runs each."""
        for setup in objective.setups:
            check_fit(agent.name, agent.info.goals, setup)
        self.space = Space(agent, objective.setups[0], vary)
        rules = [each.name for each in self.space.dimensions if each.is_rule]
        if rules and isinstance(objective, Likeness):
            raise AgentError(f"{rules[0]} is a rule: for likeness, the rules are the target's")
        runs = objective.usual_runs if runs is None else runs
        searched = f"{len(self.space)} parameter{'s' * (len(self.space) > 1)}"
        check_count(f"for {searched}, the budget", budget, 2 * len(self.space) + 4, MOST_BUDGET)
        check_count("runs", runs, 1, MOST_RUNS)
        check_count("fresh runs", fresh_runs, 10, MOST_RUNS)
        self._agent, self.objective = agent, objective
        self._budget, self._fresh_runs, self._seed = budget, fresh_runs, seed
        self._episodes = draw_episodes(objective.setups, runs, f"search/{seed}")
        self._trials: list[Trial] = []

    @property
    def question(self) -> dict[str, str]:
        """The budget is no part of it, so a search can be resumed with a larger one."""
        objective = self.objective
        conditions = [(each.goal, each.level.hash, each.rules) for each in objective.setups]
        return {
            "agent": _digest([self._agent.name, self._agent.resolved().name, self._agent.model]),
            "aim": objective.aim,
            "target runs": objective.fingerprint if isinstance(objective, Likeness) else "",
            "levels or rules": _digest(conditions),
            "parameters": _digest(self.space.dimensions),
            "runs": str(len(self._episodes)),
            "seed": str(self._seed),
            **objective.identity,
        }

    @property
    def fingerprint(self) -> str:
        return _digest(self.question)

    @property
    def done(self) -> int:
        return len(self._trials)

    def resume(self, state: str) -> None:
        """Takes what `run` last gave to `keep`."""
        names = {each.name for each in self.space.dimensions}
        self._trials = resume(state, self.question, names).trials

    def run(
        self, progress: Progress = quietly, keep: Callable[[str], object] | None = None
    ) -> dict[str, Any]:
        """`keep` is given the state after each candidate."""
        searched = self._budget * len(self._episodes)
        share = searched / (searched + 2 * self._fresh_runs)
        self._keep, self._progress = keep, part_of(progress, 0, share)
        if all(trial.stage == "global" for trial in self._trials):
            limit = round(self._budget * _GLOBAL_SHARE)
            mlsl(partial(self._loss_at, "global", limit), self.space.start, max(limit // 2, 4))
        has_a_target = self._residuals(self._ranked("global")[0]) is not None
        winner = self._match() if has_a_target else self._descend()
        comparison = Comparison(self._agent, self.space, winner, self._fresh_runs, self._seed)
        confirmation = self.objective.confirm(comparison, part_of(progress, share, 1))
        return self._result(winner, confirmation)

    def saved_agent(self, result: dict[str, Any], name: str) -> SavedAgent:
        kept = ("aim", "agent", "budget", "runs", "seed", "parameters", "rules", "confirmation")
        provenance = {"made_by": "tune"} | {key: result[key] for key in kept}
        winner = {each["name"]: each["best"] for each in result["parameters"]}
        return SavedAgent.of(self.space.agent_with(winner), name, provenance)

    def _descend(self) -> Settings:
        for trial in self._ranked("global"):
            start = self.space.point_of(trial.settings)
            cobyla(partial(self._loss_at, "local", self._budget), start)
            if self.done >= self._budget:
                break
        return self._ranked("global", "local")[0].settings

    def _match(self) -> Settings:
        def read(point: Point) -> Point | None:
            trial = self._trial("local", MOST_BUDGET * 2, point)
            return None if trial.failure else self._residuals(trial)

        known = [
            (self.space.point_of(trial.settings), residuals)
            for trial in self._ranked("global")
            if (residuals := self._residuals(trial)) is not None
        ]
        steps = self._budget - sum(trial.stage == "global" for trial in self._trials)
        return self.space.settings_at(match(read, known, steps, self._seed))

    def _ranked(self, *stages: Stage) -> list[Trial]:
        """Of equals, the smallest change comes first."""
        trials = [each for each in self._trials if each.stage in stages and not each.failure]
        if not trials:
            raise AgentError(f"every candidate failed: {self._trials[0].failure}")

        def change(trial: Trial) -> float:
            return float(np.linalg.norm(self.space.point_of(trial.settings) - self.space.start))

        return sorted(trials, key=lambda trial: (self._loss(trial), change(trial)))

    def _loss_at(self, stage: Stage, limit: int, point: Point) -> float:
        trial = self._trial(stage, limit, point)
        if not trial.failure:
            return self._loss(trial)
        earlier = self._trials[: self._trials.index(trial)]
        return 1 + max((self._loss(each) for each in earlier if not each.failure), default=0)

    def _loss(self, trial: Trial) -> float:
        return self.objective.loss(np.array(trial.reading))

    def _residuals(self, trial: Trial) -> Point | None:
        return self.objective.residuals(np.array(trial.reading))

    def _trial(self, stage: Stage, limit: int, point: Point) -> Trial:
        settings = self.space.settings_at(point)
        if old := next((each for each in self._trials if each.settings == settings), None):
            return old
        if self.done >= limit:
            raise Spent
        agent = self.space.agent_with(settings)
        episodes = self.space.episodes_with(settings, self._episodes)
        try:
            reading = self.objective.read(agent, episodes).round(6).tolist()
            trial = Trial(stage=stage, settings=settings, reading=reading)
        except ObjectiveError:
            raise
        except AgentError as error:
            trial = Trial(stage=stage, settings=settings, failure=str(error))
        self._trials.append(trial)
        if self._keep:
            self._keep(State(question=self.question, trials=self._trials).model_dump_json())
        self._progress(min(self.done / self._budget, 1))
        return trial

    def _result(self, winner: Settings, confirmation: dict[str, Any]) -> dict[str, Any]:
        dimensions, rules = self.space.dimensions, self.space.rules_in(winner)
        return {
            "format": FORMAT,
            "agent": self._agent.name,
            "aim": self.objective.aim,
            "loss_label": self.objective.loss_label,
            "budget": self._budget,
            "runs": len(self._episodes),
            "seed": self._seed,
            "parameters": [d._asdict() | {"best": (winner | rules)[d.name]} for d in dimensions],
            "settings": {name: value for name, value in winner.items() if name not in rules},
            "rules": rules,
            "fixed_rules": {
                name: value
                for name, value in changed_rules(self.objective.setups[0]).items()
                if rules and name not in rules
            },
            "foes": foes_in(self.objective.setups[0]),
            "confirmation": confirmation,
            "trials": [
                trial.model_dump(exclude={"reading"})
                | {"loss": None if trial.failure else self._loss(trial)}
                for trial in self._trials
            ],
        }


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
