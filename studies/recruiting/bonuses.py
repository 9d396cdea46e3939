"""What each person is paid on top of the recruiter's reward."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from operator import itemgetter
from statistics import fmean
from typing import NamedTuple
from uuid import UUID

from django.db.models import Value

from replays.games.interface import SHARES
from replays.models import Run
from studies.models import Recruit, Round, Seat, Study

CENT = Decimal("0.01")
# Prolific advises no more in one payment.
LINES_A_LIST = 200


class Bonuses(NamedTuple):
    amounts: dict[str, Decimal]
    # They have no amount yet: a run of theirs waits to be checked.
    waiting: list[Recruit]
    # They get only the fixed amount.
    unscored: list[Recruit]

    @property
    def total(self) -> Decimal:
        return sum(self.amounts.values(), Decimal(0))

    @property
    def lists(self) -> list[str]:
        """`id,amount` in currency units, as Prolific takes them."""
        lines = [f"{name},{amount}" for name, amount in self.amounts.items()]
        starts = range(0, len(lines), LINES_A_LIST)
        return ["\n".join(lines[start : start + LINES_A_LIST]) for start in starts]


class Scores(NamedTuple):
    means: dict[UUID | None, float]
    pending: set[UUID | None]


def why_not_by_score(study: Study) -> str:
    """Empty if a bonus can follow the score. A game that is gone has left its scores behind."""
    game = study.design.installed_game
    if not game or game.scores == SHARES:
        return ""
    gives = "points, with no perfect score to pay a share of" if game.scores else "no score"
    return f"A bonus cannot follow the score here: {game.name} gives {gives}."


def bonuses_of(recruits: Sequence[Recruit], fixed: Decimal, for_score: Decimal) -> Bonuses:
    """`for_score` is paid for a mean full score of 1."""
    found = Bonuses({}, [], [])
    scores = scores_of(recruits if for_score else [])
    for recruit in recruits:
        if recruit.participant_id in scores.pending:
            found.waiting.append(recruit)
            continue
        score = scores.means.get(recruit.participant_id, recruit.kept_score)
        if for_score and score is None:
            found.unscored.append(recruit)
        earned = fixed + for_score * Decimal(str(score or 0))
        if amount := earned.quantize(CENT, ROUND_HALF_UP):
            found.amounts[recruit.name] = amount
    return found


def scores_of(recruits: Sequence[Recruit]) -> Scores:
    """Each round counts once: the run that replaced an interrupted one stands in its place."""
    players = [recruit.participant_id for recruit in recruits if recruit.participant_id]
    rounds = Round.objects.filter(participant__in=players, purpose=Round.Purpose.SCORED)
    rows = rounds.values_list(
        "replacement", "participant", "step", "number", "run__state", "run__score"
    )
    checked = Value(Run.State.CHECKED.value)
    # A partner who withdraws takes the match's runs along, but not its score.
    kept = Seat.objects.filter(participant__in=players, run=None).values_list(
        "replacement", "participant", "match__step", "round_number", checked, "score"
    )
    by_round: dict[UUID, dict[tuple[str, int], float]] = defaultdict(dict)
    pending: set[UUID | None] = set()
    for _, player, step, number, state, score in sorted([*rows, *kept], key=itemgetter(0)):
        if state != Run.State.CHECKED:
            pending.add(player)
        # Points have no perfect score to be a share of.
        elif score and "full" in score:
            by_round[player][step, number] = score["full"]
    return Scores({player: fmean(theirs.values()) for player, theirs in by_round.items()}, pending)
