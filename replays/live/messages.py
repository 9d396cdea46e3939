"""All that is said over a match's socket: JSON text, with a `type`.

A page sends `join` first, and again on each new connection. Times are in milliseconds from the
match's start, so they are negative during the countdown. Tick n is played at n/30 s.

    page                                          referee
    join {tab}                                    joined {seat, ticks, batch, delay_ms, now, keys}
    ping {sent}, some at first, then one a second pong {sent, now}
    keys {first, keys}, as a batch is played      sealed {first, keys, kept}, on a fixed beat
    report {hashes, flags, ...}, once a second
                                                  over {keys} | void | refused {reason}

The seals stop when the time is up or the game is decided, and only the referee says which.
Those of the last line are final. After any other close the page connects and joins again.
"""

import json
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from replays.batches import Device, Message
from replays.live.terms import BATCH_TICKS, Terms

MAX_MESSAGE_BYTES = 2048
MAX_HASHES = 60

Tick = Annotated[int, Field(ge=0, lt=100_000)]
Hash = Annotated[int, Field(ge=0, lt=2**32)]


class Join(Message):
    """A new tab takes the seat over, and the one before it is refused from then on."""

    type: Literal["join"]
    tab: str = Field(pattern=r"^[0-9a-z-]{8,40}$")


class Ping(Message):
    type: Literal["ping"]
    # By the page's own clock. It comes back unchanged.
    sent: float


class Keys(Message):
    """One character for each tick from `first`. Ticks may be skipped, but not sent twice."""

    type: Literal["keys"]
    first: Tick
    keys: str = Field(min_length=1, max_length=300)


class Report(Message):
    """What only the page knows. The last one follows the last seal at once."""

    type: Literal["report"]
    # Pairs of a number of ticks and the hash after them, of the world that sealed keys give.
    hashes: list[tuple[Tick, Hash]] = Field([], max_length=MAX_HASHES)
    flags: list[Literal["hidden", "synthetic", "failed"]] = Field([], max_length=3)
    device: Device | None = None
    fps: float | None = Field(None, ge=0, le=10_000)
    round_trip_ms: float | None = Field(None, ge=0, le=600_000)


Said = Join | Ping | Keys | Report
_SAID: TypeAdapter[Said] = TypeAdapter(Annotated[Said, Field(discriminator="type")])
read = _SAID.validate_json

# Another tab has the seat; the page has said too much that no page of ours would; its player has
# been erased.
Reason = Literal["elsewhere", "nonsense", "erased"]


def joined(terms: Terms, seat: int, now: float, keys: Sequence[str]) -> str:
    """`keys` are each seat's so far. The next `sealed` goes on from them."""
    about = {"ticks": terms.ticks, "batch": BATCH_TICKS, "delay_ms": terms.delay_ms}
    return _stamped("joined", now, seat=seat, keys=keys, **about)


def pong(sent: float, now: float) -> str:
    return _stamped("pong", now, sent=sent)


def sealed(first: int, keys: Sequence[str], kept: int) -> str:
    """Each seat's keys of one batch, the page's own too. `kept` ticks have been committed."""
    return f'{{"type":"sealed","first":{first:5},"keys":{json.dumps(keys)},"kept":{kept:5}}}'


def over(keys: Sequence[str]) -> str:
    """All is committed. `keys` are the whole log, or none if it has been erased."""
    return _text("over", keys=keys)


def void() -> str:
    return _text("void")


def refused(reason: Reason) -> str:
    return _text("refused", reason=reason)


def _text(kind: str, **fields: Any) -> str:
    return json.dumps({"type": kind} | fields, separators=(",", ":"))


def _stamped(kind: str, now: float, **fields: Any) -> str:
    """The time is padded, so that a message's size does not depend on it."""
    return f'{_text(kind, **fields)[:-1]},"now":{now * 1000:9.1f}}}'
