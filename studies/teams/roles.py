"""What each role may reach in the console."""

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet

from studies.models import Role, Study

# By the name of the route. Any other is for owners alone.
# None of a coder's pages tells a source or a recruiter's id.
FOR_CODERS = (
    *("coding", "coding-resume", "coding-note", "coding-clip", "coding-voice"),
    *("transcripts", "correct", "listen"),
)
FOR_ANALYSTS = (
    *("study", "pool", "video", "participants", "power", "transcribe", "preregistration"),
    *("job", "retry-job", "retry-jobs"),
    *("lab", "lab-tool", "saved-agent", "saved-agent-file"),
    *("experiment", "change-experiment", "experiment-file"),
    *("monitor", "run", "participant"),
    *("results", "look-early", "maps", "suspicion", "scores", "themes", "notes"),
    *("automatic-judge", "agent-versions"),
    *("exports", "download", "delete-export"),
    *("codebook", "codebook-delete", "coders"),
)
LEAST_ROLE = dict.fromkeys(FOR_CODERS, Role.CODER) | dict.fromkeys(FOR_ANALYSTS, Role.ANALYST)


def studies_of(user: User | AnonymousUser) -> QuerySet[Study]:
    return (
        Study.objects.all() if user.is_superuser else Study.objects.filter(team__user=user.pk or 0)
    )


def role_in(study: Study, user: User | AnonymousUser) -> Role | None:
    """The operator's superusers own every study."""
    if user.is_superuser:
        return Role.OWNER
    membership = study.team.filter(user=user.pk or 0).first()
    return Role(membership.role) if membership else None


def may_reach(role: Role | None, route: str | None) -> bool:
    return bool(role and role.includes(LEAST_ROLE.get(route or "", Role.OWNER)))
