"""The HTML of every page that a participant can see, in any language."""

import re
from uuid import uuid4

from django.conf import settings
from django.template.loader import render_to_string
from django.test import Client, RequestFactory
from django.utils import timezone, translation

from console.editor.preview import stand_ins
from lookalike.locale import catalogues
from studies.consent.forms import ConsentForm
from studies.identity.refusals import REASONS
from tests.support.live import live_study
from tests.support.studies import make_study

LANGUAGES = [code for code, _ in settings.LANGUAGES]
STUDY = f"""\
slug: small
title: Who is playing?
demo: true
contact: lab@example.org
ethics: E-1
languages: [{", ".join(LANGUAGES)}]
consent: {{text: We store keys., ask_to_share: true, ask_to_reuse: true, retention_days: 22}}
play:
  minutes: 22
  recruiter: {{type: prolific, codes: {{completed: C1A2B3C4}}}}
  steps:
    - {{id: instructions, type: instructions, text: Fetch things.}}
    - {{id: microphone, type: microphone}}
    - id: questions
      type: questionnaire
      blocks: [demographics, gaming, how-did-you-tell]
      questions:
        - {{id: a, type: slider, text: A, left: B, right: C}}
        - {{id: b, type: semantic-differential, text: A, left: B, right: C, required: false}}
    - {{id: survey, type: survey, address: "https://survey.example/a"}}
    - {{id: code, type: survey, address: "https://survey.example/b", returns_by: code}}
    - {{id: tutorial, type: tutorial}}
    - {{id: play, type: play, levels: [house-01], seconds: 5}}
    - {{id: commentary, type: commentary}}
    - {{id: debrief, type: debrief, text: Well played.}}
pool: {{agents: [reference, greedy, reference+hands, greedy+hands], start: 1, seconds: 1}}
judge:
  try_the_game: false
  steps:
    - {{id: single, type: judge, trials: 1, practice: true, feedback: true}}
    - {{id: pair, type: judge, trial: pair, cannot_tell: true}}
    - {{id: in-turn, type: judge, trial: pair, layout: in-turn, task: rate-both}}
    - {{id: lineup, type: judge, trial: lineup}}
    - {{id: annotation, type: judge, trial: annotation}}
    - {{type: debrief, text: Well judged.}}
"""
PUBLIC = "/", "/nowhere/", "/play/", "/play/nothing/", "/play/together/", "/play/houses/tutorial/"
ON_A_FIRST_VISIT = {"onward": ""}
DATA = re.compile(r'<script id="game-data".*?</script>', re.S)


def make_studies():
    return make_study(text=STUDY, play=None), live_study(play=None)


def pages_in(language, study, live):
    """By name. The steps get the stand-ins of the editor's preview."""
    stranger, request = Client(headers={"Accept-Language": language}), RequestFactory().get("/")
    pages = {path: stranger.get(path).text for path in PUBLIC}
    places = {"consent": (study, "play", 0), "partner": (live, "play", 1)}
    for kind, phase in study.design.phases.items():
        places |= {step.name: (study, kind, at) for at, step in enumerate(phase.steps, 1)}
    with translation.override(language):
        contexts = {
            name: stand_ins(request, *place) | ON_A_FIRST_VISIT for name, place in places.items()
        }
        wanted = {name: (context["previewed"], name, {}) for name, context in contexts.items()}
        for name, (template, like, changes) in (wanted | _others(contexts)).items():
            pages[name] = render_to_string(template, contexts.get(like, {}) | changes, request)
    pages["gymnasium"] = pages["build"] = pages["play"]
    assert all(f'<html lang="{language}">' in html for html in pages.values())
    return {name: DATA.sub("", html) for name, html in pages.items()}


def _others(contexts):
    """What no preview shows: its template, a page with much the same context, and what differs."""
    terms = contexts["consent"]["terms"]
    me = {"secret": uuid4(), "consented_at": timezone.now(), "version": {"number": 1}}
    returning = {"way_back": "#", "must_return": True, "onward": "#", "offers_new_start": True}
    survey = {"site": "survey.example", "key": "K1A2B3C4D5"}
    tally = {"right": 21, "of": 22}
    of_participants = {
        "consent": ("consent", {"form": ConsentForm(terms, {}), "amended": True}),
        "declined": ("consent", returning),
        "refused": ("consent", returning | {"reason": REASONS["unknown-ticket"]}),
        "ended": ("consent", returning),
        "own_page": ("consent", {"me": me, "reused_in": [{"title": "A"}], "elsewhere": [survey]}),
        "withdraw": ("consent", {"me": me | {"has_ended": True}}),
        "erased": ("consent", returning | {"elsewhere": [survey]}),
        "survey_elsewhere": ("consent", {"code": "C1A2B3C4"}),
        "not_erased": ("consent", {}),
        "turned_away": ("instructions", returning | {"own_page": None}),
        "steps/waiting": ("instructions", {}),
        "steps/debrief": ("debrief", {"tally": tally, "partners": tally}),
        "steps/live": ("partner", {"minutes": 22, "follows_a_void": True, "game": {}}),
        "trials/feedback": ("single", {"were_human": [False, True, False], "simulated": True}),
        "trials/annotation": ("annotation", {"speaks": True}),
    }
    others = {
        name.split("/")[-1]: (f"participant/{name}.html", *rest)
        for name, rest in of_participants.items()
    }
    return others | {
        "all the words": ("arcade/sorry.html", None, {"reason": _all_the_words()}),
        "watch": ("arcade/watch.html", None, {"game": {}, "challenge": {"name": "houses"}}),
        "server error": ("500.html", None, {}),
        "expired": ("cookies_needed.html", None, {}),
    }


def _all_the_words():
    """For the sentences that stand in for others now and then: each word must fit a line."""
    locale = translation.to_locale(translation.get_language())
    if not (path := catalogues.HERE / locale / "LC_MESSAGES/django.po").exists():
        return ""
    return " ".join(set(re.findall(r"\w{12,}", path.read_text(encoding="utf-8"))))
