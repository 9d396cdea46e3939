"""The site's end of a seat's process: blocking for commands and workers, and not for the web."""

import asyncio
import socket
from collections.abc import Sequence
from contextlib import suppress

from agents.agent import AgentError
from agents.live.answers import Answers, patience, receive
from agents.live.messages import Seating
from agents.live.standby import standby_for
from agents.own import isolation
from agents.playing import check_fit
from agents.spec import AgentSpec
from analysis.own_code.lines import packed
from scavenge.keys import decode, encode
from scavenge.setup import Setup


class _Remote:
    """Takes its process at the first call, so one that never plays holds nothing."""

    def __init__(self, spec: AgentSpec, setup: Setup, seat: int, seed: int) -> None:
        check_fit(spec.name, spec.info.goals, setup)
        limits = isolation.LOAD_SECONDS, isolation.TICK_SECONDS
        self._unsent = packed(Seating(spec, setup, seat, seed, *limits))
        self._standby = standby_for(spec)
        self._answers = Answers(f"{spec.name} on {setup.level.name}")

    def _call(self, sealed: Sequence[bytes], ticks: int) -> bytes:
        first, self._unsent = self._unsent, b""
        return first + packed((sealed, ticks))


class RemoteMember(_Remote):
    """A member of a team that plays as fast as it can."""

    _line: socket.socket | None = None

    def play(self, sealed: Sequence[bytes], ticks: int) -> bytes:
        line = self._line = self._line or self._standby.line()
        line.settimeout(patience())
        # One that has ended has already said why.
        with suppress(ConnectionError):
            line.sendall(self._call(sealed, ticks))
        while (keys := receive(line, self._answers)) is None:
            pass
        return keys

    def close(self) -> None:
        if self._line:
            self._line.close()


class LivePlayer(_Remote, asyncio.Protocol):
    """A seat of a running match. If it never answers, the match's end closes it."""

    _transport: asyncio.Transport | None = None
    _failure: AgentError | None = None

    def __init__(self, spec: AgentSpec, setup: Setup, seat: int, seed: int) -> None:
        super().__init__(spec, setup, seat, seed)
        self._heard = asyncio.Queue[bytes | AgentError]()

    async def play(self, sealed: Sequence[str], ticks: int) -> str:
        if not self._transport:
            loop = asyncio.get_running_loop()
            line = self._standby.line()
            self._transport, _ = await loop.create_unix_connection(lambda: self, sock=line)
        if not self._transport.is_closing():
            self._transport.write(self._call([decode(keys) for keys in sealed], ticks))
        answer = self._failure or await self._heard.get()
        if isinstance(answer, AgentError):
            raise answer
        return encode(answer)

    def close(self) -> None:
        if self._transport:
            self._transport.abort()

    def data_received(self, data: bytes) -> None:
        try:
            if (keys := self._answers.take(data)) is not None:
                self._heard.put_nowait(keys)
        except AgentError as error:
            self._failure = self._failure or error
            self._heard.put_nowait(self._failure)
            self.close()

    def connection_lost(self, exc: Exception | None) -> None:
        self.data_received(b"")
