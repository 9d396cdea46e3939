"""Hands: a person's timing, between any agent and the keys. See docs/own-agent.md."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import exp
from random import Random

from agents.agent import Agent, Parameter, are_keys
from scavenge.items import Item
from scavenge.keys import DOWN, LEFT, RIGHT, UP, USE
from scavenge.rules import TICKS_PER_SECOND
from scavenge.view import Briefing, View

# Times are medians. Each is drawn anew whenever it is needed.
PARAMETERS = {
    # Before the first key of the run.
    "start_ms": Parameter(795.0, 0.0, 3000.0),
    # Before answering news, and before correcting a move that went too far.
    "reaction_ms": Parameter(230.0, 0.0, 600.0),
    # The least time that a key stays down.
    "hold_ms": Parameter(90.0, 0.0, 200.0),
    # How much too late a direction key is let go after a stretch.
    "overshoot_ms": Parameter(35.0, 0.0, 150.0),
    # The chance of stopping to think at a change of keys, and for how long.
    "hesitation": Parameter(0.02, 0.0, 0.3),
    "pause_ms": Parameter(600.0, 100.0, 2000.0),
    # Seconds added to the agent's `spare_seconds`, as the way home takes longer with hands.
    "margin": Parameter(2.5, 0.0, 10.0),
}

# Standard deviations of a time's logarithm. The narrow one gives 40 ms around 230 ms.
_NARROW, _WIDE = 0.17, 0.5
# After a tap there is no momentum to misjudge.
STRETCH_TICKS = 8
_MOVES = UP | DOWN | LEFT | RIGHT


@dataclass(slots=True)
class _Finger:
    """Works one key, or two opposite ones. Times are ticks."""

    keys: int
    down: int = 0
    pressed_at: int = 0
    held_until: int = 0
    # Set once the agent wants the key let go.
    lifts_at: int | None = None
    last: int = 0
    reverses_at: int = 0


class Hands:
    """Follows the keys that an agent wants, late and imprecisely.

    A plain delay would make any steering swing, and people do not lag on turns that they see
    coming. So only news and corrections cost a reaction time.
    """

    def __init__(self, settings: Mapping[str, float], random: Random) -> None:
        self._settings, self._random = settings, random
        self._fingers = (_Finger(UP | DOWN), _Finger(LEFT | RIGHT), _Finger(USE))
        self._held = 0
        self._items: tuple[Item, ...] = ()
        self._resting_until = self._ticks("start_ms", _WIDE)
        self._reacting_until = 0

    def press(self, wanted: int, view: View) -> int:
        tick = view.tick
        self._notice(view)
        if tick < self._resting_until:
            wanted = 0
        elif tick < self._reacting_until:
            wanted &= self._held
        held = sum(self._follow(finger, wanted & finger.keys, tick) for finger in self._fingers)
        if self._held & ~held & _MOVES and self._random.random() < self._settings["hesitation"]:
            self._resting_until = tick + self._ticks("pause_ms", _WIDE)
        self._held = held
        return held

    def _notice(self, view: View) -> None:
        """Until it has reacted to news, no new key goes down."""
        before, self._items = self._items, view.items
        found = len(view.items) > len(before)
        # Taken by a partner, before its eyes.
        lost = len(view.items) < len(before) and any(
            view.visible >> item.cell & 1 for item in before if item not in view.items
        )
        news = found or lost or any(event != "bump" for event in view.events)
        if news and view.tick >= self._reacting_until:
            self._reacting_until = view.tick + view.held_for // 2 + self._ticks("reaction_ms")

    def _follow(self, finger: _Finger, wanted: int, tick: int) -> int:
        if finger.down == wanted:
            finger.lifts_at = None
            return wanted
        if finger.down:
            if finger.lifts_at is None:
                stretch = finger.down != USE and tick - finger.pressed_at >= STRETCH_TICKS
                late = self._ticks("overshoot_ms", _WIDE) if stretch else 0
                finger.lifts_at = max(tick + late, finger.held_until)
            if tick < finger.lifts_at:
                return finger.down
            finger.last, finger.down, finger.lifts_at = finger.down, 0, None
            finger.reverses_at = tick + self._ticks("reaction_ms")
        if wanted and (wanted == finger.last or tick >= finger.reverses_at):
            finger.down, finger.pressed_at = wanted, tick
            finger.held_until = tick + self._ticks("hold_ms")
        return finger.down

    def _ticks(self, name: str, spread: float = _NARROW) -> int:
        """Rounded at random, so that a small change of a parameter still changes the play."""
        milliseconds = self._settings[name] * exp(self._random.gauss(0, spread))
        return int(milliseconds * TICKS_PER_SECOND / 1000 + self._random.random())


@lru_cache(maxsize=64)
def with_hands(kind: type[Agent]) -> type[Agent]:
    """The same agent with hands, whose parameters it declares beside its own."""

    class Handed(Agent):
        name, version, goals = kind.name, kind.version, kind.goals
        parameters = {**kind.parameters, **PARAMETERS}

        def __init__(self, briefing: Briefing, random: Random, **settings: float) -> None:
            super().__init__(briefing, random, **settings)
            own = {name: self.settings[name] for name in kind.parameters}
            if spare := kind.parameters.get("spare_seconds"):
                longer = own["spare_seconds"] + self.settings["margin"]
                own["spare_seconds"] = min(longer, spare.high)
            self.hands = Hands(self.settings, Random(random.getrandbits(64)))
            self.inner = kind(briefing, random, **own)

        @classmethod
        def versioned_name(cls) -> str:
            return f"{kind.versioned_name()}+hands"

        def act(self, view: View) -> int:
            wanted = self.inner.act(view)
            # Nonsense is handed on as it is, to fail the run as it would without hands.
            return self.hands.press(int(wanted), view) if are_keys(wanted) else wanted

    return Handed
