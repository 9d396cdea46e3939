from collections.abc import Mapping
from typing import Any

from django import forms

from agents.training.training import LEAST_RUNS, MOST_GAIL_RUNS, MOST_REWARD_RUNS, Plan, train
from agents.training.wording import sentences
from analysis.figures.training import figures
from analysis.skill import FEWEST_GROUPS
from lab import store
from lab.context import ExperimentContext, ExperimentResult
from lab.demonstrations import demonstrations
from lab.runs import human_rounds
from lab.tools.fields import AgentName, lack_of_runs, seed_field, suggested_name
from lab.tools.tool import Tool


class Train(Tool):
    name = page = "train"
    title, button = "Teach an agent to choose as the players do", "Train"
    naming = "Training of {save_as}"
    about = (
        "context-guided learns what to do next, and which item to fetch, from this study's "
        "completed runs in houses. Whole players and levels are held out to test it."
    )
    template = "console/lab/train.html"

    save_as = AgentName("Save it as")
    groups = forms.TypedChoiceField(
        label="Learn from",
        coerce=int,
        choices=[
            (1, "the top skill group"),
            *((count, f"the top {count} skill groups") for count in (2, 3)),
            (0, "all players"),
        ],
    )
    reward = forms.IntegerField(
        label="Runs to learn from reward",
        initial=0,
        min_value=0,
        max_value=MOST_REWARD_RUNS,
        help_text="Afterwards. It may score more, and be less like the players.",
    )
    gail = forms.IntegerField(
        label="Runs for GAIL",
        initial=0,
        min_value=0,
        max_value=MOST_GAIL_RUNS,
        required=False,
        help_text="Adversarial imitation, done last: it rewards choices like the players'.",
    )
    seed = seed_field()
    hands = forms.BooleanField(label="Fit hands to the same runs", initial=True, required=False)
    errors_too = forms.BooleanField(
        label="Fit errors to the same runs", initial=True, required=False
    )

    def prepare(self) -> None:
        self.initial = {"save_as": suggested_name(self.study, "guided")}
        # The top group of so few would be refused as too small.
        if human_rounds(self.study).count() < FEWEST_GROUPS * LEAST_RUNS:
            self.initial["groups"] = 0

    def obstacle(self) -> str:
        return lack_of_runs(self.study)

    def check(self, options: dict[str, Any]) -> None:
        store.check_name(_plan(options).name, self.study)
        demonstrations(self.study, options["groups"] or None)

    @classmethod
    def work(cls, context: ExperimentContext) -> ExperimentResult:
        runs, source = demonstrations(context.study, context.options["groups"] or None)
        context.reads({run.player for run in runs})
        agent = train(runs, source, _plan(context.options), context.progress).agent
        return ExperimentResult(next(sentences(agent.provenance)), agent.provenance, agent)

    @staticmethod
    def shown(result: Mapping[str, Any]) -> dict[str, Any]:
        drawn = [(title, figure.to_json()) for title, figure in figures(result).items()]
        return {"result": result, "sentences": list(sentences(result)), "figures": drawn}


def _plan(options: dict[str, Any]) -> Plan:
    return Plan(
        options["save_as"],
        options["reward"],
        options["hands"],
        options["seed"],
        gail_runs=options.get("gail") or 0,
        # A form has its own `errors`.
        errors=options.get("errors_too", False),
    )
