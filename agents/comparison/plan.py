"""What is to be played and compared. A plan that could be made can be played."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

from agents.agent import AgentError
from agents.comparison.conditions import Condition, check_size
from agents.episodes import Episode, changed_rules, check_count, draw_episodes
from agents.playing import check_fit
from agents.registry import check_sound
from scavenge.setup import MAX_SEED, Setup

# For each condition and level.
RUNS, LEAST_RUNS, MOST_RUNS = 10, 3, 500
MOST_LEVELS, MOST_RUNS_IN_ALL = 30, 10_000
# In tiles.
WITHIN, LEAST_WITHIN, MOST_WITHIN = 3, 0.5, 20


@dataclass(frozen=True)
class Plan:
    challenge: str
    # One for each level, with the rules that the conditions change.
    setups: Sequence[Setup]
    conditions: Sequence[Condition]
    runs: int = RUNS
    seed: int = 0
    # How near to each other the avatars of a gathering are.
    within: float = WITHIN
    all_pairs: bool = False

    def __post_init__(self) -> None:
        check_size(len(self.conditions))
        check_count("levels", len(self.setups), 1, MOST_LEVELS)
        check_count("runs", self.runs, LEAST_RUNS, MOST_RUNS)
        check_count("seed", self.seed, 0, MAX_SEED)
        if not LEAST_WITHIN <= self.within <= MOST_WITHIN:
            raise AgentError(
                f"the distance of a gathering must be from {LEAST_WITHIN} to {MOST_WITHIN} tiles"
            )
        if self.runs_in_all > MOST_RUNS_IN_ALL:
            raise AgentError(
                f"this makes {self.runs_in_all:,} runs in all, and the limit is "
                f"{MOST_RUNS_IN_ALL:,}: ask for fewer runs or conditions"
            )
        [(name, times)] = Counter(setup.level.name for setup in self.setups).most_common(1)
        if times > 1:
            raise AgentError(f"two levels are called {name}")
        for condition, setup in product(self.conditions, self.setups):
            agent = condition.agent
            check_fit(agent.name, agent.info.goals, condition.applied_to(setup))
        for condition in self.conditions:
            check_sound(condition.agent)
            self._check_changes_something(condition)

    def _check_changes_something(self, condition: Condition) -> None:
        """Or a rule that is on for all would seem to be worth nothing."""
        if condition.rules and condition._replace(rules={}) in self.conditions:
            first = self.setups[0]
            if condition.applied_to(first).rules == first.rules:
                raise AgentError(
                    f"{condition.name} changes nothing, as the challenge or the study has these "
                    "rules already: give other values, such as 0 to take an advantage away"
                )

    @property
    def runs_in_all(self) -> int:
        return len(self.conditions) * len(self.setups) * self.runs

    @property
    def shared_rules(self) -> dict[str, int]:
        """Those that differ from the challenge's own before any condition changes them."""
        return changed_rules(self.setups[0], self.challenge)

    @property
    def names(self) -> list[str]:
        """Of the conditions. One that is there twice gets a number."""
        names = [condition.name for condition in self.conditions]
        earlier = [names[:at].count(name) for at, name in enumerate(names)]
        return [name + f" ({n + 1})" * bool(n) for name, n in zip(names, earlier, strict=True)]

    def episodes(self, condition: Condition) -> list[Episode]:
        """Level by level. Their seeds are the same for every condition."""
        return [
            episode
            for setup in map(condition.applied_to, self.setups)
            for episode in draw_episodes(
                [setup], self.runs, f"compare/{self.seed}/{setup.level.name}"
            )
        ]

    def pairs(self) -> list[tuple[int, int]]:
        """Each condition with those that it is compared with, by their places in the list.

        These are the first with its agent and the first with its rules, so that a difference has
        one cause. A condition that is itself both of them is compared with the first of all.
        """
        places = range(len(self.conditions))
        if self.all_pairs:
            return sorted((later, earlier) for earlier, later in combinations(places, 2))
        agents = [condition.agent for condition in self.conditions]
        rules = [condition.applied_to(self.setups[0]).rules for condition in self.conditions]
        return [
            (at, baseline)
            for at in places[1:]
            for baseline in sorted({agents.index(agents[at]), rules.index(rules[at])} - {at} or {0})
        ]
