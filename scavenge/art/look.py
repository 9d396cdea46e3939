"""Colours and measures that the browser and the clip renderer share."""

from dataclasses import dataclass

from scavenge.level import Level

INK = "#241f33"

COLOURS = {
    "night": "#12111d",
    "panel": "#1f1d30",
    "slot": "#35324d",
    "filled": "#1b7f86",
    "text": "#f7f1e3",
    "scouting": "#6cc8ff",
    "plenty": "#4ad295",
    "half": "#ffc83d",
    "hurry": "#ff6b62",
}

HURRY_SECONDS = 10


@dataclass(frozen=True)
class Fog:
    # How much of the night covers a tile that was seen before. An unseen tile is covered fully.
    remembered: float = 0.42
    # How far a tile's cover may change in a tick.
    fade: float = 0.2


FOG = Fog()


@dataclass(frozen=True)
class Guards:
    # By a guard's state: patrol, chase, return. The badge says the same without colour.
    cones: tuple[str, ...] = ("#ffd84a", "#ff4438", "#ffd84a")
    badges: tuple[str, ...] = ("", "alarm", "puzzled")
    opacity: float = 0.42
    # Between the rays that outline a cone.
    ray_degrees: int = 3


GUARDS = Guards()


@dataclass(frozen=True)
class Sizes:
    """In tiles."""

    item: float
    stashed: float
    character: float
    # How far the character's sprite is drawn above its place, so that it stands there.
    lift: float
    mark: float
    # What a teammate carries floats in a row this far above their place, an item's side apart.
    carried: float
    carried_lift: float
    # Multiplies the measures of effects.
    zoom: float


def sizes(level: Level) -> Sizes:
    """Figures grow on a large level, where a tile has few pixels."""
    zoom = max(1, level.width / 44, level.height / 22)
    return Sizes(
        item=1.12 * zoom,
        stashed=0.75,
        character=1.5 * zoom,
        lift=0.3 * zoom,
        mark=3 * zoom,
        carried=0.85 * zoom,
        carried_lift=1.45 * zoom,
        zoom=zoom,
    )
