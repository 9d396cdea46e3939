"""Telling an owner what participants would not get to see."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.utils.text import Truncator, capfirst

from replays.storage.models import LostFile
from studies.design.parsing import StudyError
from studies.design.schema import Design
from studies.media.markdown import Mention, mentions_in
from studies.media.names import path_of
from studies.media.texts import BOTH_PHASES, names_in, texts_of
from studies.models import Study


class Problem(NamedTuple):
    text: str
    # Whether participants would be told that a picture or video is not available.
    is_grave: bool = False


def problems_of(study: Study, kinds: Collection[str] = BOTH_PHASES) -> list[Problem]:
    """The grave ones first."""
    found = dict.fromkeys(_problems(study, study.design, kinds))
    return sorted(found, key=lambda each: not each.is_grave)


def new_problems(study: Study) -> list[str]:
    """Those that the latest version has brought."""
    new, *earlier = (each.design for each in study.versions.order_by("-number")[:2])
    known = {each for design in earlier for each in _problems(study, design, BOTH_PHASES)}
    return [each.text for each in _problems(study, new, BOTH_PHASES) if each not in known]


def check_amendment(study: Study, old: Design, new: Design) -> None:
    """People are taking part, and no checklist stands between them and this version."""
    added = names_in(new, study.opened_phases) - names_in(old, study.opened_phases)
    if missing := added - set(study.media.values_list("name", flat=True)):
        raise StudyError(
            f"A text names {path_of(min(missing))}, which this study does not have. "
            "Upload it under Pictures and videos, and copy its Markdown from there."
        )
    lost = study.media.filter(name__in=added, file__in=LostFile.objects.values("name"))
    if file := lost.first():
        raise StudyError(f"A text shows {file}, which was lost from the storage. Upload it again.")


def _problems(study: Study, design: Design, kinds: Collection[str]) -> Iterator[Problem]:
    for text in texts_of(design, kinds):
        place, mentions = capfirst(text.place), mentions_in(text.markdown)
        for mention in mentions:
            if problem := _problem_with(mention, study):
                yield problem._replace(text=f"{place} {problem.text}")
        if len(mentions) < len(mentions_in(text.original)):
            yield Problem(f"{place} shows fewer pictures or videos than its original.")


def _problem_with(mention: Mention, study: Study) -> Problem | None:
    path = Truncator(mention.path).chars(80)
    if mention.is_on_the_web:
        return Problem(
            f"names {path}, which is on another site. Participants get only a link: "
            "upload the file to show it."
        )
    if not (mention.name and (file := study.media.filter(name=mention.name).first())):
        return Problem(f"names {path}, which is missing.", bool(mention.name))
    if LostFile.objects.filter(name=file.file.name).exists():
        return Problem(f"shows {file}, which was lost from the storage. Upload it again.", True)
    if not mention.description:
        return Problem(f"shows {file} without a description between its [ and ].")
    return None
