"""Bringing a table of paths into a study. It shares the routes of uploaded videos."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from analysis import tables
from analysis.paths.grounds import Layout, edges_by_level
from analysis.paths.reading import COLUMNS, read_paths
from analysis.paths.runs import TIME_UNITS, paths_of
from console.access import researcher
from jobs.models import Job
from replays.clips import RENDER
from replays.games.interface import MAX_SEED
from replays.models import HUMAN, Clip
from replays.uploads import UploadError, maps
from studies.ethics.imported_players import erase_player, withdrawals_from
from studies.models import Member, Study
from studies.pool.paths.importing import Outcome, import_paths
from studies.pool.paths.planning import USUAL_SETS
from studies.pool.paths.removing import empty_pool
from studies.pool.paths.stored import draw_of, members_of, who_played


class Options(forms.Form):
    human = forms.CharField(label="The people's source", initial=HUMAN)
    edges = forms.CharField(
        label="Edges of the map",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="x_min x_max y_min y_max. For several levels, a line each, with the name first.",
    )
    y_axis = forms.ChoiceField(label="y grows", choices=[(way, way) for way in ("down", "up")])
    time_unit = forms.ChoiceField(
        required=False, choices=[("", "as the table suggests"), *((u, u) for u in TIME_UNITS)]
    )
    steps_per_second = forms.FloatField(required=False, min_value=0.001, max_value=1e9)
    cell = forms.FloatField(
        label="Side of a heatmap's cell", required=False, min_value=1e-9, max_value=1e12
    )
    seed = forms.IntegerField(
        initial=0, min_value=0, max_value=MAX_SEED, help_text="It decides which runs are taken."
    )

    def __init__(self, data: QueryDict | None = None) -> None:
        super().__init__(data, label_suffix="")
        for column in COLUMNS:
            self.fields[column] = forms.CharField(label=f"Heading of {column}", required=False)


def page(request: HttpRequest, study: Study, limits: dict[str, int]) -> HttpResponse:
    rows, pool = _rows(study), study.design.pool
    kept = [row for row in rows if not row["set"].dropped_because]
    context = {
        "study": study,
        "takes_paths": bool(pool and pool.is_of_paths),
        "options": Options(),
        "most_sets": (pool and pool.sets) or USUAL_SETS,
        "rows": rows,
        "kept": kept,
        "draw": draw_of(study),
        "working": any(row["pending"] and not row["error"] for row in kept),
        "limits": limits | {"file_mb": maps.MAX_BYTES // 10**6},
        "table_mb": tables.MAX_BYTES // 10**6,
    }
    return render(request, "console/paths.html", context)


def _rows(study: Study) -> list[dict[str, Any]]:
    failed = Job.objects.filter(group=study.group, kind=RENDER).exclude(error="")
    errors = dict(failed.values_list("key", "error"))
    unmade = Clip.objects.without_video().filter(memberships__clip_set__study=study)
    pending = set(unmade.values_list("pk", flat=True))
    members = members_of(study).select_related("clip_set", "clip", "run__level").order_by("pk")
    sets: dict[UUID, list[Member]] = defaultdict(list)
    for member in members.defer("run__path"):
        sets[member.clip_set_id].append(member)
    return [
        {
            "set": own[0].clip_set,
            "level": own[0].run.level.name,
            "seconds": own[0].video.seconds,
            "person": next((each for each in own if each.source == HUMAN), None),
            "agents": [each for each in own if each.source != HUMAN],
            "pending": any(each.clip_id in pending for each in own),
            "error": next(filter(None, (errors.get(str(each.clip_id)) for each in own)), ""),
        }
        for own in sets.values()
    ]


def add(request: HttpRequest, study: Study) -> Outcome:
    """Raises `UploadError` or `TableError`."""
    if not (table := request.FILES.get("table")):
        raise UploadError("Please pick a table.")
    if (table.size or 0) > tables.MAX_BYTES:
        raise UploadError(
            f"{table.name} is larger than the limit of {tables.MAX_BYTES // 10**6} MB for the "
            "console. Use lookalike importpaths."
        )
    if not (form := Options(request.POST)).is_valid():
        faults = (f"{field.label}: {error}" for field in form for error in field.errors)
        raise UploadError("\n".join(faults))
    given = form.cleaned_data
    pictures = maps.read_pictures((str(f.name), f) for f in request.FILES.getlist("files"))
    lines = (line.replace(", ", " ").split() for line in given["edges"].splitlines())
    edges = edges_by_level(filter(None, lines))
    rows = read_paths(table, str(table.name), {column: given[column] for column in COLUMNS})
    return import_paths(
        study,
        paths_of(rows, given["time_unit"], given["steps_per_second"]),
        withdrawals_from,
        human=given["human"],
        layout=Layout(pictures, edges, given["y_axis"] == "up", given["cell"]),
        seed=given["seed"],
        replace="replace" in request.POST,
    )


def remove(request: HttpRequest, study: Study, set_id: UUID) -> HttpResponse:
    """The player of that set, or else every set."""
    people = members_of(study).filter(source=HUMAN)
    run = get_object_or_404(people, clip_set=set_id).run
    try:
        if "all" in request.POST:
            empty_pool(study)
            messages.success(request, "The sets were removed.")
        else:
            erase_player(study, who_played(run), researcher(request))
            messages.success(request, "The player was erased. Delete their rows in your table too.")
    except UploadError as error:
        messages.error(request, str(error))
    return redirect("console:uploads", study.slug)
