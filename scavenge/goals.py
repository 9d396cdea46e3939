"""What a run is for. A goal lays out the items, says which are wanted, and may end early."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from scavenge.items import BASE, CLUE, STOCK, TARGET, Item
from scavenge.level import Level, Setting
from scavenge.rng import Rng
from scavenge.rules import DefenceRules, Rules


class ItemLayout(NamedTuple):
    items: tuple[Item, ...]
    # The kinds that count. Anything else is refused or, if it weighs nothing, only scenery.
    wanted: tuple[str, ...]
    # The run ends once this many items are delivered or tagged. At 0 it does not.
    quota: int = 0


@dataclass(frozen=True)
class Goal:
    setting: Setting
    lay_out: Callable[[Level, Rules, Rng], ItemLayout]
    least_places: Callable[[Rules], int]
    # A wanted item is tagged by coming within reach, without the use key.
    by_touch: bool = False
    # The run ends once every tile that can be walked on has been seen.
    until_revealed: bool = False
    # Guards walk their routes. The run ends on the shelter, which is the exit, or with no health.
    guarded: bool = False
    # The players, who share one shelter and one score. `defend` has a rule for how many.
    seats: int = 1
    rules: type[Rules] = Rules


def _supplies(level: Level, rules: Rules, rng: Rng) -> ItemLayout:
    if level.fixed_items:
        items = tuple(map(Item, level.fixed_items, level.places))
    else:
        items = tuple(map(Item, rng.shuffled(STOCK), rng.shuffled(level.places)))
    return ItemLayout(items, tuple(sorted({item.kind for item in items})))


def _shopping_list(level: Level, rules: Rules, rng: Rng) -> ItemLayout:
    items, kinds, _ = _supplies(level, rules, rng)
    unique = [kind for kind in kinds if sum(item.kind == kind for item in items) == 1]
    wanted = tuple(rng.shuffled(unique or kinds)[: rules.list_length])
    return ItemLayout(items, wanted, sum(item.kind in wanted for item in items))


def _nothing(level: Level, rules: Rules, rng: Rng) -> ItemLayout:
    return ItemLayout((), ())


def _targets(level: Level, rules: Rules, rng: Rng) -> ItemLayout:
    places = rng.shuffled(level.places)[: rules.targets]
    return ItemLayout(tuple(Item(TARGET, cell) for cell in places), (TARGET,), rules.targets_to_tag)


def _base_and_clues(level: Level, rules: Rules, rng: Rng) -> ItemLayout:
    def nearest_first(origin: int) -> list[int]:
        row, column = divmod(origin, level.width)
        return sorted(
            level.places,
            key=lambda cell: (cell // level.width - row) ** 2 + (cell % level.width - column) ** 2,
        )

    far_half = nearest_first(level.start)[len(level.places) // 2 :]
    base = far_half[rng.below(len(far_half))]
    clues = rng.shuffled(nearest_first(base)[1 : 1 + 2 * rules.clues])[: rules.clues]
    return ItemLayout((Item(BASE, base), *(Item(CLUE, cell) for cell in clues)), (BASE,), 1)


GOALS = {
    "scavenge": Goal("house", _supplies, lambda rules: 1),
    "shopping-list": Goal("house", _shopping_list, lambda rules: 1),
    "explore": Goal("terrain", _nothing, lambda rules: 0, until_revealed=True),
    "hunt": Goal("terrain", _targets, lambda rules: rules.targets_to_tag),
    "search": Goal("terrain", _base_and_clues, lambda rules: 1, by_touch=True),
    "sneak": Goal("compound", _nothing, lambda rules: 0, guarded=True),
    "together": Goal("house", _supplies, lambda rules: 1, seats=2),
    "defend": Goal("outpost", _nothing, lambda rules: 0, seats=4, rules=DefenceRules),
}
