"""What judges and partners wrote and said, beside the source that it was about."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from console.access import results_view
from studies.counted import analysed_choices, analysed_judgments, analysed_notes
from studies.findings.covered import Covered
from studies.findings.live.rounds import analysed, live_rounds
from studies.models import Study
from studies.naming import source_label

REMARKS_A_PAGE = 50
# By the word in the query that asks for each.
KINDS = {
    "partners": "Reasons about partners",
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
    of_partners = _about_partners(study) if study.design.live else []
    kinds = {"partners": KINDS["partners"]} if of_partners else {}
    kinds |= {kind: KINDS[kind] for kind, rows in found.items() if rows.exists()}
    kind = next((each for each in kinds if each in request.GET), next(iter(kinds), None))
    context: dict[str, Any] = {"study": study, "kinds": kinds, "kind": kind}
    if kind == "partners":
        context["page"] = Paginator(of_partners, REMARKS_A_PAGE).get_page(request.GET.get("page"))
    elif kind:
        rows = found[kind].select_related("showing__member__clip_set", "showing__trial__judge")
        page = _uncounted_page(rows.order_by("-pk"), REMARKS_A_PAGE, request.GET.get("page", ""))
        for remark in page:
            remark.judge = (remark.showing or remark).trial.judge
        context["page"] = page
    return render(request, "console/notes.html", context)


def _about_partners(study: Study) -> list[dict[Any, Any]]:
    """The latest first."""
    ratings = analysed(live_rounds(Covered.whole(study)))
    return [
        row | {"label": source_label(row["source"], row["simulated_partner"], 1)}
        for row in ratings[ratings["reason"] != ""][::-1].to_dict("records")
    ]


def _uncounted_page(rows: QuerySet[Any], size: int, asked: str) -> Page[Any]:
    """Counting them all would take too long, so it knows only whether another page follows."""
    number = max(int(asked[:9]), 1) if asked.isdecimal() else 1
    pages = Paginator(rows, size)
    pages.count = rows.order_by()[: number * size + 1].count()
    return pages.get_page(number)
