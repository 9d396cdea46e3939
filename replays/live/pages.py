"""The pages in a match's seats: one tab a seat, and what is done with what it says."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from typing import Protocol

from pydantic import ValidationError

from replays.live import messages
from replays.live.conduct import Flag
from replays.live.messages import Join, Keys, Ping, Reason, Report
from replays.live.referee import Nonsense, Referee

MOST_NONSENSE = 20
MOST_TABS = 50


class Line(Protocol):
    """The way to one socket, in this process or another. It never waits."""

    seat: int

    def send(self, text: str, last: bool = False) -> None: ...

    def close(self) -> None:
        """Without a last word, so its page connects again if it is still there."""


class Pages:
    def __init__(self, referee: Referee, now: Callable[[], float], agents: Collection[int]) -> None:
        self._referee, self._now = referee, now
        self._lines: dict[int, Line] = {}
        self._tabs = defaultdict[int, list[str]](list)
        self._nonsense = Counter[int]()
        self._barred: dict[int, Reason] = dict.fromkeys(agents, "elsewhere")
        self._last_word = ""

    def hear(self, line: Line, text: str) -> None:
        if reason := self._barred.get(line.seat):
            return line.send(messages.refused(reason), last=True)
        if self._last_word:
            return line.send(self._last_word, last=True)
        try:
            said = messages.read(text)
            if isinstance(said, Join):
                self._join(line, said.tab)
            elif self._lines.get(line.seat) == line:
                self._answer(line, said)
        except (ValidationError, Nonsense):
            self._referee.flag(line.seat, Flag.NONSENSE)
            self._nonsense[line.seat] += 1
            if self._nonsense[line.seat] >= MOST_NONSENSE:
                self.expel(line)

    def expel(self, line: Line) -> None:
        self._referee.flag(line.seat, Flag.NONSENSE)
        self.bar(line.seat, "nonsense")

    def hang_up(self, line: Line) -> None:
        if self._lines.get(line.seat) == line:
            del self._lines[line.seat]

    def bar(self, seat: int, reason: Reason) -> None:
        self._barred[seat] = reason
        if line := self._lines.pop(seat, None):
            line.send(messages.refused(reason), last=True)

    def tell(self, text: str) -> None:
        for line in self._lines.values():
            line.send(text)

    def dismiss(self, last_word: str) -> None:
        self._last_word = last_word
        for line in self._lines.values():
            line.send(last_word, last=True)
        self._lines.clear()

    def _join(self, line: Line, tab: str) -> None:
        referee, seat, tabs = self._referee, line.seat, self._tabs[line.seat]
        if tab in tabs[:-1]:
            return line.send(messages.refused("elsewhere"), last=True)
        before, is_new = self._lines.get(seat), tab not in tabs
        if is_new:
            if len(tabs) == MOST_TABS:
                raise Nonsense
            if tabs and self._now() > 0:
                referee.flag(seat, Flag.RELOADED)
            tabs.append(tab)
        if before and before != line:
            if is_new:
                before.send(messages.refused("elsewhere"), last=True)
            else:
                # It may be the living one: a stalled connection's `join` can come after it.
                before.close()
        self._lines[seat] = line
        line.send(messages.joined(referee.terms, seat, self._now(), referee.log))

    def _answer(self, line: Line, said: Keys | Ping | Report) -> None:
        if isinstance(said, Keys):
            self._referee.press(line.seat, said.first, said.keys, self._now())
        elif isinstance(said, Ping):
            line.send(messages.pong(said.sent, self._now()))
        else:
            self._referee.note(line.seat, said)
