"""Results stay hidden while ratings are being given, so that nobody stops on a lucky day."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from studies.design.schema import Design
from studies.models import LogEntry, Phase, Study


def hiding_phases(design: Design) -> list[Phase.Kind]:
    """Those in which ratings are given."""
    return [Phase.Kind.PLAY] * bool(design.live) + [Phase.Kind.JUDGE] * bool(design.judge)


def hidden_during(design: Design) -> str:
    """For a sentence."""
    return " or ".join(kind.label.lower() for kind in hiding_phases(design)) or "judging"


def hides_results(phase: Phase) -> bool:
    """While it is open or paused."""
    return phase.kind in hiding_phases(phase.study.design) and not phase.study.demo


def is_under_way(study: Study) -> bool:
    """Demos and pilots hide nothing."""
    if study.demo or study.viewed_as_pilot:
        return False
    running = (Phase.State.OPEN, Phase.State.PAUSED)
    return study.phases.filter(kind__in=hiding_phases(study.design), state__in=running).exists()


def log_look(study: Study, user: User | None, at_what: str) -> None:
    """Looking early is allowed, and the report says that it happened."""
    if is_under_way(study):
        study.log.create(user=user, action=LogEntry.Action.LOOKED_EARLY, detail=at_what)


def looks_at(study: Study) -> QuerySet[LogEntry]:
    """The early ones. They were at the real results, and never at a pilot's."""
    looks = study.log.filter(action=LogEntry.Action.LOOKED_EARLY).order_by("at", "pk")
    return looks.none() if study.viewed_as_pilot else looks
