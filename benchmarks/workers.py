"""Do two workers render twice as fast as one? This one uses two cores. See docs/performance.md.

python -m benchmarks.workers [--postgres]
"""

import signal
import subprocess

from benchmarks import stage
from tests.support.site import Site

CLIPS, SECONDS = 12, 20
ORDER = f"""
import agents, uuid
from django.db import transaction
from replays.clips import order_clip
from replays.encoding import Encoder
from replays.overlays import Overlays
from tests.support.runs import store_run
from scavenge.challenges import CHALLENGES
setups = [CHALLENGES["houses"].setup(number, 1) for number in range({CLIPS})]
runs = [store_run(agents.play("reference", each, 1), "reference", True) for each in setups]
with transaction.atomic():
    Job.objects.all().delete()
    Clip.objects.all().delete()
    for run in runs:
        order_clip(run, 300, 300 + 30 * {SECONDS}, Overlays(), "benchmark", Encoder.FIXED_CAMERA)
"""


def seconds_with(site: Site, workers: int) -> float:
    command = [*site.program, "worker", *["--queue=video"] * workers]
    with subprocess.Popen(command, env=site.env, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            site.python(ORDER)
            return stage.seconds_to_drain(site)
        finally:
            process.send_signal(signal.SIGINT)


def main() -> None:
    options = stage.parser_for(__doc__).parse_args()
    with stage.unstarted(options.postgres) as (site, _, _), site.running("serve", "--no-workers"):
        one, two = seconds_with(site, 1), seconds_with(site, 2)
        rendered = site.python("print(Clip.objects.exclude(file='').count())")
    assert int(rendered) == CLIPS
    print(
        f"{CLIPS} clips of {SECONDS} s: one worker {one:.1f} s, two {two:.1f} s: {one / two:.2f}×"
    )


if __name__ == "__main__":
    main()
