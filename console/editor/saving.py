"""From edited content to a stored version."""

from contextlib import suppress
from copy import deepcopy

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest
from pydantic import ValidationError

from console.editor.places import Content, content_of, find
from studies.design.schema import Design
from studies.design.stored import changes_nothing
from studies.languages.gaps import lost_translations
from studies.models import Study
from studies.versions import store_design


def completed(content: Content) -> Design:
    """Checked and completed as a study file is."""
    return Design.model_validate(content, context={"folder": None})


def save(study: Study, content: Content, by: User) -> None:
    """`content` was made from `study.version`."""
    store_design(_design_after(study.design, content), study.version.number, by=by)


def is_saved(study: Study, base: Design, content: Content) -> bool:
    """Whether this change of `base` gives the latest version, as when a form is sent twice."""
    with suppress(ValidationError):
        return changes_nothing(_design_after(base, content), study.design)
    return False


def warn_of_lost_translations(request: HttpRequest, study: Study) -> None:
    for warning in lost_translations(study):
        messages.warning(request, f"{warning} Add what is missing under Translations.")


def _design_after(base: Design, content: Content) -> Design:
    before, steps = content_of(base), ("judge", "steps")
    follows = find(content, steps) == find(before, steps) and has_default_try_out(before)
    return completed(without_try_out(content) if follows else content)


def has_default_try_out(content: Content) -> bool:
    """Until they are edited, the judges' tutorial and practice follow the players' game."""
    with suppress(ValidationError):
        return "judge" in content and content_of(completed(without_try_out(content))) == content
    return False


def without_try_out(content: Content) -> Content:
    content = deepcopy(content)
    judge = content["judge"]
    judge["steps"] = [step for step in judge["steps"] if not is_try_out(step)]
    return content


def is_try_out(step: Content) -> bool:
    return step["type"] in ("tutorial", "play")
