from collections.abc import Callable, Sequence
from typing import Any

from django import forms

from agents import AgentError, registry
from agents.episodes import with_rules
from agents.likeness.samples import Played
from agents.regression.rules import parse_rules
from agents.tuning import (
    SCORES,
    CompletionRate,
    HighScore,
    Likeness,
    Objective,
    OwnObjective,
    Search,
)
from agents.tuning.own_objective import added_objectives
from agents.tuning.search import BUDGET, FRESH_RUNS, MOST_BUDGET, MOST_RUNS
from lab import store
from lab.context import ExperimentContext, ExperimentResult
from lab.likeness import Target, only_checking, target_of
from lab.pages import tuning_page
from lab.runs import PlayedRun
from lab.tools import fields
from lab.tools.tool import Tool
from studies.models import Study

LIKENESS, RATE = "likeness", "rate"
# Comes before the name of an objective that the operator has added.
OWN = "the lowest "
_AIMS = [
    (LIKENESS, "likeness to this study's players"),
    *((score, f"the highest {score} score") for score in SCORES),
    (RATE, "a rate of completions or wins"),
]


class Tune(Tool):
    name = page = "tune"
    title, button = "Search for better parameters", "Search"
    naming = "Search for {agent} on {challenge}"
    about = (
        "Every candidate plays the same seeds, and the winner is then checked on fresh ones. "
        "A search that is stopped, or whose worker dies, goes on from where it was."
    )
    template, shown = "report/tuning.html", staticmethod(tuning_page)

    agent = forms.ChoiceField()
    challenge = forms.ChoiceField()
    aim = forms.ChoiceField(label="Aim at", choices=_AIMS)
    rate = forms.FloatField(label="That rate, in %", required=False, min_value=0, max_value=100)
    vary = forms.CharField(
        label="Parameters to vary",
        required=False,
        max_length=500,
        help_text="Such as: hands errors raiders curiosity=0..0.5. By default, all of the agent's.",
    )
    rules = fields.rules_field("defenders=3 double_damage=1")
    save_as = fields.AgentName("Save the winner as", required=False)
    budget = forms.IntegerField(label="Candidates", initial=BUDGET, max_value=MOST_BUDGET)
    runs = forms.IntegerField(label="Runs for each", initial=20, min_value=1, max_value=MOST_RUNS)
    fresh_runs = forms.IntegerField(
        label="Fresh runs for the check",
        initial=FRESH_RUNS,
        help_text="Likeness is checked on half of the players instead.",
    )
    seed = fields.seed_field()

    def prepare(self) -> None:
        self.offer("agent", fields.agent_choices(self.study))
        self.offer("challenge", fields.challenge_choices(self.study))
        self.offer("aim", [*_AIMS, *((OWN + name, OWN + name) for name in added_objectives())])
        aim = SCORES[0] if fields.lack_of_runs(self.study) else LIKENESS
        self.initial = {"aim": aim, "save_as": fields.suggested_name(self.study, "tuned")}

    def check(self, options: dict[str, Any]) -> None:
        if (options["aim"] == RATE) != (options["rate"] is not None):
            raise AgentError("Give a rate if you aim at one, and only then")
        if options["save_as"]:
            store.check_name(options["save_as"], self.study)
        options["agent"] = registry.versioned_name(options["agent"])
        _search(self.study, options, list)

    @classmethod
    def work(cls, context: ExperimentContext) -> ExperimentResult:
        search = _search(context.study, context.options, context.same_runs)
        search.resume(context.state)
        result, name = search.run(context.progress, context.keep), context.options["save_as"]
        return ExperimentResult(
            f"{result['agent']}, towards {result['aim']}. {result['confirmation']['statement']}",
            result,
            search.saved_agent(result, name) if name and result["settings"] else None,
            only_checked_on=only_checking(search.objective),
        )


def _search(
    study: Study, options: dict[str, Any], read: Callable[[Sequence[PlayedRun]], list[PlayedRun]]
) -> Search:
    agent, aim, challenge = registry.find(options["agent"]), options["aim"], options["challenge"]
    rules = parse_rules(options.get("rules", ""))
    setups = with_rules(fields.setups_in(study, challenge), rules)
    objective: Objective
    if aim == LIKENESS:
        if rules:
            raise AgentError("For likeness, the rules are those that the players had")
        target = Target(read(target_of(study, agent.info.goals, challenge).runs))
        objective = Likeness([Played(r.player, r.recording) for r in target.runs], target.name)
    elif aim == RATE:
        objective = CompletionRate(setups, options["rate"] / 100)
    elif aim.startswith(OWN):
        if not (origin := added_objectives().get(name := aim.removeprefix(OWN))):
            raise AgentError(f"{name} is no longer in LOOKALIKE_OBJECTIVES")
        objective = OwnObjective(setups, origin)
    else:
        objective = HighScore(setups, aim)
    sizes = {name: options[name] for name in ("budget", "runs", "fresh_runs", "seed")}
    return Search(agent, objective, options["vary"].replace(",", " ").split(), **sizes)
