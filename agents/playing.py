"""An agent in a seat, and a run that it plays alone. Only here do an agent and a world meet."""

import reprlib
import traceback
from collections.abc import Callable
from pathlib import Path
from random import Random

from agents.agent import Agent, AgentError, are_keys
from scavenge.keys import ALL_KEYS
from scavenge.recording import Recorder
from scavenge.setup import Setup, misfit
from scavenge.view import Observer
from scavenge.world import World

# Goals of several seats, each with the goal that asks the same of one player.
_ALONE = {"together": "scavenge"}


def playable(goals: tuple[str, ...]) -> tuple[str, ...]:
    """An agent that can do a thing alone can take a seat among others who do it."""
    shared = (goal for goal, alone in _ALONE.items() if alone in goals and goal not in goals)
    return (*goals, *shared)


def check_fit(name: str, goals: tuple[str, ...], setup: Setup) -> None:
    if setup.goal not in playable(goals):
        raise AgentError(
            f"{name} cannot play {setup.goal}, so choose another agent. "
            f"It plays challenges with these goals: {', '.join(playable(goals))}"
        )
    if reason := misfit(setup.goal, setup.level, setup.rules):
        raise AgentError(reason)


class SeatedAgent:
    """Whatever the agent does wrong becomes an `AgentError` that says where."""

    def __init__(
        self, kind: type[Agent], world: World, seat: int, seed: int, /, **settings: float
    ) -> None:
        check_fit(kind.versioned_name(), kind.goals, world.setup)
        self._kind, self._world, self._observer = kind, world, Observer(world, seat)
        briefing = self._observer.briefing()
        if briefing.goal not in kind.goals:
            # Its code may know no other name for its task.
            briefing = briefing._replace(goal=_ALONE[briefing.goal])
        try:
            self.agent = kind(briefing, Random(seed), **settings)
        except AgentError:
            raise
        except (Exception, SystemExit) as error:
            raise self._failure(_raised(error)) from error

    def keys(self) -> int:
        """For the world's next tick."""
        view = self._observer.look()
        try:
            keys = self.agent.act(view)
        except (Exception, SystemExit) as error:
            raise self._failure(_raised(error)) from error
        if not are_keys(keys):
            raise self._failure(f"returned {reprlib.repr(keys)}, not keys from 0 to {ALL_KEYS},")
        return int(keys)

    def _failure(self, what: str) -> AgentError:
        where = f"at tick {self._world.tick} on {self._world.level.name}"
        return AgentError(f"{self._kind.versioned_name()} {what} {where}")


def run(
    kind: type[Agent],
    setup: Setup,
    seed: int,
    before_tick: Callable[[], None] | None = None,
    /,
    **settings: float,
) -> tuple[Recorder, Agent]:
    """Plays to the end. Gives the recorder, with the final world, and the agent as it was left."""
    check_fit(kind.versioned_name(), kind.goals, setup)
    if setup.seats > 1:
        raise AgentError(f"{setup.goal} needs a team, and this works with one player only")
    recorder = Recorder(setup)
    world = recorder.world
    seated = SeatedAgent(kind, world, 0, seed, **settings)
    while not world.over:
        if before_tick:
            before_tick()
        recorder.step(seated.keys())
    return recorder, seated.agent


def _raised(error: BaseException) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"raised {error!r:.300} in {Path(place.filename).name}, line {place.lineno},"
