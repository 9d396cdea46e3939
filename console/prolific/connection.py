"""Entering and removing a study's token. No page ever shows one, not even one that was refused."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_POST

from console.access import researcher, study_view
from console.prolific.access import address, is_of_pilot
from studies.errors import NotAllowed
from studies.models import Study
from studies.recruiting.prolific import connecting


@sensitive_post_parameters()
@sensitive_variables()
@study_view
@require_POST
def change(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    phase = get_object_or_404(study.phases, kind=kind)
    try:
        if "remove" in request.POST:
            connecting.disconnect(study, request.POST.get("remove", ""), researcher(request))
            messages.success(
                request, "The token is removed. It works elsewhere until you delete it on Prolific."
            )
        else:
            _connect(request, study)
    except NotAllowed as error:
        messages.error(request, str(error))
    return redirect(address("prolific", phase, is_of_pilot(request, phase)))


def _connect(request: HttpRequest, study: Study) -> None:
    unseen = connecting.connect(study, request.POST.get("token", ""), researcher(request))
    messages.success(request, f"Connected to Prolific as {study.prolific_account.email}.")
    for listing in unseen:
        messages.warning(
            request,
            f"This account cannot see “{listing}” on Prolific. Only the account that made it can "
            "change it, or pay anyone in it.",
        )
