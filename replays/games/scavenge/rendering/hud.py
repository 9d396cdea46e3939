"""The strip above the map. It has icons and digits only, so that it suits any language."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from replays.games.scavenge.rendering.layout import HUD_HEIGHT
from replays.games.scavenge.rendering.raster import sprite
from replays.overlays import Overlays
from replays.units import WIDTH
from scavenge.art.look import COLOURS, HURRY_SECONDS
from scavenge.defence.world import DefenceWorld
from scavenge.items import DELIVERED, WEIGHTS
from scavenge.rules import TICKS_PER_SECOND
from scavenge.score import defence_score, score
from scavenge.world import World

MIDDLE = HUD_HEIGHT // 2
ICON, SLOT, GAP = 34, 42, 4
BAR_LEFT, BAR_WIDTH = 132, 200
BAG_LEFT = 440
METERS_LEFT, METER_PITCH, METER_WIDTH = 346, 182, 84
WAVE_LEFT = 712
# Pillow cannot smooth the edge of a shape, so shapes are drawn larger and then reduced.
OVERSAMPLING = 3


class Timer(NamedTuple):
    phase: str
    seconds: int
    bar: int


class Meter(NamedTuple):
    icon: str
    left: int
    whole: int


class Readings(NamedTuple):
    """All that the strip shows. It is redrawn only when these change."""

    timer: Timer | None
    bag: tuple[str, ...]
    slots: int
    listed: tuple[tuple[str, bool], ...]
    score: tuple[str, str] | None
    # What is left, and what there was.
    health: tuple[int, int] | None
    # In a defence: the player's health and the shelter's, and which wave it is.
    meters: tuple[Meter, ...] = ()
    wave: str = ""


def read(world: World, overlays: Overlays, seat: int = 0) -> Readings:
    if isinstance(world, DefenceWorld):
        return _read_defence(world, overlays, seat)
    carries = overlays.bag and world.goal.setting == "house"
    combat, shows_health = world.combat, overlays.bag or overlays.score
    return Readings(
        _timer(world) if overlays.timer else None,
        tuple(world.items[index].kind for index in world.seats[seat].bag if carries),
        world.rules.bag_weight if carries else 0,
        _shopping_list(world) if overlays.score and world.setup.goal == "shopping-list" else (),
        _score(world) if overlays.score and not combat else None,
        (combat.health, world.rules.health) if combat and shows_health else None,
    )


def draw(readings: Readings) -> Image.Image:
    strip = Image.new("RGB", (WIDTH, HUD_HEIGHT), COLOURS["panel"])
    if timer := readings.timer:
        colour = COLOURS[timer.phase]
        _put(strip, sprite("eye" if timer.phase == "scouting" else "clock", ICON), 16)
        _put(strip, _digits(f"{timer.seconds // 60}:{timer.seconds % 60:02}", colour), 58)
        _put(strip, _pill(BAR_WIDTH, 10, COLOURS["slot"]), BAR_LEFT)
        if timer.bar:
            _put(strip, _pill(timer.bar, 10, colour), BAR_LEFT)
    if readings.slots:
        _draw_bag(strip, readings.bag, readings.slots)
    for number, (kind, done) in enumerate(readings.listed):
        pitch = min(32, 170 // len(readings.listed))
        _put(strip, sprite(kind, 32, 0.25 if done else 1), 650 + number * pitch)
    if readings.health:
        left, whole = readings.health
        for number in range(whole):
            heart = sprite("heart" if number < left else "no-heart", 30)
            _put(strip, heart, BAG_LEFT + number * min(32, 480 // whole))
    for number, meter in enumerate(readings.meters):
        _draw_meter(strip, meter, METERS_LEFT + number * METER_PITCH)
    if readings.wave:
        _put(strip, sprite("mask", ICON), WAVE_LEFT)
        _put(strip, _digits(readings.wave, COLOURS["text"]), WAVE_LEFT + ICON + GAP)
    if readings.score:
        icon, text = readings.score
        digits = _digits(text, COLOURS["text"])
        _put(strip, digits, WIDTH - 16 - digits.width)
        _put(strip, sprite(icon, ICON), WIDTH - 24 - digits.width - ICON)
    return strip


def _read_defence(world: DefenceWorld, overlays: Overlays, seat: int) -> Readings:
    rules, waves = world.rules, max((each.wave for each in world.arrivals), default=0)
    meters = (
        Meter("heart", world.defenders[seat].health, rules.health),
        Meter("hut", world.shelter_health, rules.shelter_health),
    )
    return Readings(
        timer=_timer(world) if overlays.timer else None,
        bag=(),
        slots=0,
        listed=(),
        score=("star", f"{defence_score(world).points:g}") if overlays.score else None,
        health=None,
        meters=meters if overlays.bag or overlays.score else (),
        wave=f"{world.wave}/{waves}" if overlays.timer else "",
    )


def _timer(world: World) -> Timer:
    rules = world.rules
    if world.scouting:
        phase, left, whole = "scouting", rules.scouting_ticks - world.tick, rules.scouting_ticks
    else:
        left, whole = rules.last_tick - world.tick, rules.seconds * TICKS_PER_SECOND
        phase = "plenty" if world.tick < rules.half_time_tick else "half"
        if left <= HURRY_SECONDS * TICKS_PER_SECOND:
            phase = "hurry"
    return Timer(phase, ceil(left / TICKS_PER_SECOND), BAR_WIDTH * left // whole)


def _shopping_list(world: World) -> tuple[tuple[str, bool], ...]:
    states = zip(world.items, world.states, strict=True)
    missing = {item.kind for item, state in states if state != DELIVERED}
    return tuple((kind, kind not in missing) for kind in world.wanted)


def _score(world: World) -> tuple[str, str]:
    if world.goal.until_revealed:
        return "eye", f"{int(score(world).coverage * 100)}%"
    if world.quota:
        icon = "shelter" if world.goal.setting == "house" else world.wanted[0]
        return icon, f"{world.delivered}/{world.quota}"
    return "shelter", str(score(world).weight)


def _draw_bag(strip: Image.Image, kinds: tuple[str, ...], slots: int) -> None:
    """An item takes as many slots as it weighs."""
    pitch = max(GAP + 2, min(SLOT + GAP, 200 // slots))
    _put(strip, sprite("bag", ICON), BAG_LEFT - ICON - 8)
    used = 0
    for kind in [*kinds, *[""] * (slots - sum(WEIGHTS[kind] for kind in kinds))]:
        weight = WEIGHTS.get(kind, 1)
        left, width = BAG_LEFT + used * pitch, weight * pitch - GAP
        _put(strip, _pill(width, SLOT, COLOURS["filled" if kind else "slot"]), left)
        if kind:
            size = min(width, SLOT - 2)
            _put(strip, sprite(kind, size), left + (width - size) // 2)
        used += weight


def _draw_meter(strip: Image.Image, meter: Meter, left: int) -> None:
    share, bar_left = meter.left / meter.whole, left + ICON + GAP
    colour = COLOURS["hurry" if share <= 0.25 else "half" if share <= 0.5 else "plenty"]
    _put(strip, sprite(meter.icon, ICON), left)
    _put(strip, _pill(METER_WIDTH, 14, COLOURS["slot"]), bar_left)
    if meter.left:
        _put(strip, _pill(ceil(METER_WIDTH * share), 14, colour), bar_left)
    _put(strip, _digits(str(meter.left), colour), bar_left + METER_WIDTH + GAP)


def _put(strip: Image.Image, image: Image.Image, left: int) -> None:
    strip.paste(image, (left, MIDDLE - image.height // 2), image)


@lru_cache(maxsize=64)
def _pill(width: int, height: int, colour: str) -> Image.Image:
    large = Image.new("RGBA", (width * OVERSAMPLING, height * OVERSAMPLING))
    corners = 0, 0, large.width - 1, large.height - 1
    ImageDraw.Draw(large).rounded_rectangle(corners, min(8, height / 2) * OVERSAMPLING, colour)
    return large.reduce(OVERSAMPLING)


@lru_cache(maxsize=64)
def _digits(text: str, colour: str) -> Image.Image:
    font = ImageFont.load_default(28)
    image = Image.new("RGBA", (ceil(font.getlength(text)) + 4, ICON), COLOURS["panel"])
    ImageDraw.Draw(image).text((2, ICON / 2), text, colour, font, "lm", stroke_width=0.6)
    return image
