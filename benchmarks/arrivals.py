"""How long do 300 judges who arrive within ten seconds wait for their first trial?

python -m benchmarks.arrivals [--postgres] [--trial KIND] [--sets N] [--earlier N]
"""

import asyncio
import gc
import json
import secrets
import time

import numpy as np
import uvloop

from benchmarks import stage
from studies.rehearsal.script import Script

JUDGES, ARRIVAL_SECONDS = 300, 10
ANY_PAIR = "trial: pair, pairs: [human-agent, agent-agent, human-human]"
TRIALS = {
    "single": "trial: single",
    "pair": "trial: pair",
    "any-pair": ANY_PAIR,
    "adaptive": f"{ANY_PAIR}, adaptive: true",
    "lineup": "trial: lineup",
}
STUDY = """
slug: SLUG
title: A crowd of simulated judges
demo: true
consent: {text: Only scripts take part.}
play:
  steps:
    - {type: questionnaire, questions: [{id: games, type: text, text: Which games}]}
    - {type: play, levels: [house-01, house-02, house-03, house-04]}
    - {type: debrief, text: Done.}
pool: {agents: [reference, greedy], seconds: 20}
judge:
  quota: 100000
  conditions: [first, second]
  recruiter: {type: prolific, codes: {completed: DONE}}
  try_the_game: false
  steps:
    - {type: judge, trials: 10, TRIAL}
    - {type: debrief, text: Done.}
"""
STOCK = """
from tests.support.large import large_study
large_study("crowd", {sets}, {earlier}, {sets}, ["done"], text={text!r})
"""
COUNT = """
import json
from django.db.models import Count
shown = Showing.objects.filter(trial__judge__finished_at=None).order_by()
def counts(*fields):
    return [row[-1] for row in shown.values_list(*fields).annotate(Count("pk"))]
print(json.dumps({
    "a clip": counts("member__clip"),
    "a source in a position": counts("member__source", "trial__number"),
    "a source on a side": counts("member__source", "side"),
}))
"""


class Judge(Script):
    async def arrive(self, due: float) -> float:
        """The seconds until their first trial. They consent at once, and then load its clips."""
        await asyncio.sleep(due - time.monotonic())
        async with self.client:
            ids = {name: secrets.token_hex(12) for name in ("PROLIFIC_PID", "SESSION_ID")}
            link = self.url.copy_merge_params(ids)
            consent = await self.when_ready(await self.request("GET", link))
            answers = await self.answers_to(consent)
            trial = await self.when_ready(await self.request("POST", link, data=answers))
            waited = time.monotonic() - due
            assert trial["data-page"] == "judge", trial.text
            for video in trial.select("video[data-notes]"):
                (await self.request("GET", self.url.join(str(video["src"])))).raise_for_status()
        return waited


async def crowd(url: str) -> list[float]:
    judges, gap = [Judge(url) for _ in range(JUDGES)], ARRIVAL_SECONDS / JUDGES
    start = time.monotonic()
    return await asyncio.gather(*(each.arrive(start + at * gap) for at, each in enumerate(judges)))


def main() -> None:
    parser = stage.parser_for(__doc__)
    parser.add_argument("--trial", choices=TRIALS, default="single")
    parser.add_argument("--sets", type=int, choices=range(20, 1001), default=100, metavar="N")
    parser.add_argument(
        "--earlier",
        type=int,
        choices=range(10_001),
        default=0,
        metavar="N",
        help="judges who have finished",
    )
    options = parser.parse_args()
    with stage.serving(options.postgres) as (site, *servers):
        text = STUDY.replace("TRIAL", TRIALS[options.trial])
        site.python(STOCK.format(sets=options.sets, earlier=options.earlier, text=text))
        before = stage.cpu_seconds_of(site, *servers)
        # A pause of this process would count as the server's.
        gc.disable()
        waits = uvloop.run(crowd(f"{site.url}/s/crowd/judge/"))
        cpu = stage.cpu_seconds_of(site, *servers) - before
        median, p95, longest = np.percentile(waits, [50, 95, 100])
        print(f"{JUDGES} judges within {ARRIVAL_SECONDS} s, from the link to the first trial:")
        print(f"  median {median:.2f} s, p95 {p95:.2f}, longest {longest:.2f}")
        print(f"  {1000 * cpu / JUDGES:.0f} ms of the servers' CPU for each judge")
        print("How often they were given")
        for name, counts in json.loads(site.python(COUNT)).items():
            print(f"  {name:24}{min(counts):5} to {max(counts):4}  ({len(counts)} of them)")


if __name__ == "__main__":
    main()
