"""What a game can tell a paper's reader about one of its agents."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class AgentFacts(NamedTuple):
    # The values that it played with, defaults included.
    parameters: Mapping[str, float] = {}
    # Those of the motor model that pressed its keys, if one did.
    hands: Mapping[str, float] = {}
    # Sentences on what it was trained or tuned on, or that it was not. Empty if that is unknown.
    training: Sequence[str] = ()
    # The names of the levels that it was trained on.
    levels: Sequence[str] = ()
    # The code that decides for it, which other agents may share.
    planner: str = ""
    # Those of its parameters that the hands change, as it then played.
    adjusted: Mapping[str, float] = {}
    # Whether a trained model decides for it.
    is_learned: bool = False
    # Whose runs that model was cloned from, in words.
    learned_from: str = ""
    # The values of the model that made it err, if one did.
    errors: Mapping[str, float] = {}
