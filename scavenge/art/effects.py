"""Feedback on events, as data, so that the browser and the clip renderer play the same thing."""

from dataclasses import dataclass
from typing import Literal

from scavenge.level import Level
from scavenge.score import FOR_A_FALL, FOR_A_RAIDER
from scavenge.world import EventKind

# A part at the event's own "place" shows only while that is in sight.
Anchor = Literal["item", "avatar", "teammate", "shelter", "banner", "place"]
# Values at even steps through a part's life, with straight lines between them.
Track = tuple[float, ...]


@dataclass(frozen=True)
class Part:
    """A sprite that travels between two anchors. The sprite "item" is each of the event's items."""

    sprite: str
    ticks: int
    start: Anchor
    end: Anchor
    # In tiles.
    size: Track
    rise: Track = (0,)
    sway: Track = (0,)
    opacity: Track = (1,)


def _burst(sprite: str, at: Anchor, size: float) -> Part:
    return Part(sprite, 12, at, at, (size * 0.4, size * 0.85, size), opacity=(1, 0.9, 0))


def _banner(sprite: str) -> Part:
    size = (1, 2.9, *[2.5] * 7)
    return Part(sprite, 36, "banner", "banner", size, opacity=(0, *[0.95] * 6, 0))


def _points(sprite: str, at: Anchor) -> Part:
    return Part(sprite, 30, at, at, (0.5, *[1.1] * 4), (0.9, 1.9), opacity=(1, 1, 1, 0))


GAINED, LOST = _points(f"plus-{FOR_A_RAIDER}", "place"), _points(f"minus{FOR_A_FALL}", "avatar")
_KNOCK = Part("knock", 7, "place", "place", (0.7, 1.3, 1.1), (0.35,), opacity=(1, 1, 0))

EFFECTS: dict[EventKind, tuple[Part, ...]] = {
    "pickup": (
        _burst("sparks", "item", 2),
        Part("item", 12, "item", "avatar", (1.1, 1.5, 1.3, 0.4), rise=(0, 0.9, 1.1, 0.4)),
    ),
    "refuse": (
        Part(
            "no", 18, "item", "item", (0.85,), (0.6,), (0, -0.15, 0.15, -0.1, 0, 0, 0), (1, 1, 1, 0)
        ),
    ),
    "deliver": (
        _burst("ring", "avatar", 3),
        Part("item", 16, "avatar", "shelter", (0.7, 1.4, 1.3, 0.7), rise=(0.3, 1.1, 0.9, 0)),
        Part("yes", 24, "avatar", "avatar", (0.3, 1, 0.9, 0.9), (1, 1.7), opacity=(1, 1, 1, 0)),
    ),
    "tag": (
        _burst("sparks", "item", 2.4),
        Part("yes", 20, "item", "item", (0.6, 1.2, 1, 1), (0, 1), opacity=(1, 1, 1, 0)),
    ),
    "spotted": (_burst("red-ring", "avatar", 3.4),),
    "hit": (
        _burst("blast", "avatar", 2.2),
        Part("heartbreak", 20, "avatar", "avatar", (0.6, 1, 1), (0.8, 1.9), opacity=(1, 1, 1, 0)),
    ),
    "go": (_banner("go"),),
    "half": (_banner("half"),),
    "wave": (_banner("bell"),),
    "strike": (_KNOCK,),
    "down": (
        Part("raider-down", 36, "place", "place", (1.5,), (0.3,), opacity=(1, 1, 1, 0)),
        _burst("dust", "place", 2.4),
        _KNOCK,
        GAINED,
    ),
    "fall": (LOST,),
    # From afar one learns that the shelter was hit, and not from which side, just as agents do.
    "breach": (
        _burst("blast", "place", 1.8),
        _burst("red-ring", "shelter", 6),
        Part("alarm", 24, "shelter", "shelter", (0.8, 1.4, 1.2, 1.2), opacity=(1, 1, 1, 0)),
    ),
}

# Raiders hit so often that the usual effect would hide the avatar.
_AT_AN_OUTPOST: dict[EventKind, tuple[Part, ...]] = EFFECTS | {
    "hit": (Part("blast", 6, "avatar", "avatar", (0.9, 1.5), (0.2,), opacity=(1, 0.8, 0)),)
}

# In a live match, when a pick-up is taken back because a teammate had been there first.
BEATEN = (
    Part("item", 18, "avatar", "teammate", (0.6, 1.4, 1.4, 0.7), rise=(0.4, 1.5, 1.7, 1.35)),
    Part("puzzled", 30, "avatar", "avatar", (0.3, 0.9, 0.8, 0.8), (1.7,), opacity=(1, 1, 1, 0)),
)


def effects_on(level: Level) -> dict[EventKind, tuple[Part, ...]]:
    return _AT_AN_OUTPOST if level.setting == "outpost" else EFFECTS
