"""Which files the texts of a design show."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import get_language_info
from pydantic import ValidationError

from studies.design.parsing import StudyError, expectation
from studies.design.playing import Playing
from studies.design.schema import Design
from studies.languages.wording import own_wording
from studies.media.markdown import Mention, mentions_in, with_names
from studies.media.names import PATH
from studies.models import MediaFile, Participant, Phase, Study, Version

BOTH_PHASES = tuple(Phase.Kind.values)


class Text(NamedTuple):
    # Such as "the consent text in German".
    place: str
    markdown: str
    # What it is a translation of.
    original: str = ""


def texts_of(design: Design, kinds: Collection[str] = BOTH_PHASES) -> Iterator[Text]:
    """The Markdown that the participants of these phases get, in every language."""
    own = [Text("the consent text", design.consent.text)]
    for kind in (each for each in design.phases if each in kinds):
        for number, step in enumerate(design.phases[kind].steps, 1):
            # A game's setting may be called `text` too.
            if not isinstance(step, Playing) and (text := getattr(step, "text", None)):
                own.append(Text(f"step {number} of {Phase.Kind(kind).label.lower()}", text))
    yield from own
    for language in design.languages:
        wording, called = own_wording(design, language), get_language_info(language)["name"]
        for place, text, _ in own:
            if text in wording:
                yield Text(f"{place} in {called}", wording[text], text)


def mentions_of(design: Design) -> list[Mention]:
    return [each for text in texts_of(design) for each in mentions_in(text.markdown)]


def names_in(design: Design, kinds: Collection[str] = BOTH_PHASES) -> set[str]:
    return {name for text in texts_of(design, kinds) for name in PATH.findall(text.markdown)}


def naming(design: Design, names: Mapping[str, str]) -> Design:
    """The same design, with stored names in place of these paths. Translations follow."""
    changed = {each.markdown: with_names(each.markdown, names) for each in texts_of(design)}
    if all(old == new for old, new in changed.items()):
        return design
    content = design.model_dump(mode="json", exclude_none=True)
    steps = (step for kind in design.phases for step in content[kind]["steps"])
    for part in content["consent"], *steps:
        if "text" in part and part.get("type") != "play":
            part["text"] = changed.get(part["text"], part["text"])
    for entry in content["translations"]:
        entry.update({field: changed.get(text, text) for field, text in entry.items()})
    try:
        return Design.model_validate(content)
    except ValidationError as error:
        raise StudyError(
            f"with its files' stored names: {expectation(error.errors()[0])}"
        ) from None


def versions_in_use(study: Study) -> Iterator[Version]:
    """The latest, those that someone took part under, and those that were pre-registered."""
    yield study.version
    registrations = study.phases.values_list("registration", flat=True)
    registered = [each["version"] for each in registrations if each]
    earlier = study.versions.filter(number__lt=study.version.number)
    was_seen = Exists(Participant.objects.filter(version=OuterRef("pk")))
    yield from earlier.filter(was_seen) | earlier.filter(number__in=registered)


def files_in_use(study: Study) -> QuerySet[MediaFile]:
    names = {name for version in versions_in_use(study) for name in names_in(version.design)}
    return study.media.filter(name__in=names).order_by("name")
