"""A run is its inputs. Replaying them gives everything else."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from scavenge.keys import ALL_KEYS
from scavenge.rules import TICKS_PER_SECOND
from scavenge.setup import Setup
from scavenge.versions import new_world
from scavenge.world import World


class RecordingError(ValueError):
    pass


@dataclass(frozen=True)
class Recording:
    setup: Setup
    # The keys held, one byte a tick.
    keys: bytes
    # The state's hash after each whole second.
    hashes: tuple[int, ...]
    # Where there are several seats: the keys of the others, in order, and whose `keys` are.
    others: tuple[bytes, ...] = ()
    seat: int = 0

    @classmethod
    def of_seats(
        cls, setup: Setup, keys_by_seat: Sequence[bytes], hashes: Sequence[int] = (), seat: int = 0
    ) -> Self:
        others = (*keys_by_seat[:seat], *keys_by_seat[seat + 1 :])
        return cls(setup, keys_by_seat[seat], tuple(hashes), others, seat)

    @property
    def keys_by_seat(self) -> tuple[bytes, ...]:
        return (*self.others[: self.seat], self.keys, *self.others[self.seat :])

    def of_seat(self, seat: int) -> Self:
        """The same game, as the run of that seat."""
        return self.of_seats(self.setup, self.keys_by_seat, self.hashes, seat)

    def ticks(self) -> Iterator[tuple[int, ...]]:
        """For each tick, what `World.step` takes."""
        return zip(*self.keys_by_seat, strict=False)


class Recorder:
    """A world that keeps what was pressed."""

    def __init__(self, setup: Setup) -> None:
        self.world = new_world(setup)
        self._keys = bytearray()
        self._hashes: list[int] = []

    def step(self, *keys: int) -> None:
        self.world.step(*keys)
        self._keys.extend(keys)
        if self.world.tick % TICKS_PER_SECOND == 0:
            self._hashes.append(self.world.hash())

    def recording(self) -> Recording:
        """As the run of the first seat."""
        setup = self.world.setup
        keys_by_seat = [bytes(self._keys[seat :: setup.seats]) for seat in range(setup.seats)]
        return Recording.of_seats(setup, keys_by_seat, self._hashes)


def record(setup: Setup, keys_by_seat: Sequence[bytes]) -> Recording:
    """Plays these keys, up to the game's end at most."""
    recorder = Recorder(setup)
    for keys in zip(*keys_by_seat, strict=True):
        if recorder.world.over:
            break
        recorder.step(*keys)
    return recorder.recording()


def replay(recording: Recording) -> Iterator[World]:
    """The world after each tick. It is one object, changed in place."""
    world = new_world(recording.setup)
    for keys in recording.ticks():
        if world.over:
            return
        world.step(*keys)
        yield world


def check_keys(recording: Recording) -> None:
    """Refuses keys that could not even be replayed."""
    setup, keys_by_seat = recording.setup, recording.keys_by_seat
    if len(keys_by_seat) != setup.seats:
        seats = f"{setup.seats} seat{'s' * (setup.seats > 1)}"
        raise RecordingError(
            f"{setup.goal} has {seats}, and there are keys for {len(keys_by_seat)}"
        )
    if len(set(map(len, keys_by_seat))) > 1:
        lengths = " and ".join(str(len(keys)) for keys in keys_by_seat)
        raise RecordingError(f"every seat needs keys for as many ticks, and they have {lengths}")
    if (highest := max(b"".join(keys_by_seat), default=0)) > ALL_KEYS:
        raise RecordingError(f"keys go from 0 to {ALL_KEYS}, not {highest}")


def verify(recording: Recording) -> World:
    """The world at the end of a whole run whose every hash agrees with its keys."""
    check_keys(recording)
    recorder = Recorder(recording.setup)
    for keys in recording.ticks():
        if recorder.world.over:
            raise RecordingError(
                f"there are keys after the run's end at tick {recorder.world.tick}"
            )
        recorder.step(*keys)
    expected = recorder.recording().hashes
    if len(expected) != len(recording.hashes):
        raise RecordingError(f"expected {len(expected)} state hashes, not {len(recording.hashes)}")
    for second, (ours, theirs) in enumerate(zip(expected, recording.hashes, strict=True), 1):
        if ours != theirs:
            raise RecordingError(f"the state after second {second} does not follow from the keys")
    if not recorder.world.over:
        raise RecordingError(f"the keys stop at tick {recorder.world.tick}, before the run's end")
    return recorder.world
