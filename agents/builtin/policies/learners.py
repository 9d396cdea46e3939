"""The agents that a policy can steer, by goal and kind."""

from agents.builtin.defending import learners as defending
from agents.builtin.sneaking import learners as sneaking

Learner = sneaking.Learner | defending.Learner

KINDS = ("pure", "hybrid")
LEARNERS: dict[str, dict[str, type[Learner]]] = {
    "sneak": {"pure": sneaking.Pure, "hybrid": sneaking.Hybrid},
    "defend": {"pure": defending.Pure, "hybrid": defending.Hybrid},
}
