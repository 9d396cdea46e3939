"""The runs that the lab may learn from."""

from typing import NamedTuple

from django.db.models import QuerySet

from replays.games.scavenge.game import Scavenge
from replays.games.scavenge.runs import recording_of
from replays.models import HUMAN
from scavenge.recording import Recording
from studies.counted import analysed_members, analysed_runs, counted_participants
from studies.models import Round, Study


class PlayedRun(NamedTuple):
    recording: Recording
    # The ids of the participant, of the run, and of its analysed clips.
    player: str
    run: str
    clips: tuple[str, ...]
    # A script stood in for the player, which counts only in a demo. Say so beside any result.
    simulated: bool
    challenge: str
    completed: bool


def human_runs(study: Study) -> list[PlayedRun]:
    """The scored, unflagged runs of the players who count and are not excluded, oldest first."""
    clips: dict[object, tuple[str, ...]] = {}
    for run, clip in analysed_members(study).filter(source=HUMAN).values_list("run", "clip"):
        clips[run] = (*clips.get(run, ()), str(clip))
    return [
        PlayedRun(
            recording_of(each.run),
            str(each.participant_id),
            str(each.run_id),
            clips.get(each.run_id, ()),
            each.run.simulated or each.participant.simulated,
            each.challenge,
            bool(each.run.score and each.run.score["completion"]),
        )
        for each in human_rounds(study).select_related("run__level", "participant")
    ]


def only_matches(study: Study) -> str:
    """Why a study whose only game is its live step has nothing for the lab. Else empty."""
    play = study.design.play
    if play and play.live_step and len(play.scored) == 1:
        return f"The lab learns from people who played alone, and {study.slug} has only matches."
    return ""


def human_rounds(study: Study) -> QuerySet[Round]:
    players = counted_participants(study).filter(phase__kind="play", excluded_because="")
    runs = analysed_runs(study).filter(game=Scavenge.name, match_seat=None)
    return Round.objects.filter(participant__in=players, purpose=Round.Purpose.SCORED, run__in=runs)
