"""Do both browsers and the server end on the same hash, on a bad network?"""

import math
from collections import Counter, defaultdict

import numpy as np

from benchmarks.live.session import Plan, hold
from tests.support.proxy import Network

# About what a web process carries. Arrivals are spread over a round, which keeps the load even.
AT_ONCE, ARRIVALS_A_SECOND = 125, 5
# A connection opens 7 s before its match of 40 s starts.
NETWORK = Network(150, 30, loss=0.005, stall_seconds=1, between=(8, 45), cuts=0.1)


def measure(matches: int = 1000, postgres: bool = False, at_once: int = AT_ONCE) -> None:
    rounds = math.ceil(matches / at_once)
    people = 2 * math.ceil(matches / rounds)
    plan = Plan(
        people, rounds, people / ARRIVALS_A_SECOND, NETWORK, listen=False, postgres=postgres
    )
    plan.rig = {"coins": [True]}
    session = hold(plan)

    teams = defaultdict(list)
    for seat in session.seats:
        teams[seat["match"]].append(seat)
    pairs = [team for team in teams.values() if not any(seat["is_agent"] for seat in team)]
    seats = [seat for team in pairs for seat in team]
    print(f"{sum(map(_agrees, pairs))} of {len(pairs)} matches of two browsers ended on one hash")
    if alone := [team for team in teams.values() if team not in pairs]:
        print(f"  and {sum(map(_agrees, alone))} of {len(alone)} whose script was left alone")
    print("  on the way:", dict(session.on_the_way))
    print(f"  rollbacks a browser: {np.mean([seat['turn'].rollbacks for seat in seats]):.0f}")
    late = sum(seat["late_ticks"] for seat in seats) / sum(seat["ticks"] for seat in seats)
    flags = Counter(flag for seat in seats for flag in seat["flags"])
    print(f"  ticks late: {late:.1%}; flags of {len(seats)} seats: {dict(flags)}")
    print(f"  {session.seconds:.0f} s; the site's CPU seconds: {session.spending}")


def _agrees(team: list[dict]) -> bool:
    """The server's hash is that of the replay by which it checks a run."""
    turns = [seat["turn"] for seat in team if not seat["is_agent"]]
    hashes = {seat["hash"] for seat in team} | {turn.hash for turn in turns}
    unverified = any("unverified" in seat["flags"] for seat in team)
    return all(turn.word == "over" for turn in turns) and len(hashes) == 1 and not unverified
