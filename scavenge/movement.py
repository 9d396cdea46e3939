"""How the avatar turns, gathers speed, and slides along what is in its way."""

from dataclasses import dataclass

from scavenge.keys import ALL_KEYS, direction
from scavenge.rules import BODY, HEADINGS, TILE, Rules

_DIRECTIONS = [direction(keys) for keys in range(ALL_KEYS + 1)]
_HEADING_OF = {
    (1, 0): 0, (1, 1): 2, (0, 1): 4, (-1, 1): 6, (-1, 0): 8, (-1, -1): 10, (0, -1): 12, (1, -1): 14,
}  # fmt: skip
# Up to an eighth of a circle off still counts as ahead, so that a gentle curve keeps its speed.
_AHEAD = 2


@dataclass(slots=True)
class Avatar:
    x: int
    y: int
    heading: int = 4
    speed: int = 0


def move(avatar: Avatar, keys: int, limit: int, solid: bytes, width: int, rules: Rules) -> bool:
    """Moves for one tick at no more than `limit`, and says whether something was in the way.

    `solid` has a non-zero byte for each cell that cannot be entered.
    """
    dx, dy = held = _DIRECTIONS[keys]
    if not (dx or dy):
        avatar.speed = 0
        return False

    wanted = _HEADING_OF[held]
    if avatar.heading != wanted and _turn(avatar, wanted, rules.turn_rate) > _AHEAD:
        limit = min(limit, rules.turning_speed)
    if avatar.speed != limit:
        avatar.speed = min(max(avatar.speed + rules.acceleration, rules.start_speed), limit)
    straight = not (dx and dy)
    step = avatar.speed if straight else avatar.speed * 181 // 256

    x, y = avatar.x, avatar.y
    blocked_x = blocked_y = False
    if dx:
        avatar.x, avatar.y, blocked_x = _slide(x, y, dx * step, straight, solid, 1, width)
    if dy:
        avatar.y, avatar.x, blocked_y = _slide(y, avatar.x, dy * step, straight, solid, width, 1)
    if avatar.x == x and avatar.y == y:
        avatar.speed = 0
    return blocked_x or blocked_y


def _turn(avatar: Avatar, wanted: int, rate: int) -> int:
    """Turns the short way round, and gives the number of headings still to go."""
    count = len(HEADINGS)
    gap = (wanted - avatar.heading + count // 2) % count - count // 2
    turn = max(-rate, min(rate, gap))
    avatar.heading = (avatar.heading + turn) % count
    return abs(gap - turn)


def _slide(
    along: int, across: int, step: int, assist: bool, solid: bytes, stride: int, side_stride: int
) -> tuple[int, int, bool]:
    """Moves along one axis. With `assist`, a body that clips a corner is steered past it."""
    line = (along + step + (BODY - 1 if step > 0 else -BODY)) // TILE
    low, high = (across - BODY) // TILE, (across + BODY - 1) // TILE
    low_solid = solid[line * stride + low * side_stride]
    high_solid = solid[line * stride + high * side_stride]
    if not (low_solid or high_solid):
        return along + step, across, False

    along = line * TILE - BODY if step > 0 else (line + 1) * TILE + BODY
    if not assist or (low_solid and high_solid):
        return along, across, True
    if low_solid:
        return along, min(across + abs(step), high * TILE + BODY), False
    return along, max(across - abs(step), high * TILE - BODY), False
