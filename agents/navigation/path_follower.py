"""Navigation goals, and the path follower that turns one into keys."""

from typing import Literal, NamedTuple

from agents.navigation.occupancy_map import OccupancyMap
from agents.navigation.steering import Route
from scavenge.cells import around, centre
from scavenge.keys import USE
from scavenge.rules import HEADINGS, Rules
from scavenge.view import View


class NavGoal(NamedTuple):
    verb: Literal["wait", "go", "look", "fetch", "deliver", "shelter"]
    # Where to go or to look, or where the item lies.
    cell: int = 0


WAIT, DELIVER, SHELTER = NavGoal("wait"), NavGoal("deliver"), NavGoal("shelter")

# After this long on one spot it plans again: imprecise hands may have taken it off its route.
PATIENCE_TICKS = 10


class StuckDetector:
    def __init__(self) -> None:
        self._place, self._still_for = (0, 0), 0

    def notice(self, view: View) -> bool:
        """Counts a tick, and says whether it is time to plan again."""
        place = view.x, view.y
        self._place, self._still_for = place, self._still_for + 1 if place == self._place else 1
        return self._still_for % PATIENCE_TICKS == 0


class PathFollower:
    def __init__(self, grid: OccupancyMap, rules: Rules) -> None:
        self._grid = grid
        self._rules = rules
        self._first_use = rules.scouting_ticks
        self._route: Route | None = None
        self._goals = 0
        # The cells from which the use key might do what the goal asks.
        self._use_from = 0
        self._stuck_detector = StuckDetector()
        self.nav_goal = WAIT

    def take(self, nav_goal: NavGoal) -> None:
        if nav_goal == self.nav_goal:
            return
        grid = self._grid
        self.nav_goal, self._route, self._use_from = nav_goal, None, 0
        match nav_goal.verb:
            case "wait":
                self._goals = 0
            case "go" | "look":
                self._goals = 1 << nav_goal.cell
            case "fetch":
                self._goals = 1 << nav_goal.cell
                self._use_from = around(self._goals, grid.width)
            case "deliver":
                self._goals = self._use_from = grid.drop_off
            case "shelter":
                # A step past the doorway, where the shelter is deep enough.
                inner = grid.shelter & ~around(grid.drop_off & ~grid.shelter, grid.width)
                self._goals = inner or grid.shelter

    def map_changed(self) -> None:
        if self._route and self._route.guessed:
            self._route = None

    def plan_again(self) -> None:
        self._route = None

    def keys(self, view: View) -> int:
        use = 0
        if self._use_from >> view.cell & 1 and self._use_would_work(view):
            if view.tick < self._first_use:
                return 0
            # One press does one thing, so a press that did something else is let go first.
            use = 0 if view.events else USE
        if self._stuck_detector.notice(view) or self._route is None:
            path = self._grid.towards(self._goals).path(view.cell, view.heading)
            self._route = Route(path, self._grid.costs)
        return self._route.keys(view.x, view.y) | use

    def _use_would_work(self, view: View) -> bool:
        """The use key takes the nearest item ahead, which has to be the one that is wanted."""
        if self.nav_goal.verb == "deliver":
            return True
        ahead_x, ahead_y = HEADINGS[view.heading]
        nearest, least = None, self._rules.reach**2 + 1
        for item in view.items:
            if self._use_from >> item.cell & 1 and view.visible >> item.cell & 1:
                x, y = centre(item.cell, self._grid.width)
                dx, dy = x - view.x, y - view.y
                facing = item.cell == view.cell or dx * ahead_x + dy * ahead_y >= 0
                if facing and dx * dx + dy * dy < least:
                    nearest, least = item.cell, dx * dx + dy * dy
        return nearest == self.nav_goal.cell
