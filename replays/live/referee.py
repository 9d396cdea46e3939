"""The authority on a match's log. It has no clock and no socket of its own."""

from replays.live.conduct import Conduct, Flag
from replays.live.messages import Report
from replays.live.seat import Seat
from replays.live.terms import Terms
from replays.units import TICKS_PER_SECOND

# A page on a slow line may play a little early, and no clock is set exactly.
MOST_SECONDS_AHEAD = 1.5


class Nonsense(Exception):
    """No page of ours would have said that. None of it was taken."""


class Referee:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        # How long the match lasts, as far as is known.
        self.ticks = terms.ticks
        self._seats = [Seat(terms) for _ in range(terms.seats)]

    @property
    def sealed(self) -> int:
        """How many ticks are."""
        return len(self._seats[0].log)

    @property
    def log(self) -> tuple[str, ...]:
        return tuple(seat.log for seat in self._seats)

    def press(self, seat: int, first: int, keys: str, now: float) -> None:
        end = first + len(keys)
        # An agent gives the keys of its first ticks during the countdown.
        ahead = (end - 1) / TICKS_PER_SECOND - max(now, 0) - self.terms.delay_ms / 1000
        if keys.strip(self.terms.alphabet) or end > self.terms.ticks or ahead > MOST_SECONDS_AHEAD:
            raise Nonsense
        self._seats[seat].press(first, keys)

    def note(self, seat: int, report: Report) -> None:
        if any(ticks > self.sealed for ticks, _ in report.hashes):
            raise Nonsense
        self._seats[seat].note(report)

    def flag(self, seat: int, flag: Flag) -> None:
        self._seats[seat].flags.add(flag)

    def blame(self, seat: int, problem: str) -> None:
        self._seats[seat].problem = problem

    def seal(self) -> tuple[str, ...]:
        """Each seat's keys for the next batch. Those that have not come count as unchanged."""
        until = self.terms.batch_end(self.sealed)
        return tuple(seat.seal(until) for seat in self._seats)

    def end(self) -> None:
        """With what is sealed. Keys for later ticks are on their way, and are no nonsense."""
        self.ticks = self.sealed

    def conduct(self) -> tuple[Conduct, ...]:
        return tuple(seat.conduct(self.ticks) for seat in self._seats)
