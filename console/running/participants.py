"""Who took part, how well, and who is left out."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from console.access import log_look, researcher, study_view
from console.monitor.history import history
from studies.cached_counts import forget_counts
from studies.ethics.erasure import erase
from studies.ethics.own_data import own_data_response
from studies.models import LogEntry, Participant, Recruit, Study
from studies.models.participants import BY_HAND
from studies.models.surveys import Handover
from studies.surveys.handovers import answers_elsewhere
from studies.teams.roles import may_reach, role_in

A_PAGE = 50


@study_view
def participants(request: HttpRequest, study: Study) -> HttpResponse:
    everyone = Participant.objects.filter(phase__study=study).select_related("phase")
    if who := request.GET.get("who", "").replace("\0", "").strip():
        known_as = Q(pk__istartswith=who) | Q(completion_code__iexact=who)
        known_as |= Q(pk__in=Handover.objects.filter(key=who.upper()).values("participant"))
        if may_reach(role_in(study, request.user), "recruiting"):
            known_as |= Q(recruit__name__iexact=who)
        everyone = everyone.filter(known_as)
    failed = Count("checks", filter=Q(checks__kind="attention", checks__passed=False))
    rows = everyone.annotate(failed=failed).order_by("-consented_at")
    page = Paginator(rows, A_PAGE).get_page(request.GET.get("page"))
    return render(request, "console/participants.html", {"study": study, "page": page, "who": who})


@require_safe
@study_view
def participant(request: HttpRequest, study: Study, participant_id: UUID) -> HttpResponse:
    found = get_object_or_404(Participant, pk=participant_id, phase__study=study)
    log_look(request, study, str(found))
    context = {"study": study, "participant": found, **history(found)}
    if may_reach(role_in(study, request.user), "recruiting"):
        context["recruit"] = Recruit.objects.filter(participant=found).first()
    return render(request, "console/participant.html", context)


@require_POST
@study_view
def set_exclusion(request: HttpRequest, study: Study, participant_id: UUID) -> HttpResponse:
    participant = get_object_or_404(Participant, pk=participant_id, phase__study=study)
    reason = "" if "restore" in request.POST else request.POST.get("reason", "").strip()
    if reason or "restore" in request.POST:
        because = f"{BY_HAND}: {reason[:400]}" if reason else ""
        Participant.objects.filter(pk=participant.pk).update(excluded_because=because)
        forget_counts(study)
        action = LogEntry.Action.EXCLUDED if reason else LogEntry.Action.RESTORED
        study.log.create(user=researcher(request), action=action, detail=str(participant))
    else:
        messages.error(request, "Please give a reason for excluding someone.")
    if "stay" in request.POST:
        return redirect("console:participant", study.slug, participant.pk)
    return redirect(reverse("console:participants", args=[study.slug], query=request.GET))


@require_safe
@study_view
def own_data(request: HttpRequest, study: Study, participant_id: UUID) -> HttpResponse:
    """For someone who has lost the link to their own page."""
    participant = get_object_or_404(Participant, pk=participant_id, phase__study=study)
    study.log.create(
        user=researcher(request), action=LogEntry.Action.EXPORTED, detail=str(participant)
    )
    return own_data_response(participant, complete=True)


@study_view
def erase_participant(request: HttpRequest, study: Study, participant_id: UUID) -> HttpResponse:
    participant = get_object_or_404(Participant, pk=participant_id, phase__study=study)
    elsewhere = answers_elsewhere(participant)
    if request.method != "POST":
        context = {"study": study, "participant": participant, "elsewhere": elsewhere}
        return render(request, "console/erase.html", context)
    erase(participant, by=researcher(request))
    messages.success(request, "The participant was erased.")
    for site, key in elsewhere:
        messages.warning(request, f"Now delete the answers under the key {key} on {site}.")
    return redirect("console:participants", study.slug)
