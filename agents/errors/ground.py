"""Where there is room to walk, as far as a view shows."""

from scavenge import tiles
from scavenge.rules import BODY, TILE
from scavenge.view import Briefing, View

Place = tuple[int, int]
# -1, 0 or 1 on each axis.
Way = tuple[int, int]

_OPEN = frozenset((tiles.FLOOR, tiles.DOOR, tiles.THICKET))


def room_ahead(briefing: Briefing, view: View, start: Place, way: Way, enough: int) -> int:
    """How far the avatar's body could walk along one axis, up to `enough`."""
    (x, y), (dx, dy) = start, way
    wide, high = (BODY - 1) * abs(dy), (BODY - 1) * abs(dx)
    inside = (x if dx else y) % TILE
    room = (TILE - inside if dx + dy > 0 else inside) - BODY
    while room < enough:
        x, y = x + dx * TILE, y + dy * TILE
        if not is_open(briefing, view, (x - wide, y - high), (x + wide, y + high)):
            break
        room += TILE
    return min(max(room, 0), enough)


def is_open(briefing: Briefing, view: View, one: Place, other: Place) -> bool:
    """Whether all is open ground in the box between two corners."""
    left, right = sorted((one[0] // TILE, other[0] // TILE))
    top, bottom = sorted((one[1] // TILE, other[1] // TILE))
    if left < 0 or top < 0 or right >= briefing.width or bottom >= briefing.height:
        return False
    rows = range(top * briefing.width, bottom * briefing.width + 1, briefing.width)
    return all(_OPEN.issuperset(view.tiles[row + left : row + right + 1]) for row in rows)
