"""The world of `defend`. docs/defend.md gives the rules."""

from collections.abc import Sequence
from copy import copy
from itertools import combinations

from scavenge import tiles
from scavenge.combat import Shot, call_allies, fired_by, flown, meets
from scavenge.defence.defender import Defender
from scavenge.defence.raiders import Raider, arrivals
from scavenge.guard_map import guard_map_of
from scavenge.guards import Placed, Spot, squared_distance
from scavenge.keys import USE
from scavenge.rng import Rng
from scavenge.rules import HEADINGS, TILE, DefenceRules, Rules
from scavenge.setup import Setup
from scavenge.sight import Sight, sight_of
from scavenge.world import Event, EventKind, World

# A raider this near is struck whichever way the defender faces.
_UNDERFOOT = TILE // 2


class DefenceWorld(World):
    rules: DefenceRules

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        level, rules = self.level, self.rules
        self._map = guard_map_of(level)
        self._far_sight = self._sight_with(rules.further_sight * rules.further_tiles)
        self.defenders = [Defender(seat.number, level, rules, self._sight) for seat in self.seats]
        self.seats, self.avatar = [*self.defenders], self.defenders[0].avatar
        self.arrivals = arrivals(level, rules, Rng(setup.seed))
        self.arrived = 0
        # The latest to have begun, counted from 1.
        self.wave = 0
        self.raiders: list[Raider] = []
        self.shots: list[Shot] = []
        self.shelter_health = rules.shelter_health
        self._look()

    @property
    def downed(self) -> int:
        return self.arrived - len(self.raiders)

    @property
    def achieved(self) -> bool:
        return 0 < len(self.arrivals) == self.downed and not self.defeated

    @property
    def defeated(self) -> bool:
        return not self.shelter_health

    def restore(self, other: World) -> None:
        assert isinstance(other, DefenceWorld)
        super().restore(other)
        self.arrived, self.wave = other.arrived, other.wave
        self.shelter_health = other.shelter_health
        self.raiders, self.shots = [*map(copy, other.raiders)], other.shots.copy()

    def _numbers(self) -> list[int]:
        parts = [*(each.numbers() for each in self.raiders), *(shot[:2] for shot in self.shots)]
        moving = (number for part in parts for number in part)
        return [*super()._numbers(), self.shelter_health, self.arrived, *moving]

    def _advance(self, keys: Sequence[int]) -> None:
        for defender in self.defenders:
            self._move(defender, keys[defender.number])
        self._look()
        able = (each for each in self.defenders if each.health and not each.recovery)
        for defender in self._in_turn([each for each in able if keys[each.number] & USE]):
            self._strike(defender)
        self._arrive()
        standing = [each.avatar for each in self.defenders if each.health]
        for raider in self.raiders:
            if raider.step(raider.nearest_seen(standing)):
                self.shots.append(fired_by(raider, self.rules))
            call_allies(raider, self.raiders, self.rules)
        self.shots = [shot for shot in flown(self.shots, self.level) if not self._lands(shot)]

    def _move(self, defender: Defender, keys: int) -> None:
        rules = self.rules
        if defender.held_for:
            defender.held_for -= 1
            if not defender.held_for:
                defender.health = rules.health
            return
        # A swing slows it, so that holding the key down all the time has a price.
        self._walk(defender, keys, rules.striking_speed if defender.recovery else rules.top_speed)
        defender.recovery = max(defender.recovery - 1, 0)
        if rules.trails and defender.trail[-1:] != (defender.cell,):
            defender.trail = (*defender.trail, defender.cell)[-rules.trail_tiles :]

    def _look(self) -> None:
        reach = self.rules.ally_distance**2
        for defender in self.defenders:
            defender.near_ally = False
        for one, other in combinations(self.defenders, 2):
            if one.health and other.health and squared_distance(one.avatar, other.avatar) <= reach:
                one.near_ally = other.near_ally = True
        for defender in self.defenders:
            sight = self._far_sight if defender.near_ally else self._sight
            defender.visible = sight.visible(defender.cell, defender.avatar.heading)

    def _strike(self, defender: Defender) -> None:
        defender.recovery = self.rules.strike_ticks
        within_reach = [each for each in self.raiders if self._can_strike(defender, each)]
        if not within_reach:
            return
        raider = min(within_reach, key=lambda each: squared_distance(each, defender.avatar))
        raider.health -= 2 if self.rules.double_damage and defender.near_ally else 1
        if raider.health > 0:
            raider.provoke(defender.cell)
        else:
            self.raiders.remove(raider)
        self._log_at(raider, "strike" if raider.health > 0 else "down", [defender])

    def _can_strike(self, defender: Defender, raider: Raider) -> bool:
        avatar = defender.avatar
        dx, dy = raider.x - avatar.x, raider.y - avatar.y
        (ahead_x, ahead_y), distance = HEADINGS[avatar.heading], dx * dx + dy * dy
        return distance <= _UNDERFOOT**2 or (
            distance <= self.rules.reach**2
            and dx * ahead_x + dy * ahead_y >= 0
            and defender.in_sight(raider.x, raider.y)
        )

    def _arrive(self) -> None:
        while self.arrived < len(self.arrivals) and self.arrivals[self.arrived].tick <= self.tick:
            arrival = self.arrivals[self.arrived]
            if arrival.wave > self.wave:
                self.wave = arrival.wave
                for defender in self.defenders:
                    if defender.health:
                        defender.health = self.rules.health
                    # Where the defender is, as the entrances are for it to find out.
                    self._log(defender, "wave")
            self.raiders.append(Raider(self.arrived, arrival, self.level, self.rules))
            self.arrived += 1

    def _lands(self, shot: Shot) -> bool:
        damage = self.rules.shot_damage
        if self.level.kinds[self._map.cell_at(shot.x, shot.y)] == tiles.SHELTER:
            if self.shelter_health:
                self.shelter_health -= 1
                self._log_at(Spot(shot.x, shot.y), "breach", self.defenders)
            return True
        struck = [each for each in self.defenders if each.health and meets(shot, each.avatar)]
        for defender in self._in_turn(struck)[:1]:
            defender.health = max(defender.health - damage, 0)
            self._log(defender, "hit")
            if not defender.health:
                defender.held_for, defender.avatar.speed = self.rules.fallen_ticks, 0
                defender.recovery = 0
                self._log(defender, "fall")
        return bool(struck)

    def _log_at(self, place: Placed, kind: EventKind, defenders: Sequence[Defender]) -> None:
        self.events += [Event(self.tick, kind, place.x, place.y, (), d.number) for d in defenders]

    def _sight_with(self, more_tiles: int) -> Sight:
        rules = self.rules
        ranges = Rules(
            sight_range=rules.sight_range + more_tiles,
            sight_around=rules.sight_around + more_tiles,
            sight_cosine=rules.sight_cosine,
        )
        return sight_of(self.level, ranges)
