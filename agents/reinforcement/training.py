"""Training a policy. The libraries of the extra are loaded only once it starts."""

from collections.abc import Mapping
from importlib.util import find_spec

from agents import registry
from agents.agent import AgentError
from agents.builtin.policies.learners import KINDS, LEARNERS
from agents.builtin.policies.model import pack
from agents.episodes import Progress, check_count, quietly, setups_of
from agents.saved import SavedAgent
from scavenge.setup import MAX_SEED

# The steps that are played between two updates of the network.
ROUND = 2048
STEPS, MAX_STEPS = 120 * ROUND, 50_000_000
_LIBRARIES = ("stable_baselines3", "onnx", "onnxruntime")


def check_request(
    name: str,
    kind: str,
    steps: int = STEPS,
    seed: int = 0,
    *,
    challenge: str = "sneak",
    rules: Mapping[str, int] = {},
) -> None:
    """Raises `AgentError` for whatever `reinforce` would refuse."""
    registry.check_free(name)
    if challenge not in LEARNERS:
        raise AgentError(f"a policy can learn {' or '.join(LEARNERS)}, not '{challenge:.40}'")
    if rules and challenge != "defend":
        raise AgentError(f"a policy learns {challenge} under its usual rules only")
    setups_of(challenge, rules=rules)
    if kind not in KINDS:
        raise AgentError(f"there is no kind '{kind:.40}': expected {' or '.join(KINDS)}")
    check_count("steps", steps, ROUND, MAX_STEPS)
    check_count("the seed", seed, 0, MAX_SEED)
    if not all(map(find_spec, _LIBRARIES)):
        raise AgentError("training needs the reinforcement extra: see docs/extras.md")


def reinforce(
    name: str,
    kind: str,
    steps: int = STEPS,
    seed: int = 0,
    progress: Progress = quietly,
    *,
    challenge: str = "sneak",
    rules: Mapping[str, int] = {},
) -> SavedAgent:
    """`steps` is rounded down to whole rounds. Ctrl-C ends it early, with what was learned."""
    check_request(name, kind, steps, seed, challenge=challenge, rules=rules)
    from agents.reinforcement.ppo import learn  # noqa: PLC0415 (PyTorch is optional)

    setups, base = setups_of(challenge, rules=rules), LEARNERS[challenge][kind].versioned_name()
    content, provenance = learn(kind, setups, steps // ROUND, ROUND, seed, progress)
    return SavedAgent(name, base, model=pack(content), provenance=provenance)
