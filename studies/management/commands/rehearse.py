import asyncio
import time
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from jobs.models import Job
from replays.clips import RENDER
from studies.consent.enrolment import rehearsal_token
from studies.live.storing import CHECK_MATCH
from studies.management.base import find_study
from studies.models import Study
from studies.playing.recording import CHECK
from studies.pool.sets import BUILD
from studies.rehearsal.answers import expected_answers
from studies.rehearsal.script import PATIENCE_SECONDS, rehearse_phase
from studies.rehearsal.uplink import RehearsalError

MAX_PARTICIPANTS = 1_000


class Command(BaseCommand):
    help = "Sends scripted participants, marked as simulated, through a running study."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--url", default="http://127.0.0.1:8000", help="the site's address")
        parser.add_argument("--players", type=int, default=0)
        parser.add_argument("--judges", type=int, default=0)

    def handle(self, *args: Any, **options: Any) -> None:
        study = find_study(options["slug"])
        counts = {"play": options["players"], "judge": options["judges"]}
        if not any(counts.values()) or not all(0 <= n <= MAX_PARTICIPANTS for n in counts.values()):
            raise CommandError(f"Give --players, --judges or both, up to {MAX_PARTICIPANTS} each.")
        if not options["url"].startswith(("http://", "https://")):
            raise CommandError("--url must start with http:// or https://")
        phases = {phase.kind: phase for phase in study.phases.all()}
        for kind in counts.keys() - phases.keys():
            if counts[kind]:
                raise CommandError(f"'{study.slug}' has no {kind} phase.")

        for kind, count in counts.items():
            if not count:
                continue
            if kind == "judge":
                _wait_for_clips(study)
            url = options["url"].rstrip("/") + phases[kind].get_absolute_url()
            token = rehearsal_token(study.slug)
            expected = expected_answers(study.design.phases[kind])
            with tqdm(total=count, desc=str(phases[kind]), disable=None) as bar:
                try:
                    pool = study.design.pool
                    asyncio.run(rehearse_phase(url, token, expected, count, bar.update, pool))
                except RehearsalError as error:
                    raise CommandError(error) from None
            self.stdout.write(f"{phases[kind]}: {count} simulated participants finished.")


def _wait_for_clips(study: Study) -> None:
    jobs = Job.objects.filter(group=study.group, kind__in=(CHECK, CHECK_MATCH, BUILD, RENDER))
    deadline = time.monotonic() + PATIENCE_SECONDS
    while jobs.filter(state__in=(Job.State.WAITING, Job.State.RUNNING)).exists():
        if time.monotonic() > deadline:
            raise CommandError("The clips are still not made. Is a worker running?")
        time.sleep(0.5)
    if failed := jobs.filter(state=Job.State.FAILED).first():
        raise CommandError(f"A {failed.kind} job failed: {failed.error}")
    if not study.sets.kept().exists():
        lost = set(study.sets.values_list("dropped_because", flat=True))
        raise CommandError(f"There are no clips to judge: {'; '.join(lost) or 'add --players'}.")
