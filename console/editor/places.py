"""Finding a part in a design's content, which is plain lists and dicts."""

from typing import Any, get_args

from console.editor.words import keyword
from replays.games.registry import DEFAULT
from replays.schema import Part
from studies.design.judging import Judging, type_of
from studies.design.parsing import Location
from studies.design.phases import JudgePhase, PlayPhase
from studies.design.playing import Playing, step_of
from studies.design.pool import Pool
from studies.design.questions import Question
from studies.design.schema import Design
from studies.design.steps import Step

Content = dict[str, Any]


def _by_type(union: Any) -> dict[str, type[Part]]:
    parts = get_args(get_args(union)[0])
    return {name: part for part in parts for name in get_args(part.model_fields["type"].annotation)}


# The lists whose members have pages of their own.
TYPES = {"steps": _by_type(Step), "questions": _by_type(Question)}
SECTIONS: dict[str, tuple[str, type[Part]]] = {
    "play": ("Playing", PlayPhase),
    "pool": ("Pool of clips", Pool),
    "judge": ("Judging", JudgePhase),
}


def content_of(design: Design) -> Content:
    return design.model_dump(mode="json", exclude_none=True)


def location_of(address: str) -> Location:
    """An address counts from 1, as in `play/steps/1`."""
    names = [] if address == "basics" else address.split("/")
    return tuple(int(name) - 1 if name.isdecimal() else name for name in names)


def address_of(location: Location) -> str:
    return "/".join(str(at + 1) if isinstance(at, int) else at for at in location) or "basics"


def find(content: Any, location: Location) -> Any:
    """None if there is nothing there."""
    try:
        for at in location:
            content = content[at]
    except (LookupError, TypeError):
        return None
    return content


def put(content: Any, location: Location, value: Any) -> None:
    for at in location[:-1]:
        content = content.setdefault(at, {}) if isinstance(at, str) else content[at]
    if value is None:
        content.pop(location[-1], None)
    else:
        content[location[-1]] = value


def name_of(part: Content) -> str:
    return str(part.get("id", part["type"]))


def follow(location: Location, old: Content, new: Content) -> Location | None:
    """Where a part is in a later version, in which others may have moved or removed it."""
    found: Location = ()
    for depth, at in enumerate(location, 1):
        if isinstance(at, int):
            part = find(old, location[:depth])
            present = [(name_of(each), each["type"]) for each in find(new, found)]
            if (name_of(part), part["type"]) not in present:
                return None
            at = present.index((name_of(part), part["type"]))
        found += (at,)
        if find(new, found) is None:
            return None
    return found


def class_of(location: Location, part: Content) -> type[Part]:
    if len(location) > 1:
        kind = TYPES[str(location[-2])][part["type"]]
        if kind is Judging:
            return type_of(part)
        return step_of(part.get("game", DEFAULT), kind) if issubclass(kind, Playing) else kind
    return SECTIONS[str(location[0])][1] if location else Design


def title_of(location: Location, part: Content) -> str:
    if len(location) > 1:
        return keyword(part["type"])
    return SECTIONS[str(location[0])][0] if location else "Basics and consent"


def trail_to(location: Location, content: Content) -> str:
    """The part that holds a location, as the outline shows it: "Playing, 2. Play"."""
    if not location or location[0] not in SECTIONS:
        return ""
    names = [SECTIONS[str(location[0])][0]]
    for depth, at in enumerate(location):
        if isinstance(at, int) and location[depth - 1] in TYPES:
            part = find(content, location[: depth + 1]) or {"type": "step"}
            names.append(f"{at + 1}. {keyword(part['type'])}")
    return ", ".join(names)
