"""The arithmetic of rectangles."""

from types import EllipsisType

# Left, top, right and bottom, in pixels.
Box = tuple[int, int, int, int]

# Starting on another box takes about as long as drawing this many pixels.
COST_OF_A_BOX = 10_000


def overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def shared_by(one: Box, other: Box) -> Box:
    """The two must overlap."""
    left, top = max(one[0], other[0]), max(one[1], other[1])
    return left, top, min(one[2], other[2]), min(one[3], other[3])


def within(whole: Box, part: Box) -> tuple[EllipsisType, slice, slice]:
    """The index of `part` in an array that shows `whole`."""
    left, top = whole[:2]
    return ..., slice(part[1] - top, part[3] - top), slice(part[0] - left, part[2] - left)


def evened(box: Box, whole: Box) -> Box:
    """Grown until each edge is an even number of pixels from the corner of `whole`."""
    (left, top, right, bottom), (x, y) = box, whole[:2]
    return (
        left - (left - x) % 2,
        top - (top - y) % 2,
        right + (right - x) % 2,
        bottom + (bottom - y) % 2,
    )


def merged(boxes: list[Box]) -> list[Box]:
    """Joins boxes wherever one is quicker to draw than two."""
    joined: list[Box] = []
    for box in sorted(boxes, key=_area, reverse=True):
        for index, other in enumerate(joined):
            left, top = min(box[0], other[0]), min(box[1], other[1])
            both = left, top, max(box[2], other[2]), max(box[3], other[3])
            if _area(both) <= _area(box) + _area(other) + COST_OF_A_BOX:
                joined[index] = both
                break
        else:
            joined.append(box)
    return joined


def _area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])
