"""A study's members and invitations."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from console.access import researcher, study_view
from studies.errors import NotAllowed
from studies.models import ProlificAccount, Role, Study
from studies.teams import changes
from studies.teams.roles import role_in


@study_view
def team(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        try:
            _change(request, study)
        except NotAllowed as error:
            messages.error(request, str(error))
        # An owner who has just stepped down can no longer see this page.
        if role_in(study, request.user) != Role.OWNER:
            return redirect("console:studies")
        return redirect("console:team", study.slug)
    context = {
        "study": study,
        "members": study.team.select_related("user"),
        "invitations": study.invitations.valid().select_related("made_by"),
        "prolific": ProlificAccount.objects.with_token().filter(study=study).first(),
        "roles": Role.values,
    }
    return render(request, "console/team.html", context)


def _change(request: HttpRequest, study: Study) -> None:
    given, user = request.POST, researcher(request)
    member, role = given.get("member"), given.get("role", "")
    tokens = ProlificAccount.objects.with_token().filter(study=study)
    was_connected = tokens.exists()
    if "revoke" in given:
        changes.revoke(study, given.get("revoke", ""), user)
    elif "invite" in given and role in Role.values:
        changes.invite(study, role, user)
    elif member and "remove" in given:
        changes.set_role(study, member, None, user)
        messages.success(request, f"{member} is no longer a member.")
    elif member and role in Role.values:
        changes.set_role(study, member, role, user)
        messages.success(request, f"{member} is now {role}.")
    if was_connected and not tokens.exists():
        messages.warning(request, f"The token for Prolific that {member} entered was removed.")
