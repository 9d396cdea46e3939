import json
import re
from collections.abc import Mapping
from typing import Any

from django import forms

from agents import registry
from agents.comparison import Plan, compare, plan, read_conditions
from agents.playing import playable
from lab.comparison_page import comparison_page
from lab.context import ExperimentContext, ExperimentResult
from lab.tools import fields
from lab.tools.tool import Tool
from scavenge.challenges import CHALLENGES
from studies.models import Study


class CompareConditions(Tool):
    name = page = "compare"
    title, button, file_ending = "Compare agents and rules", "Compare", ".json"
    # Cut to fit the study's log.
    naming = "Comparison on {challenge}: {conditions:.300}"
    about = (
        "Every condition plays the same levels and seeds. You get scores with paired tests, "
        "heatmaps, gatherings and predictability. It needs no participants."
    )
    template = "report/comparison.html"

    conditions = forms.CharField(
        widget=forms.Textarea({"rows": 4, "spellcheck": "false"}),
        max_length=4000,
        help_text="One on each line: an agent, and any rules to change, such as: "
        "reference+hands top_speed=180. All are listed below.",
    )
    variants = forms.CharField(
        label="Also play each of them with",
        widget=forms.Textarea({"rows": 4, "spellcheck": "false"}),
        required=False,
        max_length=2000,
        help_text="One change of rules on each line, such as bag_weight=6 in a "
        "house, or double_damage=1 in defend.",
    )
    challenge = forms.ChoiceField()
    runs = forms.IntegerField(
        label="Runs on each level",
        initial=plan.RUNS,
        min_value=plan.LEAST_RUNS,
        max_value=plan.MOST_RUNS,
    )
    within = forms.FloatField(
        label="Distance of a gathering, in tiles",
        initial=plan.WITHIN,
        min_value=plan.LEAST_WITHIN,
        max_value=plan.MOST_WITHIN,
    )
    seed = fields.seed_field()
    all_pairs = forms.BooleanField(
        label="Compare every pair",
        required=False,
        help_text="Otherwise each condition is compared with the first that has its agent, "
        "and the first that has its rules.",
    )

    def prepare(self) -> None:
        self.offer("challenge", fields.challenge_choices(self.study))
        pool = self.study.design.pool
        self.initial = {"conditions": "\n".join(pool.agents[:4] if pool else [])}

    def check(self, options: dict[str, Any]) -> None:
        _plan(self.study, options)
        # The worker plays the versions that were the latest when it was asked.
        asked = read_conditions(_lines(options["conditions"]), [], registry.find)
        options["conditions"] = "; ".join(condition.name for condition in asked)
        options["variants"] = "; ".join(_lines(options["variants"]))

    @classmethod
    def work(cls, context: ExperimentContext) -> ExperimentResult:
        result = compare(_plan(context.study, context.options), progress=context.progress)
        return ExperimentResult(result["statement"], result, file=json.dumps(result).encode())

    @staticmethod
    def shown_on(result: Mapping[str, Any], level: str) -> dict[str, Any]:
        """A page draws the maps of one level: this one, or else the first."""
        names = [each["name"] for each in result["levels"]]
        return comparison_page(result, [level if level in names else names[0]])


def agents_by_challenge() -> dict[str, list[str]]:
    """The built-in and added ones that can play each."""
    return {
        name: [info.name for info in registry.infos() if challenge.goal in playable(info.goals)]
        for name, challenge in CHALLENGES.items()
    }


def _plan(study: Study, options: Mapping[str, Any]) -> Plan:
    texts, variants = _lines(options["conditions"]), _lines(options["variants"])
    return Plan(
        options["challenge"],
        fields.setups_in(study, options["challenge"]),
        read_conditions(texts, variants, registry.find),
        **{name: options[name] for name in ("runs", "seed", "within", "all_pairs")},
    )


def _lines(text: str) -> list[str]:
    return [line.strip() for line in re.split(r"[\n;]", text) if line.strip()]
