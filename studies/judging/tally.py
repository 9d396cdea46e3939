"""How a judge did, for their debrief."""

from django.db.models import Count, Q

from replays.models import HUMAN
from studies.models import Choice, Judgment, Participant

# With fewer, the total would come close to telling who played each clip.
LEAST_ANSWERS = 4


def right_answers(judge: Participant) -> dict[str, int] | None:
    """A rating in the middle of the scale is neither right nor wrong. Nor is "I cannot tell", or a
    choice among clips of which none or all were a human's.
    """
    if not (judging := judge.version.design.judge):
        return None
    theirs = {"showing__trial__judge": judge, "showing__trial__practice": False}
    middle = (len(judging.rating.labels) + 1) / 2
    ratings = Judgment.objects.filter(**theirs).values_list("rating", "showing__member__source")
    humans = Count("trial__showings", filter=Q(trial__showings__member__source=HUMAN))
    choices = Choice.objects.filter(**theirs).annotate(humans=humans).filter(humans=1)
    chosen = choices.values_list("showing__member__source", flat=True)
    right = [
        (rating > middle) == (source == HUMAN) for rating, source in ratings if rating != middle
    ]
    right += [source == HUMAN for source in chosen]
    return {"right": sum(right), "of": len(right)} if len(right) >= LEAST_ANSWERS else None
