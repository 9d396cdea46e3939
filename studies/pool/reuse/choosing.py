"""Which runs of the earlier studies a pool may take, and why not the others."""

from collections import Counter, defaultdict
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from replays.models import Run
from studies.design.pool import Pool
from studies.models import AgentVersion, ClipSet, Participant, Recruit, Round, Study
from studies.pool.origins import earlier_studies
from studies.pool.reuse.naming import is_id_of

# Each completes "3 runs". A run is counted for the first that applies.
REASONS = {
    "pilot": "from a pilot",
    "simulated": "played by a script",
    "never-asked": "whose player was not asked about reuse",
    "declined": "whose player did not agree to reuse",
    "excluded": "whose player was excluded",
    "flagged": "flagged or not finished",
    "match": "played with a partner",
    "challenge": "of another challenge",
    "trained-on": "whose player an agent was trained or tuned on",
    "held-out": "whose player the researchers held out",
    "dropped": "dropped by hand in that study",
    "per-player": "beyond the limit for one player",
    "enough": "beyond the number of sets",
}


class Selection(NamedTuple):
    # Those that the pool does not have yet.
    rounds: list[Round]
    # By the id of each earlier study, and then by reason.
    left_out: dict[int, Counter[str]]


def select(study: Study) -> Selection:
    """Every player's first run comes before anyone's second, as more players give surer results."""
    pool = study.design.pool
    assert pool
    own = study.sets.filter(pilot=False)
    rounds = scored_rounds(earlier_studies(study)).exclude(
        pk__in=own.exclude(round=None).values("round")
    )
    rules = _Rules(study, pool, rounds)
    left_out: dict[int, Counter[str]] = defaultdict(Counter)
    # Dropped sets use up the player's share too: a failure is never rolled again.
    share = Counter(own.values_list("round__participant", flat=True))
    eligible = []
    for round in rounds:
        player = round.participant
        reason = rules.against(round)
        if not reason and share[player.pk] >= pool.sets_per_player:
            reason = "per-player"
        if reason:
            left_out[player.phase.study_id][reason] += 1
        else:
            share[player.pk] += 1
            eligible.append((share[player.pk], round))
    ordered = [round for _, round in sorted(eligible, key=lambda each: each[0])]
    room = max(pool.sets - own.kept().count(), 0) if pool.sets else len(ordered)
    for round in ordered[room:]:
        left_out[round.participant.phase.study_id]["enough"] += 1
    return Selection(ordered[:room], left_out)


def scored_rounds(studies: QuerySet[Study]) -> QuerySet[Round]:
    large = "keys", "hashes", "log", "events", "path", "counts", "measures"
    rounds = Round.objects.filter(
        participant__phase__study__in=studies, purpose=Round.Purpose.SCORED
    )
    rounds = rounds.select_related("participant__phase__study", "run")
    return rounds.defer(*(f"run__{field}" for field in large))


class _Rules:
    def __init__(self, study: Study, pool: Pool, rounds: QuerySet[Round]) -> None:
        self.is_demo, self.challenges = study.demo, pool.challenges
        taught = {player for agent in AgentVersion.in_pool(study) for player in agent.fitted_to}
        self.trained_on = _and_their_namesakes(taught)
        players = Participant.objects.filter(phase__study__in=earlier_studies(study))
        ids = players.values_list("pk", flat=True) if pool.held_out else []
        named = {each for each in ids if any(is_id_of(typed, each.hex) for typed in pool.held_out)}
        self.held_out = _and_their_namesakes(named)
        dropped = ClipSet.objects.filter(study__in=earlier_studies(study), dropped_by_hand=True)
        self.dropped = set(dropped.values_list("round", flat=True))
        self.of_matches = set(rounds.exclude(run__match_seat=None).values_list("pk", flat=True))

    def against(self, round: Round) -> str | None:
        player, run = round.participant, round.run
        applies = {
            "pilot": player.pilot,
            "simulated": player.simulated and not (self.is_demo and player.study.demo),
            "never-asked": player.allows_reuse is None,
            "declined": not player.allows_reuse,
            "excluded": player.excluded_because,
            "flagged": run.flags or run.state != Run.State.CHECKED,
            "match": round.pk in self.of_matches,
            "challenge": self.challenges and round.challenge not in self.challenges,
            "trained-on": player.pk in self.trained_on,
            "held-out": player.pk in self.held_out,
            "dropped": round.pk in self.dropped,
        }
        return next((reason for reason, does in applies.items() if does), None)


def _and_their_namesakes(players: set[UUID]) -> set[UUID]:
    """Someone who played in two studies is two participants, with one id at their recruiter."""
    ids = Recruit.objects.filter(participant__in=players).values("name")
    return players | set(Recruit.objects.filter(name__in=ids).values_list("participant", flat=True))
