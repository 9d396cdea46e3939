"""Changing a team. Each change is logged, and one that was already made does nothing."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from studies.errors import NotAllowed
from studies.models import Invitation, LogEntry, ProlificAccount, Role, Study


@transaction.atomic
def invite(study: Study, role: str, by: User) -> None:
    study.invitations.create(role=role, made_by=by)
    _log(study, by, f"invited a new {role}")


@transaction.atomic
def revoke(study: Study, handle: str, by: User) -> None:
    study.lock()
    for invitation in study.invitations.all():
        if invitation.handle == handle:
            invitation.delete()
            _log(study, by, f"revoked the invitation of a new {invitation.role}")


def accept(invitation: Invitation, user: User) -> None:
    """A member who opens a link meant for someone else keeps their role, and does not use it up."""
    study, role, maker = invitation.study, invitation.role, invitation.made_by
    if study.team.get_or_create(user=user, defaults={"role": role})[1]:
        invitation.delete()
        _log(study, user, f"joined as {role}" + (f", invited by {maker}" if maker else ""))


@transaction.atomic
def set_role(study: Study, username: str, role: str | None, by: User) -> None:
    """With no role, they leave the team."""
    study.lock()
    member = study.team.filter(user__username=username).first()
    if role and not member:
        raise NotAllowed(f"{username} is no longer a member. To bring them back, invite them.")
    if not member or member.role == role:
        return
    if member.role == Role.OWNER:
        if study.team.filter(role=Role.OWNER).count() == 1:
            raise NotAllowed("A study keeps at least one owner. Make someone else an owner first.")
        # These are the links that they have seen.
        study.invitations.filter(Q(made_by=member.user) | Q(made_by=None)).delete()
        _remove_token_of(member.user, study, by)
    if role:
        study.team.filter(pk=member.pk).update(role=role)
        _log(study, by, f"changed {username} from {member.role} to {role}")
    else:
        member.delete()
        _log(study, by, f"removed {username}, who was {member.role}")


def _remove_token_of(owner: User, study: Study, by: User) -> None:
    """Their account on Prolific must not go on paying once they have no say in the study."""
    theirs = ProlificAccount.objects.with_token().filter(study=study, connected_by=owner)
    if not owner.is_superuser and (account := theirs.first()):
        account.remove_token(by, f"removed the token of {account.email}, which {owner} entered")


def _log(study: Study, user: User, detail: str) -> None:
    study.log.create(user=user, action=LogEntry.Action.TEAM, detail=detail)
