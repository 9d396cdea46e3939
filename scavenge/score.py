"""How well a run went. Several seats share one score."""

from collections import Counter
from dataclasses import dataclass

from scavenge.defence.world import DefenceWorld
from scavenge.items import DELIVERED, STOCK_WEIGHT
from scavenge.rules import TICKS_PER_SECOND
from scavenge.world import World

# The points of `defend`.
FOR_THE_SHELTER, FOR_A_RAIDER, FOR_A_FALL, FOR_A_BUMP = 10, 3, -10, -0.1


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


@dataclass(frozen=True)
class DefenceScore(Score):
    """`collection` is the share of the raiders that were downed, and `completion` is 1 if the
    shelter stands at the end. `full` is the points over the most that were to be had, or 0."""

    points: float
    raiders_downed: int
    falls: int
    bumps: int
    shelter_health: int


def score(world: World) -> Score:
    if isinstance(world, DefenceWorld):
        return defence_score(world)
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


def defence_score(world: DefenceWorld) -> DefenceScore:
    events, raiders = Counter(event.kind for event in world.events), len(world.arrivals)
    stands = int(world.over and not world.defeated)
    gains = stands * FOR_THE_SHELTER + world.downed * FOR_A_RAIDER
    points = round(gains + events["fall"] * FOR_A_FALL + events["bump"] * FOR_A_BUMP, 1)
    return DefenceScore(
        weight=0,
        collection=world.downed / max(raiders, 1),
        normalised=0.0,
        completion=stands,
        full=max(points, 0) / (FOR_THE_SHELTER + raiders * FOR_A_RAIDER),
        coverage=1.0,
        seconds=world.tick / TICKS_PER_SECOND,
        points=points,
        raiders_downed=world.downed,
        falls=events["fall"],
        bumps=events["bump"],
        shelter_health=world.shelter_health,
    )
