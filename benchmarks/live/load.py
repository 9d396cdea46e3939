"""Do 100 matches at once, half of them with agents, keep their beat on one core?"""

import json
from collections import Counter
from tempfile import NamedTemporaryFile

import numpy as np

from benchmarks.live.session import Plan, hold
from replays.live.terms import DEFAULT_DELAY_MS
from replays.units import TICKS_PER_SECOND
from tests.support.proxy import Network

# Without jitter, so that a seal's arrival tells when it left.
NETWORK = Network(150, jitter_ms=0)
ARRIVALS_A_SECOND = 10


def measure(matches: int = 100, postgres: bool = False, batch: int | None = None) -> None:
    # Three draws make two matches of two people, and two of a person and an agent.
    people = 6 * (matches // 4)
    plan = Plan(people, 1, people / ARRIVALS_A_SECOND, NETWORK, one_core=True, postgres=postgres)
    with NamedTemporaryFile() as log:
        plan.rig = {"coins": [True, False, True], "batch": batch, "seal_log": log.name}
        session = hold(plan)
        sent = np.loadtxt(log.name)

    seats = session.seats
    starts = [seat["starts_at"] for seat in seats]
    together = min(starts) + seats[0]["ticks"] / TICKS_PER_SECOND - max(starts)
    agents, humans = ([s for s in seats if s["is_agent"] == kind] for kind in (True, False))
    print(f"{len(seats) // 2} matches, {len(agents)} with agents, all at once for {together:.0f} s")
    received = np.concatenate([_behind(seat) for seat in humans])
    for name, behind in ("sent", sent), ("received", received):
        p50, p99, worst = np.percentile(behind, [50, 99, 100]) * 1000
        print(
            f"  seals {name} more than a tick late: {np.mean(behind > 1 / TICKS_PER_SECOND):.2%}"
            f" of {len(behind)} (median {p50:.0f} ms, p99 {p99:.0f}, max {worst:.0f})"
        )
    for name, some in ("agents'", agents), ("people's", humans):
        late, ticks = (sum(seat[what] for seat in some) for what in ("late_ticks", "ticks"))
        print(f"  {name} ticks that missed their seal: {late / ticks:.2%} of {ticks}")
    print("  flags:", dict(Counter(flag for seat in seats for flag in seat["flags"])))
    print(f"  {session.seconds:.0f} s; the site's CPU seconds: {session.spending}")


def _behind(seat: dict) -> list[float]:
    """It includes what the proxy and Node were late by."""
    behind = []
    for at, text in seat["turn"].match:
        if (message := json.loads(text))["type"] == "sealed":
            last = message["first"] + len(message["keys"][0]) - 1
            due = seat["starts_at"] + last / TICKS_PER_SECOND + DEFAULT_DELAY_MS / 1000
            behind.append(at - NETWORK.round_trip_ms / 2000 - due)
    return behind
