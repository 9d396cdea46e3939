"""The Design tab: all parts of a study, and moving or removing one."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import capfirst
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from console.access import researcher, study_view
from console.editor import games, places
from console.editor.forms import is_frozen
from console.editor.places import SECTIONS, TYPES, Content, content_of, find
from console.editor.problems import problems
from console.editor.saving import is_saved, is_try_out, save
from console.editor.words import keyword, plain
from studies.design.parsing import Location, StudyError
from studies.models import Study
from studies.versions import OVERTAKEN

MOVES = {"up": -1, "down": 1}
NOT_ADDED = {"play": ("debrief", "judge"), "judge": ("debrief", "commentary", "live")}


@study_view
def outline(request: HttpRequest, study: Study) -> HttpResponse:
    context = {"study": study, "outline": outline_of(study), "opened": study.opened_phases}
    return render(request, "console/editor/outline.html", context)


def outline_of(study: Study) -> list[dict[str, Any]]:
    content, opened = content_of(study.design), study.opened_phases
    lacking = games.lacking_steps(study.design.installed_game) + ["live"] * bool(
        study.design.live_step
    )
    return [
        {
            "address": name,
            "title": title,
            "part": content.get(name),
            "frozen": is_frozen((name, "steps"), opened),
            "steps": _entries(content, (name, "steps")),
            "types": [
                (kind, keyword(kind))
                for kind in TYPES["steps"]
                if kind not in (*NOT_ADDED.get(name, ()), *lacking)
            ],
        }
        for name, (title, _) in SECTIONS.items()
    ]


def _entries(content: Content, location: Location) -> list[dict[str, Any]]:
    parts = find(content, location) or []
    movable = [at for at, part in enumerate(parts) if part["type"] != "debrief"]
    return [
        {
            "address": places.address_of((*location, at)),
            "title": keyword(part["type"]),
            "name": places.name_of(part),
            "summary": _summary(part),
            "part": part,
            "removable": at in movable,
            "moves": [name for name, by in MOVES.items() if {at, at + by} <= {*movable}],
            "question_types": _question_types(part),
            "questions": _entries(content, (*location, at, "questions")),
        }
        for at, part in enumerate(parts)
    ]


def _question_types(step: Content) -> list[tuple[str, str]]:
    """Checks belong in a questionnaire."""
    left_out = ("attention", "comprehension") if step["type"] != "questionnaire" else ()
    names = TYPES["questions"] if "questions" in step else ()
    return [(name, keyword(name)) for name in names if name not in left_out]


def _summary(part: Content) -> str:
    if part["type"] in ("play", "live"):
        return f"{part.get('game') or plain(part['challenge'])} × {part['rounds']}"
    if part["type"] == "judge":
        return f"{plain(part['trial'])} × {part['trials']}"
    return str(part.get("title") or part.get("text", ""))


def version_in(request: HttpRequest) -> int:
    """The version that a form was made from."""
    number = request.POST.get("version", "")
    return int(number) if number.isdecimal() and len(number) < 10 else 0


@require_POST
@study_view
@transaction.atomic
def arrange(request: HttpRequest, study: Study, address: str) -> HttpResponse:
    study.lock()
    base = study.versions.filter(number=version_in(request)).first()
    content = content_of((base or study.version).design)
    _rearrange(content, places.location_of(address), request.POST.get("action", ""))
    try:
        if base == study.version:
            save(study, content, researcher(request))
        elif not (base and is_saved(study, base.design, content)):
            raise StudyError(OVERTAKEN)
    except ValidationError as error:
        for problem in problems(error, content):
            why = capfirst(problem.with_its_place(content))
            messages.error(request, f"Nothing was changed. {why}")
    except StudyError as error:
        messages.error(request, str(error))
    return redirect("console:design", study.slug)


def _rearrange(content: Content, location: Location, action: str) -> None:
    if not location or find(content, location) is None or location[-1] in TYPES:
        raise Http404
    holder, at = find(content, location[:-1]), location[-1]
    if action == "remove":
        removed = holder.pop(at)
        in_judging = location[:-1] == ("judge", "steps")
        if in_judging and is_try_out(removed) and not any(map(is_try_out, holder)):
            # Or else both steps would come back.
            content["judge"]["try_the_game"] = False
    elif action in MOVES and isinstance(at, int):
        holder.insert(max(at + MOVES[action], 0), holder.pop(at))
