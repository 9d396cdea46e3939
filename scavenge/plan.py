"""A plain plan of what a player knows, which is what the environments render."""

import numpy as np
from numpy.typing import NDArray

from scavenge.observation import grid
from scavenge.rules import TILE
from scavenge.tiles import FLOOR
from scavenge.view import Briefing, View

_PIXELS = 12
# By kind of tile.
_COLOURS = np.array(
    [
        (16, 14, 28),
        (226, 208, 176),
        (200, 176, 136),
        (86, 180, 160),
        (176, 160, 112),
        (124, 92, 72),
        (93, 87, 117),
        (60, 122, 72),
    ],
    np.uint8,
)
_ITEM, _AVATAR, _PARTNER, _THREAT = (230, 140, 0), (0, 114, 178), (204, 121, 167), (213, 40, 40)
_TRAIL, _FALLEN = (236, 190, 190), (70, 70, 70)


def plan(briefing: Briefing, view: View) -> NDArray[np.uint8]:
    cells = _COLOURS[np.frombuffer(view.tiles, np.uint8)]
    cells[[item.cell for item in view.items]] = _ITEM
    rows = cells.reshape(briefing.height, briefing.width, 3)
    own, partners = _AVATAR, [_PARTNER] * len(view.partners)
    if siege := view.siege:
        rows[(grid(siege.trails, briefing) > 0) & (rows == _COLOURS[FLOOR]).all(axis=2)] = _TRAIL
        own = _AVATAR if view.health else _FALLEN
        partners = [_PARTNER if health else _FALLEN for health in siege.partners_health]
    rows[grid(view.visible, briefing) == 0] //= 2
    picture = rows.repeat(_PIXELS, axis=0).repeat(_PIXELS, axis=1)
    dots = [(guard.x, guard.y, _PIXELS // 3, _THREAT) for guard in view.guards]
    dots += [(shot.x, shot.y, 1, _THREAT) for shot in view.shots]
    for partner, colour in zip(view.partners, partners, strict=True):
        dots.append((partner.x, partner.y, _PIXELS // 3, colour))
    for x, y, half, colour in (*dots, (view.x, view.y, _PIXELS // 3, own)):
        x, y = x * _PIXELS // TILE, y * _PIXELS // TILE
        picture[y - half : y + half, x - half : x + half] = colour
    return picture
