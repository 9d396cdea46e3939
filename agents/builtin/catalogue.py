"""The agents that can be asked for by name."""

from agents.agent import Agent
from agents.builtin.defending.patroller import Patroller
from agents.builtin.explorers.heuristic import Heuristic
from agents.builtin.explorers.integrated import Integrated
from agents.builtin.explorers.mcdm import Mcdm
from agents.builtin.explorers.simple import Gain, Nearest, RandomFrontier
from agents.builtin.explorers.topological import Topological
from agents.builtin.greedy import Greedy
from agents.builtin.guided import ContextGuided
from agents.builtin.reference import Reference
from agents.builtin.sneaking.sneaker import Sneaker
from agents.builtin.teammate import Teammate
from agents.spec import AgentSpec

AGENTS: tuple[type[Agent], ...] = (
    Reference,
    Greedy,
    ContextGuided,
    RandomFrontier,
    Nearest,
    Gain,
    Mcdm,
    Topological,
    Heuristic,
    Integrated,
    Sneaker,
    Teammate,
    Patroller,
)


def find(name: str) -> type[Agent]:
    """Takes a plain name, such as `reference`, or a versioned one, such as `reference-v1`."""
    return next(agent for agent in AGENTS if name in (agent.name, agent.versioned_name()))


def class_of(spec: AgentSpec) -> type[Agent]:
    """The class of a built-in agent, or of a saved one that is based on it, without layers."""
    kind = find(spec.resolved().info.versioned_name)
    return kind if spec.model is None else kind.with_model(spec.model)
