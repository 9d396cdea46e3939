"""The CPU time of heatmaps over 95,000 stored runs, and over a tenth. See docs/heatmaps.md.

python -m benchmarks.heatmaps
"""

import os
import resource
import tempfile
import time
import timeit
import uuid
from copy import copy

import django

from lookalike.cli import use_settings

_home = tempfile.TemporaryDirectory(prefix="lookalike-heatmaps-")
os.environ["LOOKALIKE_HOME"] = _home.name
use_settings()
django.setup()

from django.core.management import call_command  # noqa: E402
from django.db import transaction  # noqa: E402

import agents  # noqa: E402
from console.findings.maps import LAYERS  # noqa: E402
from jobs import runner  # noqa: E402
from lookalike.demo.sample import STUDY_FILE  # noqa: E402
from replays.counts import count  # noqa: E402
from replays.models import HUMAN, Run  # noqa: E402
from scavenge.challenges import CHALLENGES  # noqa: E402
from studies.design.parsing import parse_design  # noqa: E402
from studies.findings.cached_results import ask  # noqa: E402
from studies.findings.heatmaps import HEATMAPS  # noqa: E402
from studies.models import ClipSet, Member, Participant, Round, Study  # noqa: E402
from studies.versions import store_design  # noqa: E402
from tests.support.runs import store_run  # noqa: E402

SIZES = (9_500, 95_000)
RUNS_A_PLAYER, PLAYERS_AT_ONCE, ORIGINALS = 5, 50, 5
AGENT = "reference+hands"
# The stored counts are of whole runs, so this is counted from the paths.
STRETCH = {"start": 10, "end": 40}


def originals(source: str) -> list[Run]:
    setups = (CHALLENGES["evaluation"].setup(0, seed) for seed in range(ORIGINALS))
    name = "greedy+hands" if source == HUMAN else source
    return [store_run(agents.play(name, each, each.seed), source, True) for each in setups]


def copy_of(run: Run) -> Run:
    """Without its keys and hashes, to spare the disk. Other headings make it no repeat."""
    other = copy(run)
    other.pk, other.keys, other.hashes = uuid.uuid4(), "", []
    path = bytearray(run.path)
    path[4:100:6] = other.pk.bytes
    other.path = bytes(path)
    other.counts = count(other)
    return other


@transaction.atomic
def add_players(study: Study, humans: list[Run], bots: list[Run]) -> None:
    """Each of their runs is in a set with an agent's."""
    phase, clip = study.phases.get(kind="play"), bots[0].clips.get()
    players = Participant.objects.bulk_create(
        Participant(phase=phase, version=study.version, browser=uuid.uuid4().hex, simulated=True)
        for _ in range(PLAYERS_AT_ONCE)
    )
    rounds = [
        Round(participant=player, number=number, purpose="scored", run=copy_of(humans[number]))
        for player in players
        for number in range(RUNS_A_PLAYER)
    ]
    sets = [ClipSet(study=study, simulated=True, built=True) for _ in rounds]
    members = [
        Member(clip_set=clip_set, source=run.source, run=run, clip=clip)
        for clip_set, round in zip(sets, rounds, strict=True)
        for run in (round.run, copy_of(bots[round.number]))
    ]
    Run.objects.bulk_create(member.run for member in members)
    Round.objects.bulk_create(rounds)
    ClipSet.objects.bulk_create(sets)
    Member.objects.bulk_create(members)


def measure(study: Study, layer: str, runs: int, **stretch: int) -> float:
    job = ask(study, HEATMAPS, layer=layer, **stretch).job
    assert job
    before = time.process_time()
    runner.run(job.pk)
    spent = time.process_time() - before
    found = ask(study, HEATMAPS, layer=layer, **stretch).content
    assert found["runs"] == runs
    assert "p" in found["differences"][0]
    return spent


def main() -> None:
    call_command("migrate", verbosity=0)
    study = store_design(parse_design(STUDY_FILE.read_bytes()))
    humans, bots = originals(HUMAN), originals(AGENT)
    bots[0].clips.create(start_tick=0, end_tick=30, overlays={})
    print(f"{'CPU seconds':<12}", *(f"{layer:>9}" for layer in LAYERS))
    stored = 0
    for size in SIZES:
        while stored < size:
            add_players(study, humans, bots)
            stored += 2 * RUNS_A_PLAYER * PLAYERS_AT_ONCE
        seconds = [measure(study, layer, size) for layer in LAYERS]
        print(f"{size:>7,} runs", *(f"{each:>9.2f}" for each in seconds), flush=True)
    seconds = [measure(study, layer, stored, **STRETCH) for layer in LAYERS]
    print(f"{'a stretch':>12}", *(f"{each:>9.2f}" for each in seconds))
    spent = timeit.timeit(lambda: count(humans[0]), timer=time.process_time, number=1000)
    print(f"counting a run: {spent:.2f} ms, {len(count(humans[0]))} bytes")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
