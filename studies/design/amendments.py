"""What may still change once a study has opened."""

from collections.abc import Iterator
from typing import Any

from studies.design.playing import Playing
from studies.design.schema import Design

# Wording, and how people are recruited. Whatever bears on the analysis is not among these.
ANYWHERE = {
    "title",
    "contact",
    "ethics",
    "authors",
    "licence",
    "paper",
    # The report says whether these three were written before their phase opened.
    "hypothesis",
    "quota_reason",
    "margin_reason",
    "pay",
    "minutes",
    "completion_code",
    "not_after",
    "codes",
    "redirect",
    "redirect_screened_out",
    "redirect_unfinished",
    "limits_places",
    "max_paid",
    "translations",
    # Of an outside questionnaire, whose questions no design can freeze. A dead link must be mended.
    "address",
    "addresses",
}


def frozen_changes(old: Design, new: Design, opened: set[str]) -> list[str]:
    """The fields that an amendment may not change, but does. `opened` names phases."""
    before, after = (each.model_dump(mode="json") for each in (old, new))
    free = {"play", "judge"} - opened
    # Until judging opens, its design is free. The pool's is not: its sets are made as people play.
    return [
        ".".join(path)
        for path in _differences(before, after, ())
        if path[0] not in free and (_is_of_a_play_step(old, path) or not is_wording(path))
    ]


def _is_of_a_play_step(design: Design, path: tuple[str, ...]) -> bool:
    """A game may call a setting `minutes` or `title`, which elsewhere are wording."""
    if path[:2] == ("pool", "play"):
        return True
    in_a_step = len(path) > 3 and path[1] == "steps"
    return in_a_step and isinstance(design.phases[path[0]].steps[int(path[2]) - 1], Playing)


def is_wording(path: tuple[str, ...]) -> bool:
    if ANYWHERE.intersection(path) and "questions" not in path:
        return True
    # The text of the consent or of a step, but not of a question.
    of_a_step = path[1:4:2] == ("steps", "text")
    of_consent = {("consent", name) for name in ("text", "retention_days", "ask_to_reuse")}
    return of_a_step or path[:2] in of_consent


def _differences(old: Any, new: Any, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old.keys() | new.keys():
            yield from _differences(old.get(name), new.get(name), (*path, name))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new, strict=True), 1):
            yield from _differences(*pair, (*path, str(number)))
    elif old != new:
        yield path
