"""What a defence adds to the map. `static/js/game/defence/figures.js` does the same."""

from collections.abc import Iterator
from math import ceil, dist

from replays.games.scavenge.rendering.figures import Figure, foe, place_of, shots
from replays.overlays import Overlays
from scavenge import tiles
from scavenge.art.defence import DEFENCE
from scavenge.art.landmarks import Point, landmarks, middle
from scavenge.art.look import sizes
from scavenge.defence.defender import Defender
from scavenge.defence.raiders import Raider
from scavenge.defence.world import DefenceWorld
from scavenge.guards import CHASE, squared_distance
from scavenge.level import Level
from scavenge.rules import HEADINGS, TILE
from scavenge.world import World


class DefenceFigures:
    """As one seat saw them. Other goals have none."""

    def __init__(self, level: Level, overlays: Overlays, seat: int) -> None:
        self._sizes, self._marks = sizes(level), landmarks(level)
        self._zoom, self._seat = self._sizes.zoom, seat
        self._unseen_too, self._shows_health = not overlays.fog, overlays.bag or overlays.score

    def below(self, world: World) -> Iterator[Figure]:
        """What lies under the defenders."""
        if not isinstance(world, DefenceWorld):
            return
        own = world.defenders[self._seat]
        allies = [each for each in world.defenders if each is not own]
        for cell in sorted({cell for ally in allies for cell in ally.trail}):
            if world.level.kinds[cell] != tiles.SHELTER:
                yield Figure("footprints", *middle(cell, world.level.width), 0.8 * self._zoom, 0.6)
        if self._shows_health:
            yield from self._shelter(world)
        yield from self._links(world, own, allies)
        for raider in world.raiders:
            if self._unseen_too or own.in_sight(raider.x, raider.y):
                yield from self._raider(world, raider)

    def above(self, world: World) -> Iterator[Figure]:
        if not isinstance(world, DefenceWorld):
            return
        own = world.defenders[self._seat]
        for defender in sorted(world.defenders, key=lambda each: each is own):
            yield from self._gear(world, defender)
        (x, y), rules, zoom = place_of(own.avatar), world.rules, self._zoom
        for badge, side, is_on in (
            ("eye", -1, rules.further_sight),
            ("double", 1, rules.double_damage),
        ):
            if is_on and own.near_ally:
                yield Figure(badge, x + 0.7 * side * zoom, y - zoom, DEFENCE.badge * zoom)
        yield from shots(world.shots, own, self._sizes, unseen_too=self._unseen_too)

    def topmost(self, world: World) -> Iterator[Figure]:
        """No fight may hide who is to be judged."""
        if isinstance(world, DefenceWorld):
            x, y = place_of(world.defenders[self._seat].avatar)
            yield Figure("arrow", x, y - self._sizes.lift, self._sizes.mark)

    def _shelter(self, world: DefenceWorld) -> Iterator[Figure]:
        left = world.shelter_health / world.rules.shelter_health
        (x, y), (roof_x, roof_y) = self._marks.shelter, self._marks.roof
        for dx, dy in DEFENCE.flames[: int((1 - left) * (len(DEFENCE.flames) + 1))]:
            yield Figure("flame", x + dx, y + dy, self._zoom)
        yield self._gauge("friend-bar", left, (roof_x, roof_y - 0.5), DEFENCE.shelter_bar)

    def _links(
        self, world: DefenceWorld, own: Defender, allies: list[Defender]
    ) -> Iterator[Figure]:
        """A dotted line to each ally who gives the viewer an advantage."""
        rules, start = world.rules, place_of(own.avatar)
        if not (own.near_ally and (rules.further_sight or rules.double_damage)):
            return
        for ally in allies:
            if ally.health and squared_distance(ally.avatar, own.avatar) <= rules.ally_distance**2:
                end = place_of(ally.avatar)
                gaps = int(dist(start, end) / DEFENCE.link_gap + 0.5)
                for dot in range(1, gaps):
                    x, y = (a + (b - a) * dot / gaps for a, b in zip(start, end, strict=True))
                    yield Figure("link", x, y, DEFENCE.link * self._zoom)

    def _raider(self, world: DefenceWorld, raider: Raider) -> Iterator[Figure]:
        yield foe("raider", raider, world.tick, self._sizes)
        x, top = raider.x / TILE, raider.y / TILE - DEFENCE.raider_bar_lift * self._zoom
        if self._shows_health:
            left = raider.health / world.rules.raider_health
            yield self._gauge("foe-bar", left, (x, top), DEFENCE.bar)
        if raider.state == CHASE:
            yield Figure("alarm", x, top - 0.35 * self._zoom, 0.45 * self._zoom)

    def _gear(self, world: DefenceWorld, defender: Defender) -> Iterator[Figure]:
        """Its swing and health, or how soon one that has fallen will get up."""
        rules, zoom, (x, y) = world.rules, self._zoom, place_of(defender.avatar)
        below = x, y + DEFENCE.defender_bar_drop * zoom
        if not defender.health:
            waited = 1 - defender.held_for / rules.fallen_ticks
            yield self._gauge("dial", waited, below, 0.75)
            return
        if defender.recovery and (age := rules.strike_ticks - defender.recovery) < len(
            DEFENCE.swing
        ):
            turn, opacity = DEFENCE.swing[age]
            name = "double-swing" if rules.double_damage and defender.near_ally else "swing"
            heading = (defender.avatar.heading + turn) % len(HEADINGS)
            yield Figure(f"{name}-{heading}", x, y, 2 * max(rules.reach / TILE, zoom), opacity)
        if self._shows_health and defender.health < rules.health:
            yield self._gauge("friend-bar", defender.health / rules.health, below, DEFENCE.bar)

    def _gauge(self, sprite: str, share: float, place: Point, size: float) -> Figure:
        return Figure(f"{sprite}-{ceil(share * DEFENCE.steps)}", *place, size * self._zoom)
