from collections.abc import Mapping
from typing import Any

from django import forms

from agents import AgentError, registry
from agents.builtin.policies.model import unpack
from agents.episodes import Progress, draw_episodes, part_of, setups_of
from agents.reinforcement.training import MAX_STEPS, ROUND, STEPS, check_request, reinforce
from agents.spec import AgentSpec
from analysis.figures.training import completion
from lab import store
from lab.context import ExperimentContext, ExperimentResult
from lab.tools.fields import AgentName, seed_field, suggested_name
from lab.tools.tool import Tool, as_sentence
from scavenge.score import score

FRESH_RUNS = 20


class Reinforce(Tool):
    name = page = "reinforce"
    title, button = "Learn to sneak from reward alone", "Train"
    naming = "Policy {save_as}"
    about = (
        "A policy learns the levels of sneak by trial and error, and then plays fresh seeds "
        "beside the hand-written agent. It uses none of this study's data."
    )
    template, file_ending = "console/lab/reinforce.html", ".onnx"

    save_as = AgentName("Save it as")
    kind = forms.ChoiceField(
        label="The policy steers",
        choices=[("hybrid", "only near guards (hybrid)"), ("pure", "all the time (pure)")],
    )
    steps = forms.IntegerField(
        label="Choices to learn from", initial=STEPS, min_value=ROUND, max_value=MAX_STEPS
    )
    seed = seed_field()

    def prepare(self) -> None:
        self.initial = {"save_as": suggested_name(self.study, "policy")}

    def obstacle(self) -> str:
        try:
            check_request("a-policy", "hybrid")
        except AgentError as error:
            return f"Ask whoever runs this server: {as_sentence(error)}"
        return ""

    def check(self, options: dict[str, Any]) -> None:
        store.check_name(options["save_as"], self.study)

    @classmethod
    def work(cls, context: ExperimentContext) -> ExperimentResult:
        name, kind, steps, seed = (context.options[key] for key in cls.base_fields)
        agent = reinforce(name, kind, steps, seed, part_of(context.progress, 0, 0.9))
        ours = _completed(registry.spec_of(agent), seed, part_of(context.progress, 0.9, 0.95))
        theirs = _completed(registry.find(agent.base), seed, part_of(context.progress, 0.95, 1))
        headline = (
            f"The {kind} policy got out in {sum(ours.values())} of {FRESH_RUNS * len(ours)} fresh "
            f"runs, and the hand-written {agent.base} in {sum(theirs.values())}."
        )
        completed = {f"the {kind} policy": ours, agent.base: theirs}
        found = {"training": agent.provenance, "runs": FRESH_RUNS, "completed": completed}
        return ExperimentResult(headline, found, agent, unpack(agent.model or {}))

    @staticmethod
    def shown(result: Mapping[str, Any]) -> dict[str, Any]:
        figure = completion(result["completed"], result["runs"])
        return {"result": result, "figure": figure.to_json()}


def _completed(agent: AgentSpec, seed: int, progress: Progress) -> dict[str, int]:
    """By level."""
    setups = setups_of("sneak")
    episodes = draw_episodes(setups, FRESH_RUNS * len(setups), f"policy/{seed}")
    counts = {setup.level.name: 0 for setup in setups}
    for number, (_, setup, own_seed) in enumerate(episodes, 1):
        world = registry.run_spec(agent, setup, own_seed).world
        counts[setup.level.name] += score(world).completion
        progress(number / len(episodes))
    return counts
