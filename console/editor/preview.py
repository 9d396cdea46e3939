"""A step on the participants' own template, with stand-ins for all that would be stored."""

import random
from copy import copy
from typing import Any
from uuid import UUID, uuid4

from bs4 import BeautifulSoup
from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone, translation

from console.access import study_view
from replays.games.interface import MAX_SEED
from replays.models import Clip, Run
from replays.runs import for_browser, new_run
from studies.consent.forms import ConsentForm
from studies.consent.terms import terms_of
from studies.design.live import Live
from studies.design.playing import Playing
from studies.design.questions import fields_of
from studies.design.steps import Commentary, Questionnaire, Step, Tutorial
from studies.design.survey import Survey
from studies.flow.steps.commentary import CommentaryForm
from studies.judging.form import TrialForm
from studies.judging.trials.base import TrialType
from studies.languages.choice import page_language
from studies.languages.wording import reword, wording_of
from studies.live.rating import PartnerForm
from studies.models import Phase, Showing, Study, Trial
from studies.models.surveys import PREVIEW_KEY

NOBODY = UUID(int=0)


@study_view
def preview(request: HttpRequest, study: Study, kind: str, number: int) -> HttpResponse:
    """Steps count from 1, and 0 is the consent."""
    if request.method == "POST":
        # The page sends typed notes as they are written.
        return HttpResponse(status=204)
    offered, asked = study.design.languages, request.GET.get("lang")
    with translation.override(asked if asked in offered else offered[0]):
        context = stand_ins(request, study, kind, number)
        page = render_to_string("console/editor/preview.html", context, request)
    return HttpResponse(_with_videos(page, context["clips"]) if "clips" in context else page)


def stand_ins(request: HttpRequest, study: Study, kind: str, number: int) -> dict[str, Any]:
    """The context of a step's page, in the active language. `previewed` names its template."""
    phase = copy(get_object_or_404(study.phases, kind=kind))
    phase.state, steps = Phase.State.DRAFT, phase.design.steps
    if number > len(steps):
        raise Http404
    onward = reverse("console:preview", args=[study.slug, kind, number + 1], query=request.GET)
    context: dict[str, Any] = {
        "study": study,
        "phase": phase,
        "design": study.design,
        "place": uuid4(),
        "onward": onward if number < len(steps) else "",
        "address": f"{kind}/steps/{number}" if number else "basics",
    }
    if number:
        step = steps[number - 1]
        code = phase.design.recruiter.codes.completed or phase.design.completion_code
        context |= {
            "step": step,
            "previewed": f"participant/steps/{step.type}.html",
            "participant": {"completion_code": code or "PREVIEW"},
            "own_page": reverse("own-page", args=[NOBODY]),
            # The button is shown, but must not hand the recruiter a completion.
            "way_back": phase.design.recruiter.way_back("completed", code="PREVIEW") and "#",
            "progress": number / len(steps),
            "form": forms.Form(),
        } | _of_step(phase, step, request.path)
    else:
        terms = terms_of(study.design, kind, page_language())
        context |= {
            "previewed": "participant/consent.html",
            "terms": terms,
            "form": ConsentForm(terms),
        }
    reword(context["form"], wording_of(study.design, page_language()))
    return context


def _of_step(phase: Phase, step: Step, here: str) -> dict[str, Any]:
    match step:
        case Questionnaire():
            form = forms.Form()
            form.fields = fields_of(step.questions, "q-")
            return {"form": form}
        case Survey():
            condition = next(iter(step.only or phase.design.conditions), "")
            return {
                "link": step.link(PREVIEW_KEY, condition, page_language()),
                "site": step.site_in(page_language()),
                "remark": f"But the other site stores your answers, under the key {PREVIEW_KEY}.",
            }
        case Tutorial():
            return {"game": step.page_data()}
        case Live(is_a_test=False):
            return {
                "previewed": "console/editor/squad_preview.html",
                "remark": "The match comes after this page. A pilot shows it.",
            }
        case Live():
            return {
                "previewed": "participant/steps/partner.html",
                "form": PartnerForm(step),
                "number": 1,
                "remark": "The wait and the match come before this page. A pilot shows them.",
            }
        case Playing():
            return {"game": for_browser(_run(step)), "round": {"number": 1}}
        case Commentary():
            run = _run(played := phase.study.design.played_alone[-1])
            return {
                "game": for_browser(run) | {"keys": played.adapter.stand_in(run, 1).keys},
                "clip": {"side": 0, "notes": [], "notes_url": here},
                "form": CommentaryForm(),
                "remark": "An agent's run stands in for the player's own.",
            }
        case TrialType():
            return _trial(phase.study, step, here)
    return {}


def _run(step: Playing) -> Run:
    return new_run(step.adapter, step.setups[0], random.randint(0, MAX_SEED))


def _trial(study: Study, step: TrialType, here: str) -> dict[str, Any]:
    judge, pool = study.design.judge, study.design.pool
    assert judge and pool
    # By their random ids, so that the order tells no source.
    found = Clip.objects.filter(memberships__clip_set__in=study.sets.ready()[:1]).order_by("pk")
    names = step.clip_names
    if step.clips == "all":
        names = names[: len(step.sources or pool.sources)]
    real = list(found[: len(names)])
    clips = [
        {"id": NOBODY, "side": side, "name": name, "notes": [], "notes_url": here, "seconds": 0}
        for side, name in enumerate(names)
    ]
    for shown, clip in zip(clips, real * len(names), strict=False):
        shown |= {
            "seconds": clip.seconds,
            "url": reverse("console:video", args=[study.slug, clip.pk]),
        }
    showings = [Showing(trial=Trial(), side=side) for side in range(len(names))]
    return {
        "previewed": step.template,
        "form": TrialForm(showings, step, judge.rating, timezone.now(), None),
        "clips": clips,
        "number": 1,
        "count": step.trials,
        "whom_to_judge": study.design.whom_to_judge,
        "no_clips": not real,
    }


def _with_videos(page: str, clips: list[dict[str, Any]]) -> str:
    """A judge's videos are served by their showings, and a preview has none."""
    soup = BeautifulSoup(page, "html.parser")
    for video, clip in zip(soup.select("video"), clips, strict=True):
        if "url" in clip:
            video["src"] = clip["url"]
        else:
            del video["src"]
            video["poster"] = static("no-clip.svg")
    return str(soup)
