"""How well a run went. Several seats share one score."""

from dataclasses import dataclass

from scavenge.items import DELIVERED, STOCK_WEIGHT
from scavenge.rules import TICKS_PER_SECOND
from scavenge.world import World


@dataclass(frozen=True)
class Score:
    # Weight delivered, whether or not the player got in.
    weight: int
    # The share of the goal met: of the weight wanted, of the tags needed, or of the terrain.
    # Past guards, the share of health that was brought out through the exit.
    collection: float
    # Weight delivered, over the weight in a standard house.
    normalised: float
    # 1 for ending inside the shelter or, where a goal can be finished, for finishing it.
    # With several seats, all must be inside.
    completion: int
    # The mean of collection and completion. Each seat that got in earns its share of the latter,
    # so that a partner who left does not cost it all.
    full: float
    # The share of walkable tiles that any seat has seen.
    coverage: float
    seconds: float


def score(world: World) -> Score:
    reachable = world.level.reachable
    seen = 0
    for seat in world.seats:
        seen |= seat.seen
    coverage = (seen & reachable).bit_count() / reachable.bit_count()
    states = zip(world.items, world.states, strict=True)
    weight = sum(item.weight for item, state in states if state == DELIVERED)
    wanted_weight = sum(item.weight for item in world.items if item.kind in world.wanted)
    if world.combat:
        collection = world.achieved * world.combat.health / world.rules.health
    elif wanted_weight:
        collection = weight / wanted_weight
    else:
        collection = world.delivered / world.quota if world.quota else coverage
    can_finish = world.quota or world.goal.until_revealed or world.goal.guarded
    inside = sum(seat.sheltered for seat in world.seats) / len(world.seats)
    finished = float(world.achieved) if can_finish else world.over * inside
    return Score(
        weight=weight,
        collection=collection,
        normalised=weight / STOCK_WEIGHT,
        completion=int(finished),
        full=(collection + finished) / 2,
        coverage=coverage,
        seconds=world.tick / TICKS_PER_SECOND,
    )
