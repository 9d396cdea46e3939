"""Reading what a seat's process says, or finding out why it says no more."""

import json
import socket
from contextlib import suppress

from agents.agent import AgentError
from agents.live.messages import ERROR, KEYS, LOADED
from agents.own import isolation
from scavenge.keys import decode

_MOST_BYTES = 2**16


class Answers:
    """Is fed what arrives on the line, and an empty piece at its end."""

    def __init__(self, who: str) -> None:
        self._who, self._unread = who, b""
        self.loaded = False

    def take(self, piece: bytes) -> bytes | None:
        """The keys, once a whole answer is there."""
        self._unread += piece
        if self._unread.startswith(LOADED):
            self.loaded, self._unread = True, self._unread.removeprefix(LOADED)
        said, whole, rest = self._unread.partition(b"\n")
        if whole and said.startswith(KEYS):
            self._unread = rest
            return decode(said.removeprefix(KEYS).decode())
        if whole and said.startswith(ERROR):
            raise AgentError(json.loads(said.removeprefix(ERROR)))
        if not piece or len(self._unread) > _MOST_BYTES:
            raise AgentError(f"{self._who} {self._last_words()}")
        return None

    def overdue(self) -> AgentError:
        return AgentError(f"{self._who} {isolation.hung('')}")

    def _last_words(self) -> str:
        dumped = self._unread.decode(errors="replace")
        where = isolation.innermost_call(dumped)
        # After a crash, its cause comes before the stack.
        return isolation.hung(where) if dumped.startswith("Stack") else f"ended its process{where}"


def patience() -> float:
    """A process ends itself when it is overdue. This is for one that cannot even do that."""
    return 3 * isolation.LOAD_SECONDS + isolation.TICK_SECONDS


def receive(line: socket.socket, answers: Answers) -> bytes | None:
    """Waits for the next piece."""
    piece = b""
    line.settimeout(patience())
    try:
        with suppress(ConnectionError):
            piece = line.recv(_MOST_BYTES)
    except TimeoutError:
        raise answers.overdue() from None
    return answers.take(piece)


def check_loaded(line: socket.socket, who: str) -> None:
    answers = Answers(who)
    while not answers.loaded:
        receive(line, answers)
