"""Does the balance hold when 200 judges arrive at once and 30% of them drop out?

python -m benchmarks.balance
"""

import asyncio
import random
import tempfile
from collections import Counter
from pathlib import Path

import django

from lookalike.cli import use_settings

use_settings()
django.setup()

from studies.rehearsal.script import Script  # noqa: E402
from tests.support.site import MANAGE, Site, wait_for  # noqa: E402

JUDGES, DROPOUTS, PLAYERS = 200, 60, 12

STUDY = f"""
slug: crowd
title: A crowd of simulated judges
demo: true
consent: {{text: Only scripts take part.}}
play:
  steps:
    - {{type: play, difficulty: hard, seconds: 5}}
    - {{type: debrief, text: Done.}}
pool: {{agents: [reference], seconds: 1}}
judge:
  quota: {JUDGES}
  try_the_game: false
  steps:
    - {{type: judge, id: single, trials: 6}}
    - {{type: judge, id: pair, trial: pair, trials: 4}}
    - {{type: debrief, text: Done.}}
"""
# The consent page, and ten trials.
PAGES = 11

TIME_OUT = """
from django.utils import timezone
from studies.models.participants import DROPOUT_AFTER
Participant.objects.filter(finished_at=None).update(seen_at=timezone.now() - DROPOUT_AFTER)
"""


async def crowd(site: Site, staying: int, leaving: int) -> None:
    rng = random.Random(1)
    pages = [None] * staying + [rng.randrange(1, PAGES) for _ in range(leaving)]
    rng.shuffle(pages)
    url = f"{site.url}/s/crowd/judge/"
    await asyncio.gather(*(Script(url).take_part(leave_after=count) for count in pages))


def report(site: Site, heading: str) -> None:
    rows = [row for row in site.export("crowd")["showings"] if row["analysed"] == "true"]
    single = [row for row in rows if row["step"] == "single"]
    agents = [row for row in rows if row["step"] == "pair" and row["source"] != "human"]
    print(f"{heading}: {len({row['judge'] for row in rows})} judges finished")
    for name, counted, columns in (
        ("single: judgments of a clip", single, ["clip"]),
        ("single: a source in a position", single, ["source", "position"]),
        ("pair: showings of an agent's clip", agents, ["clip"]),
        ("pair: an agent in a position", agents, ["source", "position"]),
        ("pair: an agent on a side", agents, ["source", "side"]),
    ):
        counts = Counter(tuple(row[column] for column in columns) for row in counted).values()
        print(f"  {name:36}{min(counts):4} to {max(counts):3}  ({len(counts)} of them)")


def main() -> None:
    with tempfile.TemporaryDirectory() as home, Site(Path(home), MANAGE).running("serve") as site:
        site.load(STUDY, opened=["play", "judge"])
        site.manage("rehearse", "crowd", "--url", site.url, "--players", PLAYERS)
        wait_for(lambda: site.python("print(ClipSet.objects.ready().count())") == str(PLAYERS), 300)
        try:
            asyncio.run(crowd(site, JUDGES - DROPOUTS, DROPOUTS))
            report(site, "Before refilling")
            site.python(TIME_OUT)
            asyncio.run(crowd(site, DROPOUTS, 0))
            report(site, "After refilling")
        finally:
            print(site.output.partition("to stop.\n")[2][-3000:])


if __name__ == "__main__":
    main()
