"""One live study on a site of its own, filled by scripts through a bad network."""

import asyncio
import gc
import json
import os
import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import uvloop

from benchmarks import stage
from benchmarks.live.network import Ways, in_front_of
from benchmarks.live.visitors import Turn, Visitor, browsers
from tests.support.proxy import Network
from tests.support.site import ROOT, Site

SEATS = """
import json
print(json.dumps([
    {
        "key": f"{seat.participant} {seat.match.seed}",
        "match": seat.match_id.hex,
        "draw": seat.match.draw.hex,
        "randomised": seat.match.randomised,
        "starts_at": seat.match.starts_at.timestamp(),
        "is_agent": not seat.participant,
        "has_agent": seat.partner_source != "human",
        "late_ticks": seat.late_ticks,
        "flags": seat.flags,
        "ticks": len(seat.run.keys),
        "hash": seat.run.hashes[-1] if seat.run.hashes else None,
    }
    for seat in Seat.objects.select_related("participant", "match", "run")
]))
"""


@dataclass
class Plan:
    people: int
    rounds: int
    arrival_seconds: float
    network: Network
    # Of the live step.
    step: dict[str, Any] = field(default_factory=dict)
    # See `rigged.py`.
    rig: dict[str, Any] = field(default_factory=dict)
    # Whether every message of a match is noted.
    listen: bool = True
    # If not, the workers may also use the core of the scripts.
    one_core: bool = False
    postgres: bool = False

    def study(self) -> str:
        live = {"type": "live", "agents": ["teammate+hands"], "control": "none"}
        live |= {"rounds": self.rounds, "wait_seconds": 20} | self.step
        steps = [live, {"type": "debrief", "text": "Done."}]
        about = {"slug": "live", "title": "Scripts playing together", "demo": True}
        play = {"quota": self.people, "steps": steps}
        return json.dumps(about | {"consent": {"text": "Only scripts take part."}, "play": play})


class Session(NamedTuple):
    # What the site stored of each seat. A person's also has its `turn`.
    seats: list[dict[str, Any]]
    on_the_way: Counter[str]
    # Of the site's processes, by name, and over how long.
    cpu_seconds: Counter[str]
    seconds: float

    @property
    def spending(self) -> str:
        return ", ".join(f"{name} {each:.1f}" for name, each in self.cpu_seconds.most_common(4))


def hold(plan: Plan) -> Session:
    with stage.on_the_server_core(), stage.unstarted(plan.postgres) as (site, _, _):
        site.program = sys.executable, "-P", Path(__file__).with_name("rigged.py")
        site.env |= {"RIG": json.dumps(plan.rig), "PYTHONPATH": str(ROOT)}
        with site.running("serve"):
            site.load(plan.study(), opened=["play"])
            os.sched_setaffinity(0, {stage.LOAD_CORE})
            for pid, name in site.processes().items():
                if name.startswith("worker") and not plan.one_core:
                    os.sched_setaffinity(pid, {stage.SERVER_CORE, stage.LOAD_CORE})
            before, began = _cpu_seconds(site), time.monotonic()
            # A pause of this process would count as the network's.
            gc.disable()
            with in_front_of(httpx.URL(site.url).port, plan.network) as ways:
                turns = uvloop.run(_visit(ways, plan))
            gc.enable()
            spent, seconds = _cpu_seconds(site) - before, time.monotonic() - began
            stage.seconds_to_drain(site, "quick")
            seats = json.loads(site.python(SEATS))
            print(site.output.partition("to stop.\n")[2][-3000:], end="")
    by_key = {turn.key: turn for turn in turns}
    seats = [seat | {"turn": by_key.get(seat["key"])} for seat in seats]
    return Session(seats, ways.counts, spent, seconds)


async def _visit(ways: Ways, plan: Plan) -> list[Turn]:
    url, gap = f"{ways.to_pages}/s/live/play/", plan.arrival_seconds / plan.people
    async with browsers(plan.listen) as node:
        if plan.one_core:
            # Reading pages must not hold up the proxy and Node, which share this core.
            os.nice(15)
        visitors = [Visitor(url, node, ways.to_matches) for _ in range(plan.people)]
        await asyncio.gather(*(each.arrive(at * gap) for at, each in enumerate(visitors)))
    return [turn for each in visitors for turn in each.turns]


def _cpu_seconds(site: Site) -> Counter[str]:
    """With that of their children which have ended, as each agent's has."""
    spent = Counter[str]()
    for pid, name in site.processes().items():
        try:
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        except FileNotFoundError:
            continue
        spent[name] += sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return spent
