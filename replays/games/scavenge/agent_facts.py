"""The values that an agent of our game plays with, and how it came by them."""

from collections.abc import Iterator
from contextlib import suppress

from agents import errors, hands, registry
from agents.builtin.guided import ContextGuided
from agents.builtin.guided.agent import SHIPPED
from agents.saved import SavedAgent
from agents.spec import LAYERS, AgentSpec
from agents.training.wording import sentences
from replays.games.agent_facts import AgentFacts

# How `train` ends the name of an agent whose runs it learned from.
AS_PLAYERS = ", each run as one player"


def facts_of(name: str) -> AgentFacts:
    spec = registry.find(name)
    plain = spec.resolved()
    values = {key: plain.settings.get(key, each.default) for key, each in plain.parameters.items()}
    of_hands = {key: values.pop(key) for key in hands.PARAMETERS if plain.hands}
    of_errors = {key: values.pop(key) for key in errors.PARAMETERS if plain.errors}
    lineage = list(_lineage(spec))
    training = [*_training(spec, lineage)]
    adjusted = _adjusted(spec, values, of_hands)
    if training and of_hands:
        training += _of_hands(of_hands, adjusted)
    if training and of_errors == {key: each.default for key, each in errors.PARAMETERS.items()}:
        training.append("The errors have their default values, which were fitted to nobody.")
    levels = (agent.provenance.get("levels") for agent in lineage)
    names = {str(level) for each in levels if isinstance(each, list | dict) for level in each}
    modelled = next((agent for agent in lineage if agent.model), None)
    return AgentFacts(
        values,
        of_hands,
        training,
        sorted(names),
        plain.info.versioned_name,
        adjusted,
        is_learned=bool(modelled),
        learned_from=str(modelled.provenance.get("source", "")).removesuffix(AS_PLAYERS)
        if modelled
        else "",
        errors=of_errors,
    )


def story_of(agent: SavedAgent) -> list[str]:
    """How it was made. Empty if its provenance, which is free in form, does not tell."""
    if (story := _making_of(agent)) and isinstance(seed := agent.provenance.get("seed"), int):
        story.append(f"It was made with the seed {seed}.")
    return story


def _making_of(agent: SavedAgent) -> list[str]:
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        match agent.provenance:
            case {"made_by": "train"}:
                fitted = [
                    f"Its {layer} were fitted to the same runs."
                    for layer in LAYERS
                    if layer in agent.provenance
                ]
                return [*sentences(agent.provenance), *fitted]
            case {"made_by": "tune", "agent": start, "aim": aim, "confirmation": confirmation}:
                return [f"Tuned from {start}, towards {aim}.", str(confirmation["statement"])]
            case {"method": str(method), "kind": kind, "steps": int(steps)}:
                return [f"A {kind} policy, after {steps:,} steps of {method}."]
    return []


def _lineage(spec: AgentSpec) -> Iterator[SavedAgent]:
    """Itself if it is a saved agent, those that it was made from, and a model that ships."""
    name, seen = spec.info.versioned_name if spec.recipe else "", set()
    while name and name not in seen and (saved := _saved(name)):
        yield saved
        seen.add(name)
        name = saved.parent
    if spec.model is None and spec.resolved().info.name == ContextGuided.name:
        yield SavedAgent.read(SHIPPED)


def _saved(name: str) -> SavedAgent | None:
    return next(filter(None, (store.find(name) for store in registry.STORES)), None)


def _training(spec: AgentSpec, lineage: list[SavedAgent]) -> Iterator[str]:
    base = spec.resolved().info
    if spec.recipe:
        yield f"It is a saved agent, based on {base.versioned_name}."
    for at, agent in enumerate(lineage):
        if not spec.recipe or (at == len(lineage) - 1 and agent.model and spec.model is None):
            yield "Its model is the one that comes with Lookalike."
        elif at:
            yield f"It was made from {agent.versioned_name}."
        yield from story_of(agent) or ["There is no record of how it was made."]
    if base.origin and spec.recipe:
        yield f"Lookalike has no record of any training of {base.versioned_name} itself."
    elif not (base.origin or lineage):
        yield "It is hand-written, and has no learned model."


def _of_hands(values: dict[str, float], adjusted: dict[str, float]) -> Iterator[str]:
    if all(values[key] == each.default for key, each in hands.PARAMETERS.items()):
        yield "The hands have their default values, which were not fitted to players of this game."
    for name, value in adjusted.items():
        yield f"With the hands' margin, it plays with a {name} of {value:.4g}."


def _adjusted(
    spec: AgentSpec, own: dict[str, float], of_hands: dict[str, float]
) -> dict[str, float]:
    if not (of_hands and (spare := spec.resolved().info.parameters.get("spare_seconds"))):
        return {}
    return {"spare_seconds": min(own["spare_seconds"] + of_hands["margin"], spare.high)}
