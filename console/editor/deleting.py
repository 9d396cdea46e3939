"""The page that deletes a study, with all that it holds."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from console.access import study_view
from studies.ethics.deletion import clips_of, delete_study, runs_of
from studies.models import ClipSet, Listing, Participant, Phase, Recruit, Study, Take, Trial
from studies.pool.origins import ORIGIN
from studies.teams.roles import studies_of


class DeleteForm(forms.Form):
    slug = forms.CharField(label="Type the study's slug to confirm")

    def __init__(self, data: Any, is_on_prolific: bool) -> None:
        super().__init__(data)
        if is_on_prolific:
            label = "I have stopped it on Prolific, and will review its submissions there"
            self.fields["stopped"] = forms.BooleanField(label=label)


@study_view
def delete(request: HttpRequest, study: Study) -> HttpResponse:
    listings = Listing.objects.filter(phase__study=study)
    live = listings.filter(status__in=(*Listing.RECRUITING, Listing.Status.PAUSED))
    form = DeleteForm(request.POST or None, live.exists())
    if form.is_valid():
        if form.cleaned_data["slug"].lower() == study.slug:
            delete_study(study)
            messages.success(request, f"“{study.title}” was deleted.")
            return redirect("console:studies")
        form.add_error("slug", f"That is not this study's slug, which is {study.slug}.")
    people = Participant.objects.filter(phase__study=study)
    counts = {
        "Participants": people,
        "Runs": runs_of(study),
        "Clips": clips_of(study),
        "Answered trials": Trial.objects.filter(judge__phase__study=study).exclude(
            answered_at=None
        ),
        "Voice recordings": Take.objects.filter(speaker__phase__study=study),
        "Unsettled payments": Recruit.objects.filter(phase__study=study).to_pay(),
        "Versions": study.versions.all(),
    }
    context = {"study": study, "form": form, "counts": {n: q.count() for n, q in counts.items()}}
    context["open_phases"] = study.phases.filter(state=Phase.State.OPEN)
    context["under_way"] = people.holding_a_place(timezone.now()).filter(finished_at=None).count()
    context |= {"listings": listings, "live": live}
    reused = ClipSet.objects.filter(**{ORIGIN: study}).exclude(study=study)
    later = Study.objects.filter(pk__in=reused.values("study"))
    context["later"] = later.count()
    context["later_of_mine"] = studies_of(request.user).filter(pk__in=later)
    return render(request, "console/editor/delete.html", context)
