"""Stocks a new home with a study for each type of trial. `stock` runs in that site's shell."""

from uuid import uuid4

from django.conf import settings
from django.core.management import call_command
from django.test.utils import setup_test_environment
from django.utils import timezone

import agents
from replays.clips import keep_video
from replays.models import HUMAN, Clip
from scavenge.challenges import CHALLENGES
from tests.support.runs import open_run, write_clip
from tests.support.studies import Visitor, make_study, set_state, work

SECONDS = 3
SLIDER = "questions: [{id: skill, type: slider, text: How skilled, left: Poor, right: Fine}]"
COMMENTARY = "    - type: debrief", "    - type: commentary\n    - type: debrief"
JUDGE_STEPS = {
    "single": ["trials: 1", SLIDER],
    "three": ["trials: 3"],
    "choose": ["trials: 1", "trial: pair"],
    "in-turn": ["trials: 1", "trial: pair", "task: rate-both", "layout: in-turn", "reason: none"],
    "annotation": ["trials: 1", "trial: annotation", "reason: none", "think_aloud: none"],
}


def stock(judge_steps=JUDGE_STEPS):
    """Returns the cookie of a player who has reached their commentary."""
    call_command("migrate", verbosity=0)
    setup_test_environment()
    video = settings.HOME / "lent.mp4"
    recording = agents.play("reference", CHALLENGES["houses"].setup(0, 1), 1)
    write_clip(recording, video, start_tick=150, end_tick=150 + 30 * SECONDS)
    for slug, lines in judge_steps.items():
        study = make_study(
            ("slug: small", f"slug: {slug}"),
            ("trials: 1", "\n      ".join(lines)),
            ("seconds: 1", f"seconds: {SECONDS}"),
            ("reference, greedy", "greedy"),
        )
        for _ in range(3 if "trials: 3" in lines else 1):
            Visitor(study, "play").play_through()
        work(leave=["render-clip"])
        for clip in Clip.objects.filter(file=""):
            keep_video(clip, video)
        work()
        set_state(study, "judge", "open")
    study = make_study(("slug: small", "slug: own"), COMMENTARY)
    return Visitor(study, "play").play_through().client.cookies["lookalike-own"].value


def with_a_pool(*steps, sets=6, changes=()):
    """A study of three sources whose judging is open. Its sets are written, and not played."""
    lines = "".join(f"    - {{type: judge, {step}}}\n" for step in steps)
    study = make_study(("    - type: judge\n      trials: 1\n", lines), *changes, play=None)
    run = open_run(CHALLENGES["houses"].setup(0, 1))
    for number in range(sets):
        clip_set = study.sets.create(built=True, challenge="houses", setup={"seed": number})
        for source in study.design.pool.sources:
            clip = Clip.objects.create(
                **{"fingerprint": uuid4().hex, "source": source, "run": run, "overlays": {}},
                **{"start_tick": 0, "end_tick": 60, "file": "none.mp4", "size": 100 + number},
            )
            player = f"p{number}" if source == HUMAN else ""
            clip_set.members.create(source=source, run=run, clip=clip, player=player)
    study.phases.filter(kind="judge").update(state="open", opened_at=timezone.now())
    return study
