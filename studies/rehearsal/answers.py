"""How a script fills in a page: at random, except about clips or where it would be turned away."""

import json
import random
import re
from collections.abc import Sequence

from bs4 import Tag

from studies.design.phases import PhaseDesign
from studies.design.questions import Check, Choice, Number, Question
from studies.design.steps import Questionnaire
from studies.flow.steps.questionnaire import PREFIX
from studies.judging.trials.pair import CANNOT_TELL
from studies.rehearsal import opinions

# By step, then by field.
Expected = dict[str, dict[str, str]]


def expected_answers(phase: PhaseDesign) -> Expected:
    # A script never goes to an outside questionnaire.
    return {step.name: {"skip": "yes"} for step in phase.surveys} | {
        step.name: {
            PREFIX + question.id: answer
            for question in step.questions
            if (answer := _expected(question)) is not None
        }
        for step in phase.steps
        if isinstance(step, Questionnaire)
    }


def fill(
    page: Tag, expected: Expected, rng: random.Random, likeness: Sequence[float] = ()
) -> dict[str, str]:
    """`likeness` is that of each clip, or of the partner. Without it, all seem alike."""
    offers: dict[str, list[str]] = {}
    for field in page.select("form#step :is(input, textarea)[name]"):
        offers.setdefault(str(field["name"]), []).append(_any_answer(field))
    for menu in page.select("form#step select[name]"):
        offers[str(menu["name"])] = [str(each["value"]) for each in menu("option") if each["value"]]
    answers = {name: rng.choice(values) for name, values in offers.items()}
    likeness = likeness or [3] * len(page.select("video[data-notes]"))
    seen = _of_the_clips([opinions.impression(each, rng) for each in likeness], offers)
    answers |= {name: str(at) for name, at in seen.items() if str(at) in offers.get(name, ())}
    if legend := page.select_one("fieldset:has([name=check]):not(:has(fieldset)) > legend"):
        [answers["check"]] = re.findall(r"\d", legend.text)
    if "stretches" in answers and (video := page.select_one("video[data-seconds]")):
        start = rng.uniform(0, float(str(video["data-seconds"])))
        answers["stretches"] = json.dumps([[start, start + 1, rng.random() < 0.5]])
    return answers | expected.get(str(page.get("data-step")), {})


def _of_the_clips(impressions: list[float], offers: dict[str, list[str]]) -> dict[str, int]:
    """The ratings, the order and the choice, of which a page takes those that it asks for."""
    best_first = sorted(range(len(impressions)), key=lambda side: -impressions[side])
    answers = {f"place{place}": side + 1 for place, side in enumerate(best_first, 1)}
    for side, impression in enumerate(impressions):
        points = len(offers.get(f"rating{side}", ()))
        answers[f"rating{side}"] = opinions.rating(impression, points)
    if len(impressions) == 1 and "rating" in offers:
        answers["rating"] = opinions.rating(impressions[0], len(offers["rating"]))
    if len(impressions) == 2:
        may_tie = str(CANNOT_TELL) in offers.get("choice", ())
        tied = may_tie and abs(impressions[0] - impressions[1]) < opinions.TOO_CLOSE
        answers["choice"] = CANNOT_TELL if tied else best_first[0] + 1
    return answers


def _expected(question: Question) -> str | None:
    match question:
        case Check():
            return question.correct
        case Choice() if question.screens:
            return question.accept[0]
        case Number() if question.screens:
            return str(question.accept_max if question.accept_min is None else question.accept_min)
    return None


def _any_answer(field: Tag) -> str:
    match field.get("type"):
        case "hidden" if str(field["name"]).startswith("playback"):
            return json.dumps({"watched": 1})
        case "hidden" | "radio":
            return str(field.get("value", ""))
        case "checkbox":
            return str(field.get("value", "on"))
        case "number" | "range":
            return str(field.get("min") or field.get("max") or 1)
    if field.get("inputmode") == "decimal":
        return str(field.get("data-min") or field.get("data-max") or 1)
    return "A simulated answer."
