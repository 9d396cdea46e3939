"""What participants were shown and asked, word for word."""

from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils import translation

from replays.games.registry import games
from studies.consent.forms import ConsentForm
from studies.consent.terms import terms_of
from studies.design.live import Live
from studies.design.playing import Playing
from studies.design.reasons import ask_why
from studies.design.sharing import shared_design
from studies.design.translations import names_of
from studies.judging.form import attention_check
from studies.judging.trials.base import TrialType
from studies.models import Phase, Study


@translation.override("en")
def materials_of(study: Study) -> dict[str, Any]:
    """Of the latest version, without its completion codes."""
    design = shared_design(study.design, study.mask)
    pool = study.design.pool
    reused = pool.played if pool and pool.reuse else []
    return {
        "reused": [
            list(lines)
            for lines in dict.fromkeys(tuple(_told_in(step)["briefing"]) for step in reused)
            if lines
        ],
        "consent": design["consent"]["text"],
        "languages": names_of(design["languages"]),
        "whom_to_judge": study.design.whom_to_judge,
        "phases": [
            {
                "phase": Phase.Kind(kind).label,
                "consent": _consent_page(study, kind),
                "rating": _rating_in(design[kind]),
                "steps": [
                    _with_languages_named(shared)
                    | _asked_in(step, len(pool.sources) if pool else 0)
                    for shared, step in zip(design[kind]["steps"], phase.steps, strict=True)
                ],
            }
            for kind, phase in study.design.phases.items()
        ],
    }


def _with_languages_named(step: dict[str, Any]) -> dict[str, Any]:
    if step["type"] != "survey":
        return step
    named = [each | {"language": names_of([each["language"]])[0]} for each in step["addresses"]]
    return step | {"addresses": named}


def _rating_in(phase: dict[str, Any]) -> dict[str, Any] | None:
    """A live step has its own."""
    return next((part["rating"] for part in (phase, *phase["steps"]) if "rating" in part), None)


def _consent_page(study: Study, kind: str) -> dict[str, Any]:
    """What follows the researchers' own text."""
    terms = terms_of(study.design, kind, study.design.languages[0])
    shown = terms._replace(text="", language="en", ethics=terms.ethics and study.mask(terms.ethics))
    return {
        "terms": render_to_string("participant/terms.html", {"terms": shown, "study": study}),
        "ticks": [field.label for field in ConsentForm(terms).visible_fields()],
    }


def _asked_in(step: object, sources: int) -> dict[str, Any]:
    """From the forms that participants fill in, so that it cannot differ from them."""
    if isinstance(step, Live) and step.is_a_test:
        return {"rates": True, "prompts": _prompts(ask_why(step))} | _told_in(step)
    if isinstance(step, Playing):
        return _told_in(step)
    if not isinstance(step, TrialType):
        return {}
    rates, shown = step.gives() == "ratings", len(step.sources) or sources
    fields = (step.ask_why() if rates else {}) | step.ask_among(shown) | step.ask()
    own = {name: fields.pop(name) for name in list(fields) if name != "reason"}
    if step.attention_checks:
        fields["check"] = attention_check("[a number]")
    return {
        "rates": rates,
        "marks": step.marks,
        "orders": step.gives() == "orders",
        "own_prompts": _prompts(own),
        "prompts": _prompts(fields),
    }


def _told_in(step: Playing) -> dict[str, Any]:
    is_gone = step.game and step.game not in games()
    return {"is_played": True, "briefing": [] if is_gone else step.adapter.briefing(step)}


def _prompts(fields: dict[str, forms.Field]) -> list[dict[str, Any]]:
    """Without the researchers' own questions, which the design has."""
    return [
        {
            "text": str(field.label),
            "options": [str(label) for _, label in getattr(field, "choices", [])],
            "is_optional": not field.required,
            "is_check": name == "check",
        }
        for name, field in fields.items()
        if not (field.widget.is_hidden or name.startswith("q-"))
    ]
