"""Cells are numbered row by row. A set of cells is an integer with one bit for each."""

from collections.abc import Iterable, Iterator

from scavenge.rules import TILE


def mask_of(cells: Iterable[int]) -> int:
    mask = 0
    for cell in cells:
        mask |= 1 << cell
    return mask


def cells_of(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def centre(cell: int, width: int) -> tuple[int, int]:
    return cell % width * TILE + TILE // 2, cell // width * TILE + TILE // 2


def beside(mask: int, width: int) -> int:
    """The cells and their four neighbours. A level's outer wall keeps rows from wrapping."""
    return mask | mask << 1 | mask >> 1 | mask << width | mask >> width


def around(mask: int, width: int) -> int:
    """The cells and their eight neighbours."""
    row = mask | mask << 1 | mask >> 1
    return row | row << width | row >> width


def spread(start: int, within: int, steps: int, width: int) -> int:
    """The cells of `within` that are no more than this many steps from `start`."""
    for _ in range(steps):
        start = beside(start, width) & within
    return start


def flood(start: int, within: int, width: int) -> int:
    """The cells of `within` that can be walked to from `start`."""
    reached = start
    while (further := beside(reached, width) & within | reached) != reached:
        reached = further
    return reached
