"""Reading decisions off a recording: what someone chose is what they went on to do."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from agents.builtin.guided.options import BEHAVIOUR, BEHAVIOURS, ITEM, Features, Situation
from agents.builtin.reference import Intent, Reference
from agents.training.walks import is_direct, views_of, whole_map
from scavenge.items import Item
from scavenge.recording import Recording
from scavenge.rules import TICKS_PER_SECOND
from scavenge.view import Briefing, Observer, View
from scavenge.world import World


class Example(NamedTuple):
    about: str
    options: Sequence[Features]
    chosen: int
    # The chance that `reference` would have chosen the same.
    by_rule: float
    # The tick of the pick-up, the delivery or the end of the run that showed the choice.
    shown_at: int = 0
    # What it led to by then: the time taken, and how many more tiles were seen.
    seconds: float = 0
    tiles_seen: int = 0


def examples_of(recording: Recording) -> list[Example]:
    """A decision is made when the clock starts, and after each pick-up and delivery."""
    views, world = views_of(recording)
    briefing = Observer(world).briefing()
    return [
        example._replace(
            shown_at=tick,
            seconds=(tick - view.tick) / TICKS_PER_SECOND,
            tiles_seen=(views[tick].seen & ~view.seen).bit_count(),
        )
        for view, intent, item, tick in _choices(views, world)
        for example in _examples(briefing, view, intent, item)
    ]


def _choices(views: list[View], world: World) -> Iterator[tuple[View, Intent, Item | None, int]]:
    """`views` has one for each tick. The last of each choice is the tick at which it showed."""
    start = world.rules.scouting_ticks
    for event in world.events:
        # What is carried into the shelter is delivered by the clock, not by the player.
        if event.kind not in ("pickup", "deliver") or event.tick == world.rules.last_tick:
            continue
        if event.kind == "deliver":
            yield views[start], "deliver", None, event.tick
        else:
            item = world.items[event.items[0]]
            if item not in views[start].items:
                yield views[start], "explore", None, event.tick
            if seen := next((v for v in views[start : event.tick + 1] if item in v.items), None):
                yield seen, "collect", item, event.tick
        start = min(event.tick + 1 + views[event.tick + 1].held_for, world.tick)
    if start < world.tick and (intent := _last_choice(views[start:], world)):
        yield views[start], intent, None, world.tick


def _last_choice(walk: list[View], world: World) -> Intent | None:
    """Someone who set out again and was called back by the clock did not choose to evacuate."""
    grid = whole_map(walk, world)
    if is_direct(walk, grid.towards(grid.shelter)):
        return "evacuate" if world.sheltered else None
    room = world.rules.bag_weight - sum(item.weight for item in walk[0].bag)
    return "collect" if any(item.weight <= room for item in walk[0].items) else "explore"


def _examples(
    briefing: Briefing, view: View, intent: Intent, item: Item | None
) -> Iterator[Example]:
    rule = Reference(briefing, Random(0), curiosity=0)
    rule.grid.update(view)
    rule.decide(view)
    situation = Situation(rule, view)
    agrees = rule.intent == intent
    yield Example(BEHAVIOUR, situation.behaviours(), BEHAVIOURS.index(intent), agrees)
    fitting = rule.fitting(view)
    if item and item in fitting and len(situation.items) > 1:
        yield Example(ITEM, situation.item_options(), situation.items.index(item), 1 / len(fitting))
