"""A behaviour tree in three layers: choose a behaviour, check that it is valid, act it out."""

from collections.abc import Callable
from random import Random
from typing import Literal

from py_trees.behaviour import Behaviour
from py_trees.display import ascii_tree

from agents.agent import Parameter
from agents.builtin.nodes import Leaf, all_of, first_of, tick
from agents.builtin.walker import SHELTER_GOALS, Walker
from agents.navigation.frontier_cells import any_nearby
from agents.navigation.path_follower import DELIVER, SHELTER, WAIT, NavGoal
from scavenge.items import Item
from scavenge.view import Briefing, View

Intent = Literal["idle", "explore", "collect", "deliver", "evacuate"]


class Reference(Walker):
    name = "reference"
    version = 1
    goals = SHELTER_GOALS
    parameters = {
        # It leaves for the shelter with this many seconds more than the walk should take.
        "spare_seconds": Parameter(2.0, 0.0, 15.0),
        # It delivers once the bag is this full.
        "full_enough": Parameter(1.0, 0.25, 1.0),
        # The chance that it looks around first, whenever it could pick a new item.
        "curiosity": Parameter(0.1, 0.0, 1.0),
    }

    view: View

    def __init__(self, briefing: Briefing, random: Random, **settings: float) -> None:
        super().__init__(briefing, random, **settings)
        self.intent: Intent = "idle"
        self.nav_goal = WAIT
        self.tree = all_of(self.name, self.choosing(), self.checking(), self.acting())

    def __str__(self) -> str:
        """The tree, with each node's result in the last decision."""
        return ascii_tree(self.tree, show_status=True)

    def decide(self, view: View) -> NavGoal:
        self.view = view
        tick(self.tree)
        return self.nav_goal

    def choosing(self) -> Behaviour:
        return first_of(
            "choose a behaviour",
            self._choice("evacuate", "time is short", self._time_is_short),
            Leaf("carry on if its goal is not reached", self._busy),
            self._choice("explore", "scouting", lambda: self.scouting(self.view)),
            *self.choosing_freely(),
        )

    def choosing_freely(self) -> list[Behaviour]:
        """When nothing forces a behaviour. The last of them always succeeds."""
        return [
            self._choice("deliver", "the bag is full", self._bag_is_full),
            self._choice("explore", "curious", self._curious),
            self._choice("collect", "a seen item fits", lambda: bool(self._fitting())),
            self._choice("deliver", "the bag holds anything", lambda: bool(self.view.bag)),
            self._choice("explore", "anything is unseen", lambda: bool(self.grid.frontier_cells)),
            self._choice("evacuate", "nothing is left to do", lambda: True),
        ]

    def checking(self) -> Behaviour:
        return first_of(
            "check it",
            Leaf("the behaviour is valid", lambda: self._valid(self.intent)),
            self._choice("idle", "it is not", lambda: True),
        )

    def acting(self) -> Behaviour:
        return first_of(
            "act it out",
            self.collecting(),
            self._action("deliver", "empty the bag at the shelter", lambda: DELIVER),
            self._action("explore", "look at something unseen", self._look),
            self._action("evacuate", "get into the shelter", lambda: SHELTER),
            self._action("idle", "stand still", lambda: WAIT),
        )

    def collecting(self) -> Behaviour:
        return self._action("collect", "fetch a random seen item", self._fetch)

    def _choice(self, intent: Intent, reason: str, holds: Callable[[], bool]) -> Leaf:
        def choose() -> bool:
            if chosen := holds():
                self.intent = intent
            return chosen

        return Leaf(f"{intent} if {reason}", choose)

    def _action(self, intent: Intent, what: str, nav_goal: Callable[[], NavGoal]) -> Leaf:
        def act() -> bool:
            if self.intent == intent:
                self.nav_goal = nav_goal()
            return self.intent == intent

        return Leaf(f"{intent}: {what}", act)

    def _time_is_short(self) -> bool:
        if self.intent == "evacuate":
            return True
        return not self.scouting(self.view) and self.time_is_short(self.view)

    def _busy(self) -> bool:
        verb, cell = self.nav_goal
        if verb == "fetch":
            return any(item.cell == cell for item in self._fitting())
        if verb == "look":
            return not self.view.seen >> cell & 1 and self.can_reach(cell, self.view)
        return verb == "deliver" and bool(self.view.bag)

    def _bag_is_full(self) -> bool:
        share = 1 - self.room_in_bag(self.view) / self.rules.bag_weight
        return share >= self.settings["full_enough"]

    def _curious(self) -> bool:
        return bool(self.grid.frontier_cells) and self.random.random() < self.settings["curiosity"]

    def _valid(self, intent: Intent) -> bool:
        if intent == "explore":
            return bool(self.grid.frontier_cells)
        if self.scouting(self.view):
            return intent == "idle"
        if intent == "collect":
            return bool(self._fitting())
        return intent != "deliver" or bool(self.view.bag)

    def _fitting(self) -> list[Item]:
        return self.fitting(self.view)

    def _fetching(self) -> bool:
        return self.nav_goal.verb == "fetch" and self._busy()

    def _fetch(self) -> NavGoal:
        if self._fetching():
            return self.nav_goal
        return NavGoal("fetch", self.random.choice(self._fitting()).cell)

    def _look(self) -> NavGoal:
        if self.nav_goal.verb == "look" and self._busy():
            return self.nav_goal
        cell = any_nearby(self.grid, self.view, self.random)
        return WAIT if cell is None else NavGoal("look", cell)
