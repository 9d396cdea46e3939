"""How large a study must be."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from analysis.pairs.power import MOST_LEAD, USUAL_LEAD
from console.access import study_view
from console.findings.live_planning import live_power
from studies.design.schema import Design
from studies.findings.cached_results import ask
from studies.findings.planning import (
    COMPARISON,
    CONTRAST,
    GOALS,
    OF_RATINGS,
    PAIRS,
    POWER,
    RATINGS,
    assumed,
    goals,
    ratings_per_judge,
    step_for,
)
from studies.models import Study

USUAL_TIES = 0.15
LIVE = "live"


def _spread(label: str, initial: float) -> forms.FloatField:
    return forms.FloatField(label=label, initial=initial, min_value=0, max_value=5)


class PowerForm(forms.Form):
    difference = forms.FloatField(
        label="True difference",
        initial=0,
        help_text="The agent's mean rating minus the humans'. Negative if it seems less human.",
    )
    trials = forms.IntegerField(label="Ratings by each judge", min_value=1, max_value=200)
    judge_sd = _spread("SD of judges", 0.8)
    clip_sd = _spread("SD of clips", 0.5)
    judge_by_source_sd = _spread("SD of a judge's view of a source", 0.3)
    player_sd = _spread("SD of players", 0.3)
    from_pilot = forms.BooleanField(
        label="Take the judges' and clips' SDs from the pilot's ratings", required=False
    )


class ContrastPowerForm(PowerForm):
    goal = forms.CharField(widget=forms.HiddenInput)
    difference = forms.FloatField(
        label="True difference", initial=0.5, help_text="Between the two agents' mean ratings."
    )


class PairPowerForm(forms.Form):
    goal = forms.CharField(widget=forms.HiddenInput)
    difference = forms.FloatField(
        label="True difference",
        min_value=-MOST_LEAD,
        max_value=MOST_LEAD,
        help_text="One source's win rate against the other, less a half: 0.1 is 60% to 40%.",
    )
    trials = forms.IntegerField(label="Trials for each judge", min_value=1, max_value=200)
    ties = forms.FloatField(
        label="Share of ties",
        min_value=0,
        max_value=0.9,
        help_text="How often a judge cannot tell two like clips apart.",
    )
    clip_sd = _spread("SD of clips", 0.5)
    judge_by_source_sd = _spread("SD of a judge's view of a source", 0.3)
    player_sd = _spread("SD of players", 0.3)


FORMS: dict[str, type[forms.Form]] = {
    RATINGS: PowerForm,
    CONTRAST: ContrastPowerForm,
    PAIRS: PairPowerForm,
    COMPARISON: PairPowerForm,
}


@study_view
def power(request: HttpRequest, study: Study) -> HttpResponse:
    design = study.design
    offered = {LIVE: "The live verdict"} if design.live else {}
    offered |= {each: GOALS[each] for each in goals(design)} if design.judge and design.pool else {}
    if not offered:
        raise Http404
    asked = request.GET.get("goal", RATINGS if "trials" in request.GET else "")
    goal = asked if asked in offered else next(iter(offered))
    page = {"study": study, "goal": goal, "goals": list(offered.items())}
    if design.live and goal == LIVE:
        planned = live_power(study, design.live, request.GET)
        return render(request, "console/live_power.html", page | planned)
    assert design.pool
    # An address may be from before an amendment. Its numbers were meant for other trials.
    given = request.GET if goal == asked and "trials" in request.GET else None
    form, taken = FORMS[goal](given, initial=_initial(design, goal)), assumed(design, goal)
    if not design.pool.has_humans:
        del form.fields["player_sd"]
    if taken.get("orders"):
        form.fields["ties"].widget = forms.HiddenInput()
    context = page | {
        "form": form,
        "result": ask(study, POWER, **form.cleaned_data) if form.is_valid() else None,
        "of_ratings": goal in OF_RATINGS,
        "assumed": taken,
    }
    return render(request, "console/power.html", context)


def _initial(design: Design, goal: str) -> dict[str, object]:
    if goal in OF_RATINGS:
        return {"goal": goal, "trials": ratings_per_judge(design) or design.sets_per_judge}
    step = step_for(design, goal)
    assert step
    return {
        "goal": goal,
        "difference": USUAL_LEAD if goal == COMPARISON else 0,
        "trials": step.trials,
        "ties": USUAL_TIES if getattr(step, "cannot_tell", False) else 0,
    }
