"""One seat's guess at the present, in a game whose other keys arrive late (rollback netcode)."""

from collections import deque
from collections.abc import Sequence

from scavenge.recording import Recorder, Recording
from scavenge.setup import Setup


class Prediction:
    """`world` answers the seat's own keys at once, and takes the others' to be unchanged.

    `confirmed` has had sealed keys only. Both stay the same objects throughout.
    """

    def __init__(self, setup: Setup, seat: int) -> None:
        self.seat = seat
        self._recorder = Recorder(setup)
        self.confirmed = self._recorder.world
        self.world = self.confirmed.copy()
        self._latest: Sequence[int] = (0,) * setup.seats
        # Every seat's keys, for each tick by which `world` is ahead.
        self._guesses: deque[tuple[int, ...]] = deque()

    def press(self, keys: int) -> None:
        """Goes one tick ahead."""
        if not self.world.over:
            guess = (*self._latest[: self.seat], keys, *self._latest[self.seat + 1 :])
            self._guesses.append(guess)
            self.world.step(*guess)

    def confirm(self, keys_by_seat: Sequence[Sequence[int]]) -> bool:
        """Takes the next sealed ticks, and says whether `world` had to be corrected."""
        wrong = False
        for sealed in zip(*keys_by_seat, strict=True):
            if self.confirmed.over:
                break
            self._recorder.step(*sealed)
            self._latest = sealed
            wrong |= not self._guesses or self._guesses.popleft() != sealed
        if wrong:
            pressed = [guess[self.seat] for guess in self._guesses]
            self._guesses.clear()
            self.world.restore(self.confirmed)
            for keys in pressed:
                self.press(keys)
        return wrong

    def recording(self) -> Recording:
        """What is confirmed so far."""
        return self._recorder.recording().of_seat(self.seat)
