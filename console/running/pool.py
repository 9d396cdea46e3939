"""Looking through the clips before judges do, without being told their sources."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import get_text_list
from django.views.decorators.http import require_POST

from console.access import researcher, study_view
from studies.design.parsing import StudyError
from studies.errors import NotAllowed
from studies.models import Member, Study
from studies.pool.audit import alike_in, audit_pool
from studies.pool.dropping import MAX_REASON, drop
from studies.pool.reuse.describing import accounts, runs_to_take
from studies.versions import take_more_runs

SETS_A_PAGE = 6


@study_view
def pool(request: HttpRequest, study: Study) -> HttpResponse:
    sets = study.sets.ready().order_by("pk").prefetch_related("members")
    page = Paginator(sets, SETS_A_PAGE).get_page(request.GET.get("page"))
    frozen, findings = study.pool_is_frozen, audit_pool(study)
    context = {
        "study": study,
        "page": page,
        # A clip's id is random, and so is this order.
        "sets": [(each, sorted(str(one.clip_id) for one in each.members.all())) for each in page],
        "frozen": frozen,
        "findings": findings,
        "alike_in": "" if findings else get_text_list([*alike_in(study)], "and"),
        "losses": _losses(study, frozen),
        "accounts": accounts(study),
        "more": runs_to_take(study),
        "max_reason": MAX_REASON,
    }
    return render(request, "console/pool.html", context)


def _losses(study: Study, frozen: bool) -> list[dict[str, Any]]:
    """While clips can still be dropped, the source of one dropped by hand stays hidden."""
    dropped = study.sets.counted().exclude(dropped_because="").order_by("dropped_because")
    hidden = dropped.none() if frozen else dropped.filter(dropped_by_hand=True)
    told = dropped.exclude(pk__in=hidden).values("dropped_source", "dropped_because")
    rows = [*told.annotate(sets=Count("pk"))]
    return [
        *map(dict, rows),
        *map(dict, hidden.values("dropped_because").annotate(sets=Count("pk"))),
    ]


@require_POST
@study_view
def take_runs(request: HttpRequest, study: Study) -> HttpResponse:
    try:
        if study.design.pool and study.design.pool.reuse:
            take_more_runs(study, researcher(request))
    except StudyError as error:
        messages.error(request, f"No run was taken. {error}")
    return redirect("console:pool", study.slug)


@require_POST
@study_view
def drop_clip(request: HttpRequest, study: Study, clip_id: UUID) -> HttpResponse:
    members = Member.objects.filter(clip_set__study=study, clip=clip_id)
    try:
        drop(get_object_or_404(members[:1]), request.POST.get("reason", ""))
    except NotAllowed as error:
        messages.error(request, str(error))
    else:
        messages.success(request, "The clip and the rest of its set were dropped.")
    return redirect(reverse("console:pool", args=[study.slug], query=request.GET))
