"""Holding the heatmaps from stored counts against those from paths and events."""

from django.db import transaction
from django.db.models import F

from replays.models import Run
from studies.findings.cached_results import current


def every_heatmap(study, **options):
    first = current(study, "heatmaps", **options)
    return [
        current(study, "heatmaps", level=level["level"], layer=layer, **options)
        for level in first["levels"]
        for layer in current(study, "heatmaps", level=level["level"], **options)["layers"]
    ]


def assert_counts_suffice(study, **options):
    """With its paths and events wiped, a study gives the maps that it gives without counts."""

    def maps_after(spoil):
        with transaction.atomic():
            for run in Run.objects.only("path"):
                Run.objects.filter(pk=run.pk).update(**spoil(run))
            found = every_heatmap(study, **options)
            transaction.set_rollback(True)
        return found

    wiped = maps_after(
        lambda run: {"path": bytes(len(run.path)), "events": [], "counts": F("counts")}
    )
    assert wiped == maps_after(lambda run: {"counts": None})
    assert any("maps" in each for each in wiped)
    return wiped
