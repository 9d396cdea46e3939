from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from agents import AgentError, registry
from agents.builtin.policies.model import unpack
from agents.episodes import Progress, draw_episodes, part_of, setups_of
from agents.regression.rules import parse_rules
from agents.reinforcement.training import MAX_STEPS, ROUND, STEPS, check_request, reinforce
from agents.spec import AgentSpec
from analysis.figures.training import completion
from lab import store
from lab.context import ExperimentContext, ExperimentResult
from lab.tools import fields
from lab.tools.tool import Tool, as_sentence
from scavenge.score import score
from scavenge.setup import Setup

FRESH_RUNS = 20


class Reinforce(Tool):
    name = page = "reinforce"
    title, button = "Learn from reward alone", "Train"
    naming = "Policy {save_as}"
    about = (
        "A policy learns sneak or defend by trial and error, and then plays fresh seeds "
        "beside the hand-written agent. It uses none of this study's data."
    )
    template, file_ending = "console/lab/reinforce.html", ".onnx"

    save_as = fields.AgentName("Save it as")
    challenge = forms.ChoiceField(
        choices=[("sneak", "sneak"), ("defend", "defend, with one policy for the whole squad")]
    )
    rules = fields.rules_field("double_damage=1, for defend")
    kind = forms.ChoiceField(
        label="The policy steers",
        choices=[("hybrid", "beside hand-written code (hybrid)"), ("pure", "every key (pure)")],
    )
    steps = forms.IntegerField(
        label="Choices to learn from", initial=STEPS, min_value=ROUND, max_value=MAX_STEPS
    )
    seed = fields.seed_field()

    def prepare(self) -> None:
        self.initial = {"save_as": fields.suggested_name(self.study, "policy")}

    def obstacle(self) -> str:
        try:
            check_request("a-policy", "hybrid")
        except AgentError as error:
            return f"Ask whoever runs this server: {as_sentence(error)}"
        return ""

    def check(self, options: dict[str, Any]) -> None:
        store.check_name(options["save_as"], self.study)
        check_request("a-policy", options["kind"], **_game(options))

    @classmethod
    def work(cls, context: ExperimentContext) -> ExperimentResult:
        options, progress, game = context.options, context.progress, _game(context.options)
        name, kind, steps, seed = (options[key] for key in ("save_as", "kind", "steps", "seed"))
        agent = reinforce(name, kind, steps, seed, part_of(progress, 0, 0.9), **game)
        setups = setups_of(**game)
        ours = _completed(registry.spec_of(agent), setups, seed, part_of(progress, 0.9, 0.95))
        theirs = _completed(registry.find(agent.base), setups, seed, part_of(progress, 0.95, 1))
        did = "kept the shelter" if game["challenge"] == "defend" else "got out"
        headline = (
            f"The {kind} policy {did} in {sum(ours.values())} of {FRESH_RUNS * len(ours)} fresh "
            f"runs, and the hand-written {agent.base} in {sum(theirs.values())}."
        )
        completed = {f"the {kind} policy": ours, agent.base: theirs}
        found = {"training": agent.provenance, "runs": FRESH_RUNS, "completed": completed}
        return ExperimentResult(headline, found, agent, unpack(agent.model or {}))

    @staticmethod
    def shown(result: Mapping[str, Any]) -> dict[str, Any]:
        figure = completion(result["completed"], result["runs"])
        return {"result": result, "figure": figure.to_json()}


def _game(options: Mapping[str, Any]) -> dict[str, Any]:
    """An experiment that an earlier release queued has neither option."""
    rules = parse_rules(options.get("rules", ""))
    return {"challenge": options.get("challenge", "sneak"), "rules": rules}


def _completed(
    agent: AgentSpec, setups: Sequence[Setup], seed: int, progress: Progress
) -> dict[str, int]:
    """By level."""
    episodes = draw_episodes(setups, FRESH_RUNS * len(setups), f"policy/{seed}")
    counts = {setup.level.name: 0 for setup in setups}
    for number, (_, setup, own_seed) in enumerate(episodes, 1):
        world = registry.run_spec(agent, setup, own_seed).world
        counts[setup.level.name] += score(world).completion
        progress(number / len(episodes))
    return counts
