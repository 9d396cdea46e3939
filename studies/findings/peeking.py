"""Results stay hidden until judging closes, so that nobody stops on a lucky day."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from studies.models import LogEntry, Phase, Study


def is_under_way(study: Study) -> bool:
    """Demos and pilots hide nothing."""
    if study.demo or study.viewed_as_pilot:
        return False
    running = (Phase.State.OPEN, Phase.State.PAUSED)
    return study.phases.filter(kind=Phase.Kind.JUDGE, state__in=running).exists()


def log_look(study: Study, user: User | None, at_what: str) -> None:
    """Looking early is allowed, and the report says that it happened."""
    if is_under_way(study):
        study.log.create(user=user, action=LogEntry.Action.LOOKED_EARLY, detail=at_what)


def looks_at(study: Study) -> QuerySet[LogEntry]:
    """The early ones. They were at the real results, and never at a pilot's."""
    looks = study.log.filter(action=LogEntry.Action.LOOKED_EARLY).order_by("at", "pk")
    return looks.none() if study.viewed_as_pilot else looks
