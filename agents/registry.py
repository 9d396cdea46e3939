"""Agents by name: the built-in ones, those that the operator has added, and saved ones.

The web reaches `names`, `versioned_name`, `goals`, `check_sound`, `find` and the two that play.
A name only ever picks from a list, and is never imported or opened.
"""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cache
from importlib.metadata import entry_points
from itertools import chain
from pathlib import Path
from random import Random
from typing import Protocol

from agents.agent import Agent, AgentError
from agents.builtin import catalogue
from agents.live.remote import RemoteMember
from agents.own import isolation
from agents.playing import SeatedAgent, check_fit, playable, run
from agents.saved import SavedAgent, check_name
from agents.spec import MAX_NAME_LENGTH, AgentInfo, AgentSpec, Recipe, parse
from agents.team import (
    LAG_TICKS,
    MAX_LAG_TICKS,
    Member,
    PredictingAgent,
    run_in_one_world,
    run_team,
    usual_lag,
)
from scavenge.recording import Recorder, Recording
from scavenge.setup import MAX_SEED, Setup
from scavenge.world import World


class Store(Protocol):
    """Where saved agents are kept."""

    def offered(self) -> list[str]:
        """The names that may be listed to whoever is asking."""

    def find(self, name: str) -> SavedAgent | None:
        """For a name without a version, the latest."""


# Filled by the site, which has the database.
STORES: list[Store] = []


def names() -> list[str]:
    saved = (name for store in STORES for name in store.offered())
    return list(dict.fromkeys(chain((info.name for info in infos()), saved)))


def versioned_name(name: str) -> str:
    return find(name).name


def goals(name: str) -> tuple[str, ...]:
    return playable(find(name).info.goals)


def play(name: str, setup: Setup, seed: int) -> Recording:
    """`seed` is for the agent's own random choices. The setup's seed lays out the items."""
    return run_spec(find(name), setup, seed).recording()


def play_team(
    names: Sequence[str], setup: Setup, seed: int, lag_ticks: int | None = LAG_TICKS
) -> Recording:
    """One name for each seat, in order. Each agent learns of the others' keys `lag_ticks` late."""
    if isinstance(names, str):
        raise AgentError(f"expected a name for each seat, as in ['{names}', '{names}']")
    return run_specs([*map(find, names)], setup, seed, lag_ticks).recording()


def run_spec(spec: AgentSpec, setup: Setup, seed: int) -> Recorder:
    """Where there are several seats, it plays them all."""
    if setup.seats > 1:
        return run_specs([spec] * setup.seats, setup, seed, usual_lag(setup))
    check_fit(spec.name, spec.info.goals, setup)
    plain = spec.resolved()
    if plain.info.origin:
        return isolation.run(plain, setup, seed)
    recorder, _ = run(_with_layers(spec), setup, seed, **plain.settings)
    return recorder


def run_specs(
    specs: Sequence[AgentSpec], setup: Setup, seed: int, lag_ticks: int | None
) -> Recorder:
    """One agent for each seat. A lag of None is no network at all."""
    check_team(specs, setup, lag_ticks)
    if setup.seats == 1:
        return run_spec(specs[0], setup, seed)
    seeds = Random(seed)
    seating = [(spec, seat, seeds.randint(0, MAX_SEED)) for seat, spec in enumerate(specs)]
    if lag_ticks is None and not any(spec.resolved().info.origin for spec in specs):
        recorder = Recorder(setup)
        return run_in_one_world([_seated(recorder.world, *each) for each in seating], recorder)
    with ExitStack() as processes:
        members = [_member(processes, setup, *each) for each in seating]
        return run_team(members, setup, lag_ticks or 0)


def _seated(world: World, spec: AgentSpec, seat: int, seed: int) -> SeatedAgent:
    return SeatedAgent(_with_layers(spec), world, seat, seed, **spec.resolved().settings)


def _member(processes: ExitStack, setup: Setup, spec: AgentSpec, seat: int, seed: int) -> Member:
    if spec.resolved().info.origin:
        return processes.enter_context(closing(RemoteMember(spec, setup, seat, seed)))
    return PredictingAgent(_with_layers(spec), setup, seat, seed, **spec.resolved().settings)


def _with_layers(spec: AgentSpec) -> type[Agent]:
    return spec.resolved().wrapped(catalogue.class_of(spec))


def check_team(specs: Sequence[AgentSpec], setup: Setup, lag_ticks: int | None) -> None:
    if len(specs) != setup.seats:
        players = "one player alone" if setup.seats == 1 else f"{setup.seats} players"
        raise AgentError(f"{setup.goal} is played by {players}, not by {len(specs)}")
    if lag_ticks is not None and not (type(lag_ticks) is int and 0 <= lag_ticks <= MAX_LAG_TICKS):
        raise AgentError(f"the lag must be from 0 to {MAX_LAG_TICKS} ticks, not {lag_ticks!r}")
    for spec in specs:
        check_fit(spec.name, spec.info.goals, setup)


def find(name: str) -> AgentSpec:
    wanted, layers, settings = parse(name)
    return _asked(_spec_named(wanted), layers, settings)


def find_for_operator(name: str) -> AgentSpec:
    """Also loads a Python, ONNX or saved agent's file, or a dotted path: for the command line."""
    wanted, layers, settings = parse(name)
    if wanted.lower().endswith(".json"):
        return _asked(spec_of(SavedAgent.read(Path(wanted))), layers, settings)
    is_origin = re.search(r"[.:]", wanted) and not any(
        wanted.startswith(f"{agent.name}:") for agent in catalogue.AGENTS
    )
    plain = AgentSpec(isolation.describe(wanted)) if is_origin else _spec_named(wanted)
    return _asked(plain, layers, settings)


def spec_of(saved: SavedAgent) -> AgentSpec:
    """Checks it against its base. It need not be in a store."""
    check_free(saved.name)
    if not (base := _coded(saved.base)):
        raise AgentError(f"{saved.name} is based on {saved.base}, which is not installed")
    plain = AgentSpec(base, saved.hands, saved.settings, errors=saved.errors)
    parameters = {
        name: each._replace(default=float(saved.settings.get(name, each.default)))
        for name, each in plain.parameters.items()
    }
    recipe = Recipe(base, saved.hands, saved.model, saved.errors)
    spec = AgentSpec(AgentInfo(saved.name, saved.version, base.goals, parameters), recipe=recipe)
    if saved.model is not None:
        if base.origin:
            raise AgentError(f"{base.name} takes no model")
        catalogue.class_of(spec)
    return spec


def fault_of(saved: SavedAgent) -> str:
    """Why it would not play as it was meant to, if there is a reason."""
    try:
        return _fault(spec_of(saved))
    except AgentError as error:
        return str(error)


def check_sound(agent: str | AgentSpec) -> None:
    """Refuses an agent that is missing, or that would fall back for want of its model."""
    spec = find(agent) if isinstance(agent, str) else agent
    if fault := _fault(spec):
        raise AgentError(f"{spec.name}: {fault}")


def _fault(spec: AgentSpec) -> str:
    return "" if spec.resolved().info.origin else catalogue.class_of(spec).fault()


def check_free(name: str) -> None:
    """Refuses what a saved agent cannot be called."""
    check_name(name)
    if _coded(name):
        raise AgentError(f"'{name}' is a built-in or added agent: choose another name")


def check_added(spec: AgentSpec) -> None:
    """A saved agent knows its base only by name, so one from a file must be listed."""
    info = spec.resolved().info
    if not _coded(info.versioned_name):
        raise AgentError(f"to save an agent based on it, add {info.origin} to LOOKALIKE_AGENTS")


def _asked(plain: AgentSpec, layers: set[str], settings: dict[str, float]) -> AgentSpec:
    added = layers.difference(plain.resolved().layers)
    spec = AgentSpec(plain.info, "hands" in added, settings, plain.recipe, "errors" in added)
    if len(spec.name) > MAX_NAME_LENGTH:
        raise AgentError(
            f"{spec.name} has {len(spec.name)} characters, and the limit is "
            f"{MAX_NAME_LENGTH}: set fewer parameters, or round their values"
        )
    return spec


def _spec_named(name: str) -> AgentSpec:
    if info := _coded(name):
        return AgentSpec(info)
    known = [f"{info.name} ({info.versioned_name})" for info in infos()]
    broken = [each for each in _added() if isinstance(each, AgentError)]
    saved = None
    for store in STORES:
        try:
            saved = saved or store.find(name.lower())
            known += [] if saved else store.offered()
        except AgentError as error:
            broken.append(error)
    if saved:
        return spec_of(saved)
    reasons = "".join(f"; {each}" for each in broken)
    raise AgentError(f"there is no agent '{name}': expected one of {', '.join(known)}{reasons}")


def _coded(name: str) -> AgentInfo | None:
    """A built-in or added agent."""

    def answers(info: AgentInfo) -> bool:
        return name.lower() in (info.name, info.versioned_name)

    if built_in := next(filter(answers, map(AgentInfo.of, catalogue.AGENTS)), None):
        return built_in
    match list(filter(answers, infos())):
        case [info]:
            return info
        case [one, other, *_]:
            raise AgentError(f"'{name}' could be either {one.origin} or {other.origin}")
    return None


def infos() -> Iterator[AgentInfo]:
    """Of the built-in and the added agents."""
    added = (each for each in _added() if isinstance(each, AgentInfo))
    return chain(map(AgentInfo.of, catalogue.AGENTS), added)


def _added() -> list[AgentInfo | AgentError]:
    listed = os.environ.get("LOOKALIKE_AGENTS", "").split(",")
    installed = _installed(tuple(sys.path))
    origins = dict.fromkeys(filter(None, map(str.strip, chain(listed, installed))))
    return list(map(_described, origins))


@cache
def _installed(search_path: tuple[str, ...]) -> list[str]:
    """Searching reads a file of every package on the path, which takes longer than a page."""
    return [f"{each.module}:{each.attr}" for each in entry_points(group="lookalike.agents")]


@cache
def _described(origin: str) -> AgentInfo | AgentError:
    """An agent that cannot be loaded must not keep the others from playing."""
    try:
        return isolation.describe(origin)
    except AgentError as error:
        return error
