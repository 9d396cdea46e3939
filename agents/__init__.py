"""Agents: programs that see what a player sees and press the same five keys. See docs/agents.md."""

from agents.agent import Agent, AgentError, Parameter
from agents.registry import goals, names, play, play_team, versioned_name

__all__ = [
    "Agent",
    "AgentError",
    "Parameter",
    "goals",
    "names",
    "play",
    "play_team",
    "versioned_name",
]
