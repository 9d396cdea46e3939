"""How large a study must be."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from analysis.pairs.power import MOST_LEAD, USUAL_LEAD
from console.access import study_view
from studies.findings.cached_results import ask
from studies.findings.planning import COMPARISON, GOALS, POWER, RATINGS, assumed, goals, step_for
from studies.models import Study

USUAL_TIES = 0.15


def _spread(label: str, initial: float) -> forms.FloatField:
    return forms.FloatField(label=label, initial=initial, min_value=0, max_value=5)


class PowerForm(forms.Form):
    difference = forms.FloatField(
        label="True difference", initial=0, help_text="Agent less human, in points of the scale."
    )
    trials = forms.IntegerField(label="Ratings by each judge", min_value=1, max_value=200)
    judge_sd = _spread("SD of judges", 0.8)
    clip_sd = _spread("SD of clips", 0.5)
    judge_by_source_sd = _spread("SD of a judge's view of a source", 0.3)
    player_sd = _spread("SD of players", 0.3)
    from_pilot = forms.BooleanField(
        label="Take the judges' and clips' SDs from the pilot's ratings", required=False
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


@study_view
def power(request: HttpRequest, study: Study) -> HttpResponse:
    if not study.design.judge:
        raise Http404
    offered = goals(study.design)
    goal = request.GET.get("goal", offered[0])
    # An address may be from before an amendment. Its numbers were meant for other trials.
    given = request.GET if goal in offered and "trials" in request.GET else None
    goal = goal if goal in offered else offered[0]
    form: forms.Form = PowerForm(given, initial={"trials": study.design.sets_per_judge})
    if goal != RATINGS:
        initial = _for_pairs(study, goal)
        form = PairPowerForm(given if "goal" in request.GET else None, initial=initial)
        if not study.design.pool or not study.design.pool.has_humans:
            del form.fields["player_sd"]
        if assumed(study.design, goal)["orders"]:
            form.fields["ties"].widget = forms.HiddenInput()
    context = {
        "study": study,
        "form": form,
        "result": ask(study, POWER, **form.cleaned_data) if form.is_valid() else None,
        "goal": goal,
        "goals": [(each, GOALS[each]) for each in offered],
        "assumed": assumed(study.design, goal),
    }
    return render(request, "console/power.html", context)


def _for_pairs(study: Study, goal: str) -> dict[str, object]:
    step = step_for(study.design, goal)
    assert step
    return {
        "goal": goal,
        "difference": USUAL_LEAD if goal == COMPARISON else 0,
        "trials": step.trials,
        "ties": USUAL_TIES if getattr(step, "cannot_tell", False) else 0,
    }
