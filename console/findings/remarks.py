"""What judges wrote and said, beside the source that it was about."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from console.access import results_view
from studies.counted import analysed_choices, analysed_judgments, analysed_notes
from studies.models import Study

REMARKS_A_PAGE = 50
# By the word in the query that asks for each.
KINDS = {
    "notes": "Notes while watching",
    "reasons": "Reasons for ratings",
    "choices": "Reasons for choices",
}


@results_view
def notes(request: HttpRequest, study: Study) -> HttpResponse:
    """It offers only the kinds that there are, so that it never opens on an empty one."""
    found: dict[str, QuerySet[Any]] = {
        "notes": analysed_notes(study).select_related("utterance__take"),
        "reasons": analysed_judgments(study).exclude(reason=""),
        "choices": analysed_choices(study)
        .exclude(reason="")
        .select_related("trial__judge")
        .prefetch_related("trial__showings__member__clip_set"),
    }
    kinds = {kind: KINDS[kind] for kind, rows in found.items() if rows.exists()}
    context: dict[str, Any] = {"study": study, "kinds": kinds}
    if kinds:
        kind = next((each for each in kinds if each in request.GET), next(iter(kinds)))
        rows = found[kind].select_related("showing__member__clip_set", "showing__trial__judge")
        page = _uncounted_page(rows.order_by("-pk"), REMARKS_A_PAGE, request.GET.get("page", ""))
        for remark in page:
            remark.judge = (remark.showing or remark).trial.judge
        context |= {"kind": kind, "page": page}
    return render(request, "console/notes.html", context)


def _uncounted_page(rows: QuerySet[Any], size: int, asked: str) -> Page[Any]:
    """Counting them all would take too long, so it knows only whether another page follows."""
    number = max(int(asked[:9]), 1) if asked.isdecimal() else 1
    pages = Paginator(rows, size)
    pages.count = rows.order_by()[: number * size + 1].count()
    return pages.get_page(number)
