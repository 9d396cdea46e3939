"""The sample study, with scripted clips and judgments so that there is something to see."""

import random
import secrets
from datetime import datetime
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from tqdm import tqdm

from replays.builds.packing import Packed
from replays.footage import storing_films
from replays.models import HUMAN
from replays.runs import check_run, fill_in
from studies.builds import add_build, names_of
from studies.consent.enrolment import enrol
from studies.design.parsing import StudyError, parse_design
from studies.design.schema import Design
from studies.design.stored import changes_nothing
from studies.ethics.deletion import delete_study
from studies.judging.assignment import assign_from
from studies.judging.candidates import candidates_for
from studies.lifecycle import change_state
from studies.models import Judgment, Note, Participant, Phase, Study
from studies.models.builds import steps_with_builds
from studies.playing.rounds import current_round
from studies.pool import sets
from studies.versions import store_design

STUDY_FILE = Path(__file__).with_name("demo.yaml")
LIVE_STUDY_FILE = STUDY_FILE.with_name("together.yaml")
RESEARCHER = "demo"
PLAYERS, MOST_PLAYERS, JUDGES = 6, 18, 30

# Made up, like all that the scripted judges say: how often each gives the ratings 1 to 5.
RATING_WEIGHTS = {HUMAN: (1, 2, 3, 6, 6), "random": (8, 5, 1, 1, 0)}
OF_OTHER_AGENTS = (2, 4, 3, 4, 2)
REMARKS = (
    ("goes straight to the goal", Note.Seems.MACHINE),
    ("stops here for no clear reason", Note.Seems.MACHINE),
    ("turns very sharply", Note.Seems.MACHINE),
    ("misses an easy chance", Note.Seems.HUMAN),
    ("looks around before choosing", Note.Seems.HUMAN),
)


def our_design() -> Design:
    return parse_design(STUDY_FILE.read_bytes())


def prepare_demo(design: Design | None = None, build: Packed | None = None) -> Study:
    design = design or our_design()
    if not (existing := Study.objects.filter(slug=design.slug).first()):
        return _fill(design, build)
    if not existing.demo:
        raise StudyError(f"A study that is not a demo already has the slug '{design.slug}'.")
    if (before := _game_of(existing.design)) == _game_of(design):
        return existing
    if Participant.objects.filter(phase__study=existing, simulated=False).exists():
        raise StudyError(
            f"People have taken part in the demo on {before}. Export and delete the study "
            f"'{design.slug}', or choose another LOOKALIKE_HOME."
        )
    delete_study(existing)
    return _fill(design, build)


@transaction.atomic
def prepare_live_demo() -> Study | None:
    """It starts empty, as a match takes real time. None if another study has its slug."""
    design = parse_design(LIVE_STUDY_FILE.read_bytes())
    if not (study := Study.objects.filter(slug=design.slug).first()):
        study = store_design(design)
        change_state(study.phases.get(), Phase.State.OPEN)
    return study if study.demo else None


def _game_of(design: Design) -> str | None:
    """By its name, as it may be installed no longer."""
    if builds := steps_with_builds(design):
        return f"the build {builds[0].fingerprint[:12]}"
    return design.play.scored[0].game if design.play else None


@transaction.atomic
def _fill(design: Design, build: Packed | None) -> Study:
    study = store_design(design)
    if build:
        add_build(study, names_of(study)[0], build)
        study = Study.objects.get(pk=study.pk)
    playing, judging = study.phases.all()
    for phase in playing, judging:
        change_state(phase, Phase.State.OPEN)
    now, rng = timezone.now(), random.Random(1)
    # A game's agents may lose some sets, by standing still or by ending early.
    for _ in tqdm(range(MOST_PLAYERS), "Sample runs", PLAYERS, leave=False, disable=None):
        _play(_scripted(playing, now), rng)
        if study.sets.kept().count() == PLAYERS:
            break
    if study.sets.kept().count() < design.sets_per_judge:
        lost = study.sets.values_list("dropped_source", "dropped_because").last()
        cause = ": ".join(lost) if lost else "its stand-in for a person made no run that counts"
        raise StudyError(f"The game gave too few clips for a demo ({cause}).")
    for _ in range(JUDGES):
        _judge(_scripted(judging, now), now, rng)
    return study


def is_outdated(demo: Study) -> bool:
    """An opened study is frozen and may hold people's runs, so an upgrade leaves it as it is."""
    made_from = demo.versions.earliest("number").design
    return not changes_nothing(our_design(), made_from)


def reset_demo_login() -> str:
    password = secrets.token_urlsafe(9)
    user, _ = User.objects.get_or_create(username=RESEARCHER, defaults={"is_superuser": True})
    user.set_password(password)
    user.save()
    return password


def end_demo_login() -> None:
    for user in User.objects.filter(username=RESEARCHER):
        user.set_unusable_password()
        user.save()


def demo_login_works() -> bool:
    return any(user.has_usable_password() for user in User.objects.filter(username=RESEARCHER))


def _scripted(phase: Phase, now: datetime) -> Participant:
    phase.study.lock()
    participant = enrol(phase, secrets.token_hex(32), now, automated=True)
    participant.position, participant.finished_at = len(participant.steps) - 1, now
    participant.save()
    return participant


def _play(player: Participant, rng: random.Random) -> None:
    [step] = player.phase_design.scored
    round = current_round(player, step, player.consented_at)
    assert round
    run = round.run
    fill_in(run, inputs := step.adapter.stand_in(run, rng.getrandbits(31)))
    with storing_films([inputs]) as attach:
        attach(run, inputs)
    check_run(run)
    if clip_set := sets.offer(round):
        # Without waiting for the worker, because the scripted judges need the set now.
        sets.build(clip_set)


def _judge(judge: Participant, now: datetime, rng: random.Random) -> None:
    [step] = judge.phase_design.judging
    assign_from(candidates_for(judge, ready=False), judge, step, now, rng)
    for trial in judge.trials.all():
        showing = trial.showings.get()
        weights = RATING_WEIGHTS.get(showing.member.source.partition("-v")[0], OF_OTHER_AGENTS)
        [rating] = rng.choices(range(1, 6), weights)
        Judgment.objects.create(showing=showing, rating=rating, reason="A simulated reason.")
        # The lower the rating, the sooner something gave the clip away.
        seems = Note.Seems.MACHINE if rating <= 3 else Note.Seems.HUMAN
        remark = rng.choice([text for text, mark in REMARKS if mark == seems])
        showing.notes.create(
            key="1",
            start=round(rng.uniform(0, showing.member.video.seconds * min(rating / 3, 1)), 1),
            text=f"Simulated note: {remark}.",
            seems=seems,
        )
    judge.trials.update(shown_at=now, answered_at=now, left_at=now)
