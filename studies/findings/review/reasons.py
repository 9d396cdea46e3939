"""What judges wrote when they were asked why. The quotations are picked by rule."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet
from django.utils.text import Truncator

from replays.models import HUMAN
from studies.counted import analysed_choices, analysed_judgments
from studies.findings.judgments import naming_of
from studies.models import Study

QUOTED, LONGEST = 4, 300
CANNOT_TELL = "Could not tell"


class Written(NamedTuple):
    pk: int
    rating: int | None
    may_be_quoted: bool


def written_reasons(study: Study) -> list[dict[str, Any]]:
    """A table for ratings and one for choices, each if it has a reason."""
    tables = (
        _table(study, "ratings", analysed_judgments(study), "showing__trial__judge"),
        _table(study, "choices", analysed_choices(study), "trial__judge"),
    )
    return [table for table in tables if table["rows"]]


def _table(study: Study, kind: str, answers: QuerySet[Any], judge: str) -> dict[str, Any]:
    assert study.design.pool
    by_source = defaultdict[str | None, list[Written]](list)
    fields = ["rating"] * (kind == "ratings")
    for pk, source, judge_shares, is_script, player_shares, set_is_scripted, *rating in (
        answers.exclude(reason="")
        .order_by(*fields, "pk")
        .values_list(
            "pk",
            "showing__member__source",
            f"{judge}__allows_sharing",
            f"{judge}__simulated",
            "showing__member__clip_set__round__participant__allows_sharing",
            "showing__member__clip_set__simulated",
            *fields,
        )
    ):
        # A report is published, so it quotes nothing that a package for open sharing leaves out.
        is_free = (judge_shares or is_script) and (player_shares is not False or set_is_scripted)
        by_source[source].append(Written(pk, rating[0] if rating else None, is_free))
    labels = {HUMAN: naming_of(study).human, None: CANNOT_TELL}
    rows = [
        {
            "label": labels.get(source, source),
            "n": len(by_source[source]),
            "quoted": _quoted(study, answers, judge, by_source[source]),
        }
        for source in (*study.design.pool.sources, None)
        if source in by_source
    ]
    written = [each for of_a_source in by_source.values() for each in of_a_source]
    return {
        "kind": kind,
        "answers": answers.count(),
        "written": len(written),
        "withheld": sum(not each.may_be_quoted for each in written),
        "rows": rows,
    }


def _quoted(
    study: Study, answers: QuerySet[Any], judge: str, written: list[Written]
) -> list[dict[str, Any]]:
    """At even steps from the first to the last."""
    free = [each for each in written if each.may_be_quoted]
    picked = [free[round(at)] for at in np.linspace(0, len(free) - 1, min(QUOTED, len(free)))]
    rows = answers.filter(pk__in=[each.pk for each in picked]).order_by("pk")
    said = {pk: rest for pk, *rest in rows.values_list("pk", "reason", f"{judge}__simulated")}
    return [
        {
            "rating": each.rating,
            "text": Truncator(study.mask(said[each.pk][0])).chars(LONGEST),
            "simulated": said[each.pk][1],
        }
        for each in picked
    ]
