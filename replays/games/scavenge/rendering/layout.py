"""What a frame shows, and where."""

from replays.units import HEIGHT, WIDTH
from scavenge.level import Level

HUD_HEIGHT = 60
LARGEST_TILE = 60


def tile_pixels(level: Level) -> int:
    return min(WIDTH // level.width, (HEIGHT - HUD_HEIGHT) // level.height, LARGEST_TILE)


def map_box(level: Level) -> tuple[int, int, int, int]:
    """The level's left, top, width and height in a frame, in pixels."""
    tile = tile_pixels(level)
    width, height = level.width * tile, level.height * tile
    return (WIDTH - width) // 2, (HUD_HEIGHT + HEIGHT - height) // 2, width, height
