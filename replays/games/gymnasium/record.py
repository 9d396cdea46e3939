"""A run as it grows: its moves, and when each shows. People and agents go by the same rules."""

import json
import string
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np

from replays.games.gymnasium.process.messages import Moment
from replays.games.gymnasium.process.remote import Call
from replays.games.interface import MAX_SEED, Inputs
from replays.models import Run
from replays.units import TICKS_PER_SECOND

FORMAT = 1
# So that the end of an episode, and in real time the start of the next, can be taken in.
HOLD_SECONDS = 0.6
# With real timing, a longer wait for a key counts as this.
LONGEST_WAIT_SECONDS = 5
# A run's `keys` only sketch its log: a tick has no move, a reset, or a symbol for an action.
NO_MOVE, RESET, SYMBOLS = ".", "/", string.digits + string.ascii_letters
COLUMNS = ("ticks", "actions", "rewards", "captions", "places", "waits", "lags")
STATE = ("clock", "done", "out_of_time", "out_of_actions")


class Rules(NamedTuple):
    seconds: int
    episodes: int | None
    real_time: bool
    steps_per_second: int
    real_timing: bool
    max_lag_ms: int
    filmed: bool
    # Whether every episode has the run's seed. If not, each has the next.
    one_seed: bool

    @property
    def needs_attention(self) -> bool:
        """Whether a player who looks away would show in the clip."""
        return self.real_time or self.real_timing


class Record:
    """Each list has one entry a move. A move is a step, or a reset, whose action is None."""

    def __init__(self, rules: Rules, seed: int) -> None:
        self.rules, self.seed = rules, seed
        self.ticks: list[int] = []
        self.actions: list[Any] = []
        self.rewards: list[float] = []
        self.hashes: list[int] = []
        # None where it is the one before.
        self.captions: list[str | None] = []
        self.places: list[tuple[float, float] | None] = []
        # In turns, the seconds from the last picture to the key.
        self.waits: list[float | None] = []
        # In real time, the milliseconds from when the move was due until its picture was seen.
        self.lags: list[int | None] = []
        self.clock, self.done = 0.0, True
        # Whether a wait has used up the round, and whether an agent's recorded actions are used up.
        self.out_of_time = self.out_of_actions = False
        self.caption, self.episodes = "", 0

    @classmethod
    def of(cls, run: Run) -> Self:
        record = cls(Rules(**run.rules), run.seed)
        if log := run.log:
            for name in COLUMNS:
                setattr(record, name, list(log[name]))
            record.hashes, record.episodes = list(run.hashes), record.actions.count(None)
            for name in STATE:
                setattr(record, name, log[name])
            record.caption = next((c for c in reversed(record.captions) if c is not None), "")
        return record

    def __len__(self) -> int:
        return len(self.ticks)

    @property
    def over(self) -> bool:
        return self.out_of_time or self._ended_early or _tick(self.next_time()) >= self._last_tick

    def next_time(self, wait: float | None = None) -> float:
        """When the next move shows, in seconds of the clip."""
        rules = self.rules
        if not self.ticks:
            return 0
        if self.done or (rules.real_time and self.actions[-1] is None):
            gap = HOLD_SECONDS
        elif rules.real_timing:
            gap = min(max(wait or 0, 1 / TICKS_PER_SECOND), LONGEST_WAIT_SECONDS)
        else:
            gap = 1 / rules.steps_per_second
        return self.clock + gap

    def has_time_for(self, wait: float | None) -> bool:
        """If not, the run is over."""
        self.out_of_time = _tick(self.next_time(wait)) >= self._last_tick
        return not self.out_of_time

    def call_for(self, action: Any) -> Call:
        return self._call(action, self.episodes)

    def add(self, action: Any, moment: Moment, wait: float | None = None) -> None:
        self.clock = self.next_time(wait)
        self.ticks.append(max(_tick(self.clock), self.ticks[-1] + 1 if self.ticks else 0))
        self.actions.append(action)
        self.rewards.append(moment.reward)
        self.hashes.append(moment.hash)
        self.captions.append(None if moment.caption == self.caption else moment.caption)
        self.places.append(moment.place)
        self.waits.append(None if wait is None else round(wait, 3))
        self.lags.append(None)
        self.done, self.caption = moment.done, moment.caption
        self.episodes += action is None

    def calls(self) -> Iterator[Call]:
        """Those that play it again."""
        episodes = 0
        for action in self.actions:
            yield self._call(action, episodes)
            episodes += action is None

    @property
    def lag_ms(self) -> float | None:
        known = [lag for lag in self.lags if lag is not None]
        return round(float(np.percentile(known, 90)), 1) if known else None

    @property
    def never_moved(self) -> bool:
        return len({tuple(place) for place in self.places if place}) == 1

    @property
    def length(self) -> int:
        """In ticks. A whole run shows its last picture until its time is up, or for a moment."""
        if not self.over:
            return self.ticks[-1] + 1 if self.ticks else 0
        if self._ended_early:
            return min(self._last_tick, self.ticks[-1] + _tick(HOLD_SECONDS))
        return self._last_tick

    def moves_on_show(self) -> list[int]:
        """For each tick, the number of the latest move."""
        return [int(n) - 1 for n in np.searchsorted(self.ticks, range(self.length), "right")]

    def inputs(self) -> Inputs:
        keys = [NO_MOVE] * self.length
        for tick, action in zip(self.ticks, self.actions, strict=True):
            keys[tick] = _symbol(action)
        state = {name: getattr(self, name) for name in STATE}
        log = {"format": FORMAT} | state | {name: list(getattr(self, name)) for name in COLUMNS}
        return Inputs("".join(keys), list(self.hashes), log)

    @property
    def _ended_early(self) -> bool:
        return self.out_of_actions or (self.done and self.episodes == self.rules.episodes)

    @property
    def _last_tick(self) -> int:
        return self.rules.seconds * TICKS_PER_SECOND

    def _call(self, action: Any, episodes_before: int) -> Call:
        if action is not None:
            return "step", action
        later = (self.seed + episodes_before) % (MAX_SEED + 1)
        return "reset", self.seed if self.rules.one_seed else later


def _tick(seconds: float) -> int:
    # Halves go up, so that moves a tick apart never share one.
    return int(seconds * TICKS_PER_SECOND + 0.5 + 1e-6)


def _symbol(action: Any) -> str:
    if action is None:
        return RESET
    number = action if isinstance(action, int) else zlib.crc32(json.dumps(action).encode())
    return SYMBOLS[number % len(SYMBOLS)]
