"""A bad stretch of network in front of a site on loopback, as TCP lets a program see one: bytes
come late, but in order and whole, or the connection ends."""

import asyncio
import random
import time
from collections import Counter, deque
from dataclasses import dataclass


@dataclass(frozen=True)
class Network:
    round_trip_ms: float = 150
    # Each way takes up to this much more or less, evenly.
    jitter_ms: float = 30
    # The share of segments that are sent again after a timeout, and hold up those behind them.
    loss: float = 0
    # Each connection stalls once in both ways, at a time between these seconds after it opened.
    stall_seconds: float = 0
    between: tuple[float, float] = (5, 50)
    # The share of connections that are cut after that, and before the later of those times.
    cuts: float = 0

    @property
    def retransmission_ms(self):
        """Linux waits for at least 200 ms more than a round trip."""
        return self.round_trip_ms + 200


class Proxy:
    def __init__(self, port, network, seed=0):
        self.port, self.network, self.rng = port, network, random.Random(seed)
        self.counts = Counter()
        self.ends = set()

    async def __aenter__(self):
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(lambda: _Client(self), "127.0.0.1", 0, backlog=2048)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    def stall(self, seconds):
        for end in self.ends:
            end.stall(seconds)

    def cut(self):
        for end in list(self.ends):
            end.transport.abort()

    def seconds_on_the_way(self):
        network = self.network
        lost = self.rng.random() < network.loss
        self.counts["segments"] += 1
        self.counts["lost"] += lost
        ms = network.round_trip_ms / 2 + self.rng.uniform(-1, 1) * network.jitter_ms
        return (ms + lost * network.retransmission_ms) / 1000


class _End(asyncio.Protocol):
    """What it receives, the other end writes later."""

    def __init__(self, proxy, other=None):
        self.proxy, self.other, self.transport = proxy, other, None
        self.loop = asyncio.get_running_loop()
        self._on_the_way, self._stalled_until = deque(), 0

    def connection_made(self, transport):
        self.transport = transport
        self.proxy.ends.add(self)

    def data_received(self, data):
        self.other.write_later(data)

    def connection_lost(self, _):
        self.proxy.ends.discard(self)
        self.other.write_later(None)

    def stall(self, seconds):
        self._stalled_until = time.monotonic() + seconds

    def write_later(self, data):
        seconds = self.proxy.seconds_on_the_way()
        self._on_the_way.append((time.monotonic() + seconds, data))
        if len(self._on_the_way) == 1:
            self.loop.call_later(seconds, self._deliver)

    def _deliver(self):
        while self._on_the_way:
            due, data = self._on_the_way[0]
            wait = max(due, self._stalled_until) - time.monotonic()
            if wait > 0.001 or not self.transport:
                self.loop.call_later(max(wait, 0.001), self._deliver)
                return
            self._on_the_way.popleft()
            if data is None:
                self.transport.close()
            elif not self.transport.is_closing():
                self.transport.write(data)


class _Client(_End):
    def connection_made(self, transport):
        super().connection_made(transport)
        self.other = _End(self.proxy, self)
        self._connecting = self.loop.create_task(self._connect())
        network, rng = self.proxy.network, self.proxy.rng
        at = rng.uniform(*network.between)
        if network.stall_seconds:
            self.loop.call_later(at, self._stall_both)
        if rng.random() < network.cuts:
            self.loop.call_later(rng.uniform(at, network.between[1]), self._cut)

    async def _connect(self):
        try:
            await self.loop.create_connection(lambda: self.other, "127.0.0.1", self.proxy.port)
        except OSError:
            self.other.transport = self.transport
            self.transport.abort()

    def _stall_both(self):
        self.proxy.counts["stalls"] += not self.transport.is_closing()
        for end in self, self.other:
            end.stall(self.proxy.network.stall_seconds)

    def _cut(self):
        self.proxy.counts["cuts"] += not self.transport.is_closing()
        self.transport.abort()
