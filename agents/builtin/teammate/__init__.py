"""An agent that leaves its partners what they head for, and takes the rest."""

from agents.builtin.teammate.agent import Teammate

__all__ = ["Teammate"]
