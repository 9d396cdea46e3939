"""What agents in live matches cost, on Linux: `python -m benchmarks.live_agents [AGENT]`.

Matches are hosted as in the web process, with an agent in every seat and no socket.
"""

import argparse
import asyncio
import os
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import django

from lookalike.cli import use_settings

use_settings()
django.setup()

from agents.live.remote import LivePlayer  # noqa: E402
from agents.live.standby import standby_for  # noqa: E402
from agents.registry import find_for_operator  # noqa: E402
from agents.spec import AgentSpec  # noqa: E402
from replays.games.scavenge.teams import umpire_of  # noqa: E402
from replays.live.hosting import host  # noqa: E402
from replays.live.keeping import Progress  # noqa: E402
from replays.live.terms import Terms  # noqa: E402
from scavenge.challenges import CHALLENGES, Challenge  # noqa: E402
from scavenge.keys import ALPHABET  # noqa: E402
from scavenge.rules import TICKS_PER_SECOND  # noqa: E402

TOGETHER, DEFEND = CHALLENGES["together"], CHALLENGES["defend"]
# Processes are measured while they live, so no match may be decided before its time is up.
SQUAD = replace(DEFEND, rules=replace(DEFEND.rules, seconds=40, shelter_health=1000, waves=4))
COUNTDOWN_SECONDS, BEAT_SECONDS = 3, 0.1
MOST_CORES = 1 / 3


def descendants(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for each in lists for child in each.read_text().split()]
    return children + [each for child in children for each in descendants(child)]


def agents_use() -> tuple[float, float]:
    """CPU seconds so far, and megabytes with shared memory counted once."""
    folders = [Path(f"/proc/{pid}") for pid in descendants(os.getpid())]
    nanoseconds = sum(int((each / "schedstat").read_text().split()[0]) for each in folders)
    rollups = [(each / "smaps_rollup").read_text() for each in folders]
    return nanoseconds / 1e9, sum(int(each.split("Pss:")[1].split()[0]) for each in rollups) / 1024


async def keep(progress: Progress) -> list[int]:
    return []


async def measure(spec: AgentSpec, challenge: Challenge, matches: int) -> bool:
    terms = Terms(challenge.setup(0, 0).seats, challenge.rules.last_tick, ALPHABET)
    seconds, hosted = terms.ticks / TICKS_PER_SECOND, []
    before, own_before = agents_use()[0], time.process_time()
    start = datetime.now(UTC) + timedelta(seconds=COUNTDOWN_SECONDS)
    for number in range(matches):
        setup = challenge.setup(number, number)
        players = {
            seat: LivePlayer(spec, setup, seat, terms.seats * number + seat)
            for seat in range(terms.seats)
        }
        starts_at = start + timedelta(seconds=BEAT_SECONDS * number / matches)
        hosted.append(host(f"match-{number}", terms, starts_at, players, keep, umpire_of(setup)))
    await asyncio.sleep(COUNTDOWN_SECONDS + seconds)
    spent, megabytes = agents_use()
    cores, own = (spent - before) / seconds, (time.process_time() - own_before) / seconds
    seats = [seat for match in await asyncio.gather(*hosted) for seat in match.conduct]
    late = sum(seat.late_ticks for seat in seats) / (len(seats) * terms.ticks)
    print(f"{len(seats)} seats of {spec.name}: {cores:.2f} cores with starting, {megabytes:.0f} MB")
    print(f"Hosting their matches: {own:.2f} cores. Late ticks: {late:.2%}")
    for problem in {seat.problem for seat in seats} - {""}:
        print(problem)
    return cores <= MOST_CORES and late < 0.01


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="teammate+hands")
    parser.add_argument("--matches", type=int, default=25)
    parser.add_argument("--squads", action="store_true", help="play defend, four to a match")
    options = parser.parse_args()
    spec = find_for_operator(options.agent)
    standby_for(spec).warm(2)
    challenge = SQUAD if options.squads else TOGETHER
    met = asyncio.run(measure(spec, challenge, options.matches))
    print("met:   " if met else "MISSED:", "a third of a core, with under 1% of ticks late")
    raise SystemExit(not met)


if __name__ == "__main__":
    main()
